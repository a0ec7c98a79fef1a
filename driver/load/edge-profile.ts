// Reads what programs that are built with -edgeprofile have written, and sums it up for each package.

import { type FuncProfile, type PackageProfile, packageOfName, profiledName } from "../../middle/profile.ts";
import { UserError } from "../errors.ts";

const heading = "funcval edges 1";
/** A call is hot if it is at least this share of all calls. */
const hotShare = 1 / 2000;

export interface BranchCounts {
  yes: number;
  no: number;
  /** Each starts with its sign. */
  readonly features: readonly string[];
}

export interface FuncCounts {
  calls: number;
  /** By the offset of the line, and by callee. Indirect calls that reached no one callee mostly have none. */
  readonly lines: Map<number, Map<string, number>>;
  readonly branches: Map<string, BranchCounts>;
}

export const isEdgeProfile = (bytes: Buffer): boolean => /^\uFEFF?funcval edges /.test(bytes.toString("utf8", 0, 32));

export function parseEdges(bytes: Buffer, shownPath: string): Map<string, FuncCounts> {
  const functions = new Map<string, FuncCounts>();
  let current: FuncCounts | undefined;
  for (const [at, line] of new TextDecoder().decode(bytes).split(/\r?\n/).entries()) {
    const [kind, ...fields] = line.split("\t");
    const refuse = () =>
      new UserError(`${shownPath}:${at + 1}: malformed profile of edges: make it again, or build with -pgo=off`);
    const number = (index: number) => {
      if (!/^-?\d+$/.test(fields[index] ?? "")) throw refuse();
      return Number(fields[index]);
    };
    if (kind === "func" && fields.length === 2) {
      current = functions.get(fields[1]) ?? { calls: 0, lines: new Map(), branches: new Map() };
      functions.set(fields[1], current);
      current.calls += number(0);
    } else if (kind === "call" && fields.length === 4 && current !== undefined) {
      const [offset, all] = [number(0), number(1)];
      // The leader of a vote has at least the calls by which it leads.
      const own = fields[2] === "" ? all : Math.min(number(2), all);
      const callees = current.lines.get(offset) ?? new Map<string, number>();
      for (const [callee, count] of [
        [profiledName(fields[3]), own],
        ["", all - own],
      ] as const)
        if (count > 0) callees.set(callee, (callees.get(callee) ?? 0) + count);
      if (all > 0) current.lines.set(offset, callees);
    } else if (kind === "branch" && current !== undefined) {
      const counts = current.branches.get(fields[0]) ?? { yes: 0, no: 0, features: fields.slice(3) };
      const [all, yes] = [number(1), number(2)];
      counts.yes += yes;
      counts.no += Math.max(all - yes, 0);
      if (all > 0) current.branches.set(fields[0], counts);
    } else if (line !== heading && line !== "") throw refuse();
  }
  return functions;
}

/** By the packages' paths. */
export function readEdges(bytes: Buffer, shownPath: string): Map<string, PackageProfile> {
  const functions = [...parseEdges(bytes, shownPath)].sort(([a], [b]) => (a < b ? -1 : 1));
  const least =
    hotShare * functions.reduce((sum, [name, { calls }]) => sum + (name.startsWith("runtime.") ? 0 : calls), 0);
  const hotOf = (callees: Map<string, number>) =>
    [...callees].filter(([, count]) => count >= least).sort(([, x], [, y]) => y - x);
  const packages = new Map<string, Record<string, FuncProfile>>();
  for (const [name, { calls, lines, branches }] of functions) {
    const own = packages.get(packageOfName(name)) ?? Object.create(null);
    packages.set(packageOfName(name), own);
    own[name] = {
      samples: calls,
      isHot: calls >= least,
      lines: Object.fromEntries([...lines].map(([offset, callees]) => [offset, hotOf(callees)])),
      branches: Object.fromEntries([...branches].map(([key, { yes, no }]) => [key, [yes, no]])),
    };
  }
  return packages;
}
