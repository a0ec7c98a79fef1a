// What a profile says of one package. Functions are matched by name and calls by their distance from the line of
// the declaration, so that a profile outlasts most edits. A stale one costs only speed.

export interface FuncProfile {
  /** The samples that have it anywhere in their stack, or how often it was called. */
  readonly samples: number;
  /** Much time is spent in it, or just below it. */
  readonly isHot: boolean;
  /** Each line that is in some stack, by its offset, with its hot callees and their weights, the heaviest first. */
  readonly lines: Readonly<Record<number, readonly (readonly [callee: string, weight: number])[]>>;
  /** Only from -edgeprofile: how often each branch that ran went either way, by its key. */
  readonly branches?: Readonly<Record<string, readonly [yes: number, no: number]>>;
}

/** By `profiledName`. */
export type PackageProfile = Readonly<Record<string, FuncProfile>>;

/** All the instances of a generic function go by one name. */
export const profiledName = (symbol: string): string => symbol.replace(/\[.*\]/s, "");

/** The path of the package that a `profiledName` belongs to. */
export const packageOfName = (name: string): string =>
  name.slice(0, name.indexOf(".", name.lastIndexOf("/"))).replaceAll("%2e", ".");
