// The symbols of the packages that a thread has loaded. They are indexed once, but each package sees only its own
// imports: what it compiles to must not depend on what the thread happened to compile before.

import { SymbolFlag } from "../../link/graph.ts";
import type { Dependencies } from "../../middle/unit.ts";
import type { Artifact } from "./artifact.ts";

interface Definition {
  readonly artifact: Artifact;
  readonly index: number;
  readonly flags: number;
  /** Another package's definition of the same symbol. */
  readonly next: Definition | null;
}

export class SymbolIndex {
  private readonly definitions = new Map<string, Definition>();
  private readonly indexed = new Set<Artifact>();

  /** Of several definitions, the one seen is the unshared one, or else the earliest in `artifacts`. */
  viewOf(artifacts: readonly Artifact[]): Dependencies {
    for (const artifact of artifacts) this.add(artifact);
    const ranks = new Map(artifacts.map((artifact, rank) => [artifact, rank]));
    const find = (symbol: string): Definition | null => {
      let best: Definition | null = null;
      let bestRank = Number.POSITIVE_INFINITY;
      for (let candidate = this.definitions.get(symbol) ?? null; candidate !== null; candidate = candidate.next) {
        const place = ranks.get(candidate.artifact);
        if (place === undefined) continue;
        const rank = candidate.flags & SymbolFlag.Shared ? place + artifacts.length : place;
        if (rank < bestRank) [best, bestRank] = [candidate, rank];
      }
      return best;
    };
    return {
      defines: (symbol) => find(symbol) !== null,
      summary(symbol) {
        const found = find(symbol);
        return found === null ? null : found.artifact.readSummary(found.index);
      },
      body(symbol) {
        const found = find(symbol);
        return found === null ? null : found.artifact.readBody(found.index);
      },
      data(symbol) {
        const found = find(symbol);
        return found === null || found.flags & SymbolFlag.Function ? null : found.artifact.readData(found.index);
      },
    };
  }

  private add(artifact: Artifact): void {
    if (this.indexed.has(artifact)) return;
    this.indexed.add(artifact);
    const { names, flags } = artifact.symbols;
    for (let index = 0; index < names.length; index++) {
      const next = this.definitions.get(names[index]) ?? null;
      this.definitions.set(names[index], { artifact, index, flags: flags[index], next });
    }
  }
}
