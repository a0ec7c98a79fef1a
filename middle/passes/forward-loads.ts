// Replaces a load by what an earlier load or store says is there, and drops a store that changes nothing.
// What is known flows down the dominator tree; at a
// join, whatever the paths from the dominator may write is forgotten.

import { Aliases, mayWrite, type Region, regionOf, writtenBy } from "../analysis/aliases.ts";
import { isClosureObject } from "../analysis/calls.ts";
import { Dominators } from "../analysis/dominators.ts";
import { isRecoveryEntry } from "../ssa/cfg.ts";
import { original } from "../ssa/copies.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { isConstant } from "./rewriter.ts";

interface Known {
  readonly region: Region;
  /** Null where all of the region is zero. */
  readonly value: Value | null;
}

const mostKnown = 32;
const mostBlocksSearched = 24;

function forget(known: Known[], value: Value, aliases: Aliases): void {
  if (known.length === 0 || !mayWrite(value)) return;
  const written = writtenBy(value);
  let kept = 0;
  for (const entry of known) if (!aliases.changes(value, written, entry.region)) known[kept++] = entry;
  while (known.length > kept) known.pop();
}

function survivors(join: Block, dominator: Block, atDominator: readonly Known[], aliases: Aliases): Known[] {
  const known = atDominator.slice();
  if (known.length === 0 || join.preds.length === 1) return known;
  const between = new Set(join.preds);
  for (const block of between) {
    if (known.length === 0 || between.size > mostBlocksSearched) return [];
    if (block === dominator) continue;
    for (const value of block.values) forget(known, value, aliases);
    for (const pred of block.preds) between.add(pred);
  }
  return known;
}

function holds({ region, value }: Known, wanted: Region): boolean {
  if (region.base !== wanted.base) return false;
  if (value !== null) return region.offset === wanted.offset && region.type === wanted.type;
  return wanted.offset >= region.offset && wanted.offset + wanted.size <= region.offset + region.size;
}

function latestHolding(known: readonly Known[], wanted: Region): Known | undefined {
  for (let at = known.length - 1; at >= 0; at--) if (holds(known[at], wanted)) return known[at];
  return undefined;
}

/** Whether the store writes what an earlier load found there, or a zero into a new object. */
function isRedundant(known: readonly Known[], store: Value): boolean {
  const stored = original(store.args[1]);
  if (isConstant(stored, 0n) && original(store.args[0]).op === Op.Alloc && !isClosureObject(original(store.args[0]))) {
    return known.some((entry) => entry.value === null && holds(entry, regionOf(store)));
  }
  return stored.op === Op.Load && known.some((entry) => entry.value === stored && holds(entry, regionOf(store)));
}

/** What a store leaves of a stretch of zeros, beyond itself. Objects are mostly filled in order. */
function zerosAfter(known: readonly Known[], written: Region): Known | null {
  const region = known.find((entry) => entry.value === null && holds(entry, written))?.region;
  const offset = written.offset + written.size;
  const size = region === undefined ? 0 : region.offset + region.size - offset;
  return region === undefined || size === 0 ? null : { region: { ...region, offset, size }, value: null };
}

/** Reports whether it replaced any. */
export function forwardLoads(fn: Func): boolean {
  const dominators = Dominators.of(fn);
  const aliases = new Aliases(fn);
  const atExit: Known[][] = new Array(fn.blockCount);
  const redundant = new Set<Value>();
  let changed = false;
  for (const block of dominators.order) {
    const dominator = dominators.idom(block);
    const known =
      dominator === null || isRecoveryEntry(block) ? [] : survivors(block, dominator, atExit[dominator.id], aliases);
    for (const value of block.values) {
      const { op } = value;
      if (op === Op.Store && isRedundant(known, value)) {
        redundant.add(value);
        continue;
      }
      const zeros = op === Op.Store ? zerosAfter(known, regionOf(value)) : null;
      forget(known, value, aliases);
      if (zeros !== null) known.push(zeros);
      if (op === Op.Store) known.push({ region: regionOf(value), value: original(value.args[1]) });
      else if (op === Op.Zero) known.push({ region: regionOf(value), value: null });
      else if (op === Op.Alloc && value.alloc.zeroed) {
        known.push({
          region: { base: value, root: value, offset: 0, size: value.alloc.layout.size, type: Ty.Void },
          value: null,
        });
      } else if (op === Op.Load) {
        const region = regionOf(value);
        const found = latestHolding(known, region);
        if (found === undefined) known.push({ region, value });
        else if (found.value === null) value.become(Op.Const, [], 0, 0n);
        else value.become(Op.Copy, [found.value]);
        changed ||= found !== undefined;
      }
      if (known.length > mostKnown) known.shift();
    }
    atExit[block.id] = known;
    if (redundant.size > 0) block.values = block.values.filter((value) => !redundant.has(value));
  }
  return changed;
}
