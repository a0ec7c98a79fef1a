// Drops a store whose bytes are all written again, later in its block, before anything could read them or panic.
// A load or a store that may fault can panic too.

import { Aliases, type Region, regionOf } from "../analysis/aliases.ts";
import { mayFault } from "../analysis/faults.ts";
import { Exit, type Func, type Value } from "../ssa/ir.ts";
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
  // Only the function's own deferred calls and recovery can look at its frame after a panic.
  const defers = fn.blocks.some(({ exit }) => exit === Exit.Guard);
  const showsAfter = (written: Region, access: Region) =>
    mayFault(access.root) && (defers || written.root.op !== Op.Slot);
  /** As with gc, stores through one pointer are taken to fault together. */
  const areOrdered = (a: Region, b: Region) => a.base !== b.base && (showsAfter(a, b) || showsAfter(b, a));
  for (const block of fn.blocks) {
    let later: Region[] = [];
    for (let i = block.values.length - 1; i >= 0; i--) {
      const value = block.values[i];
      const { op } = value;
      if (op === Op.Store || op === Op.Zero) {
        const region = regionOf(value);
        if (isCovered(region, later)) {
          dead.add(value);
          continue;
        }
        later = later.filter((other) => !areOrdered(other, region));
        if (later.push(region) > mostRemembered) later.shift();
      } else if (later.length > 0 && op === Op.Load) {
        const read = regionOf(value);
        later = later.filter((region) => !aliases.overlap(region, read) && !showsAfter(region, read));
      } else if (later.length > 0 && hasTrait(op, Trait.Reads | Trait.Effect)) later = [];
    }
    if (dead.size > 0) block.values = block.values.filter((value) => !dead.has(value));
    dead.clear();
  }
}
