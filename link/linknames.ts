// Refuses a program that can reach a `//go:linkname` declaration which would not work. One that it cannot reach may be
// as wrong as it likes: libraries keep declarations for releases that are long gone.

import { findMismatch, isRuntimeName, type Offering, type Pull } from "../middle/metadata/linknames.ts";
import { SymbolFlag } from "./graph.ts";
import { LinkError, type Reach } from "./reachability.ts";
import { refusedNames } from "./refused-names.ts";

/** gc may well take what this refuses. */
export class LinknameError extends LinkError {}

export interface OfferingPackage {
  readonly path: string;
  readonly isStandard: boolean;
  offering(): Offering;
}

export interface LinknameInput {
  readonly packages: readonly OfferingPackage[];
  readonly pulls: readonly Pull[];
  readonly reach: Reach;
  isNative(symbol: string): boolean;
  /** Allows the names that the runtime does not mark. */
  readonly opensRuntime: boolean;
}

export function checkLinknames(input: LinknameInput): void {
  const { pulls, reach } = input;
  const used = pulls.filter(({ symbol, users }) => reach.has(symbol) && users.some((user) => reach.has(user)));
  const lines = used.flatMap((pull) => {
    const message = findFault(pull, input);
    return message === null ? [] : `${pull.place}: ${message}`;
  });
  if (lines.length > 0)
    throw new LinknameError([...new Set(lines)].sort((a, b) => a.localeCompare(b, "en", { numeric: true })).join("\n"));
}

/** A package that pulls a variable also defines it, in case no other does. That does not count. */
function definerOf(symbol: string, { packages, reach }: LinknameInput): OfferingPackage | undefined {
  const found = reach.definitionOf(symbol);
  if (found === null) return undefined;
  const pkg = packages[found.part.owner];
  const flags = found.part.shard.graph.flags[found.index];
  return pkg.isStandard || flags & SymbolFlag.Function || !(flags & SymbolFlag.Shared) ? pkg : undefined;
}

function findFault({ symbol, shape }: Pull, input: LinknameInput): string | null {
  const definer = definerOf(symbol, input);
  const runtime = input.packages.find(({ path }) => path === "runtime");
  let offers = [definer, runtime].map((pkg) => pkg?.offering().offers ?? {}).find((table) => symbol in table);
  if (offers === undefined && definer?.isStandard !== false) {
    const reason = refusedNames.get(symbol);
    if (reason !== undefined) return `go:linkname to ${symbol} is not supported: ${reason}`;
    if (definer === undefined && !input.isNative(symbol)) {
      return `go:linkname to ${symbol}, which ${isRuntimeName(symbol) ? "funcval's runtime lacks" : "is not defined"}`;
    }
    if (!isRuntimeName(symbol)) return null;
    if (!input.opensRuntime) {
      return `invalid reference to ${symbol}: the runtime does not keep it for other packages (-ldflags=-checklinkname=0 allows it)`;
    }
    offers = runtime?.offering().internals;
  }
  const mismatch = offers !== undefined && symbol in offers ? findMismatch(shape, offers[symbol]) : null;
  return mismatch && `go:linkname to ${symbol} does not fit it: ${mismatch}`;
}
