// Shares the live symbols out among assembly files, one for each package. A shared symbol goes with the first package
// that refers to it, whichever compiled it, so the files depend only on the program and most outlast an edit.

import { hashWords } from "../middle/metadata/name-hash.ts";
import { EdgeKind, edgeKindBits, edgeKindMask, type LinkShard, methodEdgeWords, SymbolFlag } from "./graph.ts";
import type { Part, Reach } from "./reachability.ts";

/** Some of one shard's symbols. */
export interface Portion<Shard extends LinkShard> {
  readonly shard: Shard;
  readonly indexes: number[];
  /** For each entry of their method tables, 1 if it is linked. That changes how a table is printed. */
  readonly linkedMethods: number[];
}

export interface Placement<Shard extends LinkShard> {
  /** By the index of the package. */
  readonly packages: readonly (readonly Portion<Shard>[])[];
  /** Embedded files, which are apart because they may be huge. */
  readonly files: readonly Portion<Shard>[];
  /** These are among the packages' too. */
  readonly typelinks: readonly Portion<Shard>[];
}

/** For each live symbol, the index of its package plus one. It stays 0 for a shared one that only roots refer to. */
function findOwners(reach: Reach): Int32Array {
  const { parts, definers, indexes } = reach;
  const owners = new Int32Array(definers.length);
  const work: number[] = [];
  for (const [at, part] of parts.entries()) {
    const { flags } = part.shard.graph;
    for (let index = 0; index < flags.length; index++) {
      const number = part.numbers[index] - 1;
      if (flags[index] & SymbolFlag.Shared || definers[number] !== at + 1 || !reach.isLive(number)) continue;
      owners[number] = part.owner + 1;
      work.push(number);
    }
  }
  const shared: number[] = [];
  for (const first of work) {
    for (let number: number | undefined = first; number !== undefined; number = shared.pop()) {
      const part = parts[definers[number] - 1];
      const { starts, edges } = part.shard.graph;
      for (let at = starts[indexes[number]]; at < starts[indexes[number] + 1]; at++) {
        const kind = edges[at] & edgeKindMask;
        const target = reach.numberOf(part, edges[at] >> edgeKindBits);
        if (kind >= EdgeKind.Method) at += methodEdgeWords - 1;
        if (kind === EdgeKind.Call || owners[target] !== 0 || definers[target] === 0 || !reach.isLive(target)) continue;
        owners[target] = owners[first];
        shared.push(target);
      }
    }
  }
  return owners;
}

function addTo<Shard extends LinkShard>(portions: Portion<Shard>[], shard: Shard, index: number): Portion<Shard> {
  if (portions.at(-1)?.shard !== shard) portions.push({ shard, indexes: [], linkedMethods: [] });
  const portion = portions[portions.length - 1];
  portion.indexes.push(index);
  return portion;
}

function noteMethods(reach: Reach, part: Part, index: number, linked: number[]): void {
  const { starts, edges } = part.shard.graph;
  for (let at = starts[index]; at < starts[index + 1]; at++) {
    if ((edges[at] & edgeKindMask) < EdgeKind.Method) continue;
    linked.push(Number(reach.isLive(reach.numberOf(part, edges[at] >> edgeKindBits))));
    at += methodEdgeWords - 1;
  }
}

export function placeSymbols<Shard extends LinkShard>(reach: Reach<Shard>, packageCount: number): Placement<Shard> {
  const owners = findOwners(reach);
  const packages = Array.from({ length: packageCount }, (): Portion<Shard>[] => []);
  const files: Portion<Shard>[] = [];
  const typelinks: Portion<Shard>[] = [];
  for (const [at, part] of reach.parts.entries()) {
    const { shard } = part;
    const { flags } = shard.graph;
    for (let index = 0; index < flags.length; index++) {
      const number = part.numbers[index] - 1;
      if (reach.definers[number] !== at + 1 || !reach.isLive(number)) continue;
      const portion = addTo(
        flags[index] & SymbolFlag.File ? files : packages[Math.max(owners[number] - 1, 0)],
        shard,
        index,
      );
      if ((flags[index] & SymbolFlag.Function) === 0) noteMethods(reach, part, index, portion.linkedMethods);
      if (flags[index] & SymbolFlag.Typelink) addTo(typelinks, shard, index);
    }
  }
  return { packages, files, typelinks };
}

/** Functions by rank and then data, in an order that does not depend on which shards they are in. */
export function inFileOrder<Shard extends LinkShard>(portions: readonly Portion<Shard>[]) {
  const symbols = portions.flatMap(({ shard, indexes }) => {
    const { hashes, ranks } = shard.graph;
    return indexes.map((index) => ({
      shard,
      index,
      rank: index < ranks.length ? ranks[index] : -1,
      high: hashes[hashWords * index],
      low: hashes[hashWords * index + 1],
      check: hashes[hashWords * index + 2],
    }));
  });
  return symbols.sort(
    (a, b) =>
      Number(a.rank < 0) - Number(b.rank < 0) ||
      a.rank - b.rank ||
      a.high - b.high ||
      a.low - b.low ||
      a.check - b.check,
  );
}
