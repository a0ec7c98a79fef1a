// Reads a CPU profile of either compiler's, and sums it up for each package.

import { gunzipSync } from "node:zlib";
import { type FuncProfile, type PackageProfile, packageOfName, profiledName } from "../../middle/profile.ts";
import { messageOf, UserError } from "../errors.ts";

interface Frame {
  readonly name: string;
  /** From the line of the function's declaration. */
  readonly offset: number;
}

interface Sample {
  readonly count: number;
  /** The innermost first. */
  readonly stack: readonly Frame[];
}

/** The cost of a call matters where the time is spent just below it. These are the weights of the innermost calls. */
const callWeights = [1, 1 / 2, 1 / 4, 1 / 8];
/** A call is hot if its weight is at least this share of all samples. */
const hotShare = 1 / 4000;
const largestProfile = 1 << 30;

/** `text` looks in its table of strings. */
export async function decodeProfile(bytes: Buffer) {
  const { Profile } = await import("pprof-format");
  const isCompressed = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const profile = Profile.decode(isCompressed ? gunzipSync(bytes, { maxOutputLength: largestProfile }) : bytes);
  return { profile, text: (index: number | bigint = 0) => profile.stringTable.strings[Number(index)] ?? "" };
}

async function decode(bytes: Buffer): Promise<Sample[]> {
  const { profile, text } = await decodeProfile(bytes);
  const kinds = profile.sampleType.map(({ type }) => text(type));
  const column = kinds.includes("samples") ? kinds.indexOf("samples") : kinds.indexOf("cpu");
  if (column < 0) throw new Error(kinds.length === 0 ? "it has no kinds of sample" : `it counts ${kinds.join(", ")}`);
  if (profile.function.length > 0 && profile.function.every(({ startLine }) => startLine === 0))
    throw new Error("it lacks the first lines of its functions");
  const unit = kinds[column] === "cpu" ? Number(profile.period) || 1e7 : 1;
  const functions = new Map(
    profile.function.map(({ id, name, startLine }) => [id, { name: profiledName(text(name)), startLine }]),
  );
  const locations = new Map(
    profile.location.map(({ id, line: lines }) => [
      id,
      lines.map(({ functionId, line }): Frame => {
        const { name = "", startLine = 0 } = functions.get(functionId) ?? {};
        return { name, offset: Number(line) - Number(startLine) };
      }),
    ]),
  );
  return profile.sample.map(({ value, locationId }) => ({
    count: Number(value[column] ?? 0) / unit,
    stack: locationId.flatMap((id) => locations.get(id) ?? []),
  }));
}

interface Tally {
  samples: number;
  readonly lines: Map<number, Map<string, number>>;
}

const isRuntime = ({ name }: Frame): boolean => /^(runtime\.|internal\/runtime\/)/.test(name);

function tally(samples: readonly Sample[]): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const { count, stack: whole } of samples) {
    const stack = whole.filter((frame) => !isRuntime(frame));
    const counted = new Set<Tally>();
    for (const [depth, { name, offset }] of stack.entries()) {
      const own: Tally = tallies.get(name) ?? { samples: 0, lines: new Map() };
      const callees = own.lines.get(offset) ?? new Map<string, number>();
      tallies.set(name, own);
      own.lines.set(offset, callees);
      counted.add(own);
      if (depth === 0 || depth > callWeights.length) continue;
      const callee = stack[depth - 1].name;
      callees.set(callee, (callees.get(callee) ?? 0) + count * callWeights[depth - 1]);
    }
    for (const own of counted) own.samples += count;
  }
  return tallies;
}

/** By the packages' paths. An empty file is a profile without samples, as it is to go. */
export async function readProfile(bytes: Buffer, shownPath: string): Promise<Map<string, PackageProfile>> {
  const samples = await (bytes.length === 0 ? Promise.resolve([]) : decode(bytes)).catch((error) => {
    throw new UserError(`${shownPath} is not a CPU profile (${messageOf(error)}): replace it, or build with -pgo=off`);
  });
  const least = hotShare * samples.reduce((sum, { count }) => sum + count, 0);
  const hotOf = (callees: Map<string, number>) =>
    [...callees].filter(([, weight]) => weight >= least).sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1));
  const tallies = [...tally(samples)].sort(([a], [b]) => (a < b ? -1 : 1));
  const hot = new Set(tallies.flatMap(([, { lines }]) => [...lines.values()].flatMap(hotOf)).map(([callee]) => callee));
  const packages = new Map<string, Record<string, FuncProfile>>();
  for (const [name, { samples, lines }] of tallies) {
    const functions = packages.get(packageOfName(name)) ?? Object.create(null);
    packages.set(packageOfName(name), functions);
    functions[name] = {
      samples,
      isHot: hot.has(name),
      lines: Object.fromEntries([...lines].map(([offset, callees]) => [offset, hotOf(callees)])),
    };
  }
  return packages;
}
