// Joins what a benchmark allocated with what the compiler said of those places.

import type { Body, CompilerName, Condition, Site } from "../account/causes.ts";
import { lineKey } from "../account/gc-remarks.ts";
import { answerFor } from "../account/operations.ts";
import { advice } from "../advice.ts";
import { groupBy } from "../groups.ts";
import { shortName } from "../names.ts";
import type { Place } from "../record/facts.ts";
import type { Frame, Run, Sampled } from "./runs.ts";

export interface MeasuredPlace {
  /** Both for one operation. */
  readonly allocations: number;
  readonly bytes: number;
  readonly kind: string;
  readonly what: string;
  readonly function: string;
  /** Null for what the runtime made for itself. */
  readonly pos: Place | null;
  /** If that is in another module: the user's line that leads there, and what that calls. */
  readonly through: { readonly pos: Place; readonly callee: string } | null;
  readonly because: string | null;
  readonly advice: readonly string[];
}

export interface Measurement {
  readonly name: string;
  readonly compiler: CompilerName;
  readonly operations: number;
  /** For one operation, by the counters that -benchmem reads. */
  readonly allocations: number;
  readonly bytes: number;
  /** The largest first. */
  readonly places: readonly MeasuredPlace[];
}

export interface Program {
  readonly compiler: CompilerName;
  /** The functions' symbols, by address. */
  readonly names: ReadonlyMap<number, string>;
  bodyOf(symbol: string): Promise<Body | null>;
  isOwn(file: string): boolean;
}

const isInside = ({ function: name }: Frame): boolean =>
  /^(runtime|internal\/runtime\/\w+)\./.test(name) || Boolean(answerFor(name, false));

/** The kinds of site that a call of the allocator itself may be. */
const objectKinds = ["closure", "defer", "interface", "make", "object", "variable"];

/** `rank` tells apart the instructions of one line that make objects of one size. */
function siteAmong(sites: readonly Site[], { frames, size }: Sampled, depth: number, rank: number): Site | undefined {
  const frame = frames[depth];
  const exact = sites
    .filter(({ offset = -1 }) => offset >= 0 && offset <= frame.pc - frame.entry)
    .sort((a, b) => (b.offset ?? 0) - (a.offset ?? 0))[0];
  const onLine = sites.filter(({ places }) => lineKey(places[places.length - 1]) === lineKey(frame));
  if (exact !== undefined) return onLine.includes(exact) ? exact : undefined;
  const outer = frames.slice(depth + 1).map(lineKey);
  const called = onLine.filter(({ places }) => places.slice(0, -1).every((place) => outer.includes(lineKey(place))));
  // Stacks leave out the lines of wrappers.
  const inPlace = called.length > 0 ? called : onLine;
  const kind = answerFor(frames[depth - 1]?.function ?? "", false)?.kind ?? "object";
  const ofKind = inPlace.filter((site) => site.kind === kind || (kind === "object" && objectKinds.includes(site.kind)));
  const sizeOf = ({ allocation }: Site) => allocation?.size ?? 0;
  const fitting = (ofKind.length > 0 ? ofKind : inPlace).filter(
    (site) => sizeOf(site) <= size && site.when !== "unknown",
  );
  const closest = fitting.filter((site) => fitting.every((other) => sizeOf(other) <= sizeOf(site)));
  return closest[rank % closest.length];
}

/** For what the runtime makes, where the compiler has no more to say. */
const reasons: Readonly<Record<Condition, string | null>> = {
  always: "may outlive the call, so it has no room in the frame",
  size: "is too large for the room that it has without the heap",
  growth: "is made when the room that there was runs out",
  unknown: null,
};

function reasonFor({ because, allocation }: Site): string | null {
  const chain =
    allocation?.chain.filter(({ depth, reason }) => depth === 0 && reason !== "merged" && reason !== "loaded") ?? [];
  return chain.length === 0
    ? because
    : chain
        .slice(-2)
        .map(({ text }) => text)
        .join(", which ");
}

async function describe(sampled: Sampled, all: readonly Sampled[], program: Program) {
  const { frames, size } = sampled;
  const depthOf = (stack: readonly Frame[]) => stack.findIndex((frame) => !isInside(frame));
  const depth = depthOf(frames);
  if (depth < 0) {
    const what = "the runtime's own records";
    return {
      kind: "unknown",
      what,
      function: frames[0]?.function ?? "",
      pos: null,
      through: null,
      because: null,
      advice: [],
    };
  }
  const frame = frames[depth];
  const rivals = all.flatMap((other) => (other.size === size ? (other.frames[depthOf(other.frames)] ?? []) : []));
  const pcs = rivals
    .filter((other) => other.entry === frame.entry && lineKey(other) === lineKey(frame))
    .map(({ pc }) => pc);
  const rank = new Set(pcs.filter((pc) => pc < frame.pc)).size;
  // The entry of a method table has no record of its own.
  const body = (await program.bodyOf(program.names.get(frame.entry) ?? "")) ?? (await program.bodyOf(frame.function));
  const site = siteAmong(body?.sites ?? [], sampled, depth, rank);
  const helper = frames[depth - 1]?.function;
  const answer = answerFor(helper ?? "", false);
  const known = site ?? (answer?.when === "unknown" ? null : answer);
  const own = frames.findIndex((each, at) => at >= depth && program.isOwn(each.file));
  const placeOf = ({ file, line }: Frame): Place => ({ file, line, column: 0 });
  const through = own > depth ? { pos: placeOf(frames[own]), callee: frames[own - 1].function } : null;
  return {
    kind: known?.kind ?? "unknown",
    what: known?.what ?? (helper === undefined ? "an object" : `what ${helper} needs`),
    function: frame.function,
    pos: site?.places.at(-1) ?? placeOf(frame),
    through,
    because: (site && reasonFor(site)) ?? (known ? reasons[known.when] : null),
    advice: through === null ? (known?.advice ?? []) : [advice.callLess(shortName(through.callee))],
  };
}

export async function attribute(
  { name, operations, allocations, bytes, sampled }: Run,
  program: Program,
): Promise<Measurement> {
  const described = [];
  for (const each of sampled) described.push({ each, place: await describe(each, sampled, program) });
  const groups = groupBy(described, ({ place }) => JSON.stringify([place.what, place.pos, place.through?.pos]));
  const places = Array.from(groups.values(), (group): MeasuredPlace => {
    const mean = (of: (each: Sampled) => number) => group.reduce((sum, { each }) => sum + of(each), 0) / operations;
    return {
      allocations: mean(({ count }) => count),
      bytes: mean(({ count, size }) => count * size),
      ...group[0].place,
    };
  });
  return {
    name,
    compiler: program.compiler,
    operations,
    allocations: allocations / operations,
    bytes: bytes / operations,
    places: places.sort((a, b) => b.bytes - a.bytes || b.allocations - a.allocations || (a.what < b.what ? -1 : 1)),
  };
}
