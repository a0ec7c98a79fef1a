// Drops a store whose bytes are all written again, later in its block, before anything could read them or panic.

import { Aliases, type Region, regionOf } from "../analysis/aliases.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";

const mostRemembered = 16;

function isCovered({ base, offset, size }: Region, later: readonly Region[]): boolean {
  for (let reached = offset; reached < offset + size; ) {
    const next = later.find(
      (other) => other.base === base && other.offset <= reached && reached < other.offset + other.size,
    );
    if (next === undefined) return false;
    reached = next.offset + next.size;
  }
  return true;
}

export function removeDeadStores(fn: Func): void {
  const aliases = new Aliases(fn);
  const dead = new Set<Value>();
  for (const block of fn.blocks) {
    let later: Region[] = [];
    for (let i = block.values.length - 1; i >= 0; i--) {
      const value = block.values[i];
      const { op } = value;
      if (op === Op.Store || op === Op.Zero) {
        const region = regionOf(value);
        if (isCovered(region, later)) dead.add(value);
        else if (later.push(region) > mostRemembered) later.shift();
      } else if (later.length > 0 && hasTrait(op, Trait.Reads | Trait.Effect)) {
        later = op === Op.Load ? later.filter((region) => !aliases.overlap(region, regionOf(value))) : [];
      }
    }
    if (dead.size > 0) block.values = block.values.filter((value) => !dead.has(value));
    dead.clear();
  }
}
