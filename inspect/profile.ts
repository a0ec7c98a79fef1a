// Reads a profile in pprof's format, from either compiler's program, and charges its samples to the functions at hand.

import { gunzipSync } from "node:zlib";
import { splitTypeArgs } from "./names.ts";
import type { Place } from "./record/facts.ts";

interface Frame {
  readonly function: string;
  readonly file: string;
  readonly line: number;
  readonly isInlined: boolean;
}

export interface Sample {
  readonly value: number;
  /** Innermost first. */
  readonly frames: readonly Frame[];
}

/** A protocol buffer's fields, each with all of its values. */
class Message {
  private readonly fields = new Map<number, (number | Buffer)[]>();

  constructor(bytes: Buffer) {
    const cursor = { bytes, at: 0 };
    while (cursor.at < bytes.length) {
      const [tag, number] = [varint(cursor), varint(cursor)];
      if (tag % 8 !== 0 && tag % 8 !== 2) throw new RangeError("not a profile");
      const value = tag % 8 === 0 ? number : bytes.subarray(cursor.at, cursor.at + number);
      if (tag % 8 === 2) cursor.at += number;
      this.fields.get(tag >> 3)?.push(value) ?? this.fields.set(tag >> 3, [value]);
    }
  }

  buffers(field: number): Buffer[] {
    return (this.fields.get(field) ?? []).filter((value) => typeof value !== "number");
  }

  messages(field: number): Message[] {
    return this.buffers(field).map((bytes) => new Message(bytes));
  }

  /** Packed or not. */
  numbers(field: number): number[] {
    return (this.fields.get(field) ?? []).flatMap((value) => {
      if (typeof value === "number") return value;
      const [cursor, packed] = [{ bytes: value, at: 0 }, [] as number[]];
      while (cursor.at < value.length) packed.push(varint(cursor));
      return packed;
    });
  }

  number(field: number): number {
    return this.numbers(field)[0] ?? 0;
  }
}

function varint(cursor: { readonly bytes: Buffer; at: number }): number {
  let value = 0;
  for (let [scale, byte] = [1, 128]; byte >= 128; scale *= 128) {
    byte = cursor.bytes.readUInt8(cursor.at++);
    value += (byte % 128) * scale;
  }
  return value;
}

/** The numbers are those of the fields in profile.proto. It throws if the bytes are anything else. */
export function readProfile(compressed: Buffer): Sample[] {
  const profile = new Message(gunzipSync(compressed));
  const strings = profile.buffers(6).map(String);
  const functions = new Map(profile.messages(5).map((fn) => [fn.number(1), fn]));
  const framesAt = (location: Message): Frame[] =>
    location.messages(4).map((line, index, all) => {
      const fn = functions.get(line.number(1));
      const [name, file] = [2, 4].map((field) => strings[fn?.number(field) ?? 0]);
      return { function: name, file, line: line.number(2), isInlined: index < all.length - 1 };
    });
  const locations = new Map(profile.messages(4).map((location) => [location.number(1), framesAt(location)]));
  const types = profile.messages(1).map((type) => type.number(1));
  const column = types.includes(profile.number(14)) ? types.indexOf(profile.number(14)) : types.length - 1;
  return profile.messages(2).map((sample) => ({
    value: sample.numbers(2)[column] ?? 0,
    frames: sample.numbers(1).flatMap((id) => locations.get(id) ?? []),
  }));
}

/** A line is marked from this share of the profile. */
const leastHotShare = 0.01;

const bare = (symbol: string): string => splitTypeArgs(symbol).bare;
/** The program may have been built in another folder. */
const lineOf = ({ file, line }: Pick<Place, "file" | "line">): string =>
  `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;

/** A sample goes to the innermost of the functions at hand, so the time in other packages counts for the line that calls them. */
export class Heat {
  private readonly functions = new Map<string, number>();
  private readonly lines = new Map<string, number>();

  constructor(samples: readonly Sample[], symbols: readonly string[]) {
    const known = new Set(symbols.map(bare));
    const total = samples.reduce((sum, { value }) => sum + value, 0);
    const add = (to: Map<string, number>, key: string, value: number) =>
      to.set(key, (to.get(key) ?? 0) + value / total);
    for (const { value, frames } of samples) {
      const first = value > 0 ? frames.findIndex((frame) => known.has(bare(frame.function))) : -1;
      if (first < 0) continue;
      // The code of an inlined function stands in its host's listing too.
      const host = frames.findIndex((frame, index) => index >= first && !frame.isInlined);
      const charged = frames.slice(first, host + 1).filter((frame) => known.has(bare(frame.function)));
      for (const name of new Set(charged.map((frame) => bare(frame.function)))) add(this.functions, name, value);
      add(this.lines, lineOf(frames[first]), value);
    }
  }

  get isEmpty(): boolean {
    return this.functions.size === 0;
  }

  ofFunction(symbol: string): number {
    return this.functions.get(bare(symbol)) ?? 0;
  }

  /** 0 unless it is hot. */
  ofLine(place: Pick<Place, "file" | "line">): number {
    const share = this.lines.get(lineOf(place)) ?? 0;
    return share >= leastHotShare ? share : 0;
  }
}

export const shareText = (share: number): string => `${(100 * share).toFixed(1)}%`;
