// An array that is passed to or returned from an inlined call is copied, often twice. A local object that is only ever
// a copy of one other is dropped, if that other still holds the same wherever the copy is read.

import { Aliases, rootOf } from "../analysis/aliases.ts";
import { original } from "../ssa/copies.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";

/** For each copy. */
const mostValuesSearched = 4000;

interface Copy {
  readonly object: Value;
  readonly source: Value;
  readonly reads: Value[];
}

/** The object that a value fills or changes. No call can reach a private one. */
function writtenBy(value: Value): Value | null {
  if (value.op === Op.Alloc) return value;
  return value.op === Op.Store || value.op === Op.Move || value.op === Op.Zero ? rootOf(original(value.args[0])) : null;
}

function findCopies(fn: Func): Map<Value, Copy> {
  const copies = new Map<Value, Copy>();
  let aliases: Aliases | null = null;
  const isPrivate = (value: Value): boolean => {
    aliases ??= new Aliases(fn);
    return value.op === Op.Alloc && !value.alloc.pinned && aliases.isPrivate(value);
  };
  const isSteady = (value: Value) =>
    value.op === Op.Param ? fn.signature.params[value.aux].block !== null : isPrivate(value);
  for (const block of fn.blocks) {
    for (const move of block.values) {
      if (move.op !== Op.Move) continue;
      const [object, source] = move.args.map(original);
      if (object !== source && isPrivate(object) && isSteady(source) && move.layout.size === object.alloc.layout.size)
        copies.set(object, { object, source, reads: [] });
    }
  }
  for (const block of copies.size === 0 ? [] : fn.blocks) {
    for (const control of block.controls) copies.delete(rootOf(original(control)));
    for (const value of block.values) {
      const written = writtenBy(value);
      for (const [index, arg] of value.args.entries()) {
        const copy = copies.get(rootOf(original(arg)));
        if (copy === undefined) continue;
        // A move back into the source might overlap itself.
        if (written === null || (index > 0 && written !== copy.source)) copy.reads.push(value);
        else if (!renews(value, copy)) copies.delete(copy.object);
      }
    }
  }
  return copies;
}

const renews = (value: Value, { object, source }: Copy): boolean =>
  value.op === Op.Move &&
  value.layout.size === object.alloc.layout.size &&
  original(value.args[0]) === object &&
  original(value.args[1]) === source;

/** Whether every way back from a read meets the copying before a write of either object. */
function isFresh(copy: Copy): boolean {
  const work = copy.reads.map((read): [Block, number] => [read.block, read.block.values.indexOf(read)]);
  const seen = new Set<Block | Value>();
  for (let place = work.pop(); place !== undefined; place = work.pop()) {
    const [block, end] = place;
    let at = end - 1;
    for (; at >= 0 && !seen.has(block.values[at]) && !renews(block.values[at], copy); at--) {
      const written = writtenBy(block.values[at]);
      if (written === copy.object || written === copy.source) return false;
      if (seen.add(block.values[at]).size > mostValuesSearched) return false;
    }
    for (const pred of at < 0 ? block.preds : []) {
      if (!seen.has(pred)) work.push([pred, pred.values.length]);
      seen.add(pred);
    }
  }
  return true;
}

/** Reports whether it dropped any. */
export function forwardCopies(fn: Func): boolean {
  const dropped = new Map<Value, Copy>();
  // A copy of a copy waits for the next run.
  const sources = new Set<Value>();
  for (const copy of findCopies(fn).values()) {
    if (dropped.has(copy.source) || sources.has(copy.object)) continue;
    if (copy.reads.length > mostValuesSearched || !isFresh(copy)) continue;
    dropped.set(copy.object, copy);
    sources.add(copy.source);
  }
  for (const block of dropped.size === 0 ? [] : fn.blocks) {
    block.values = block.values.filter((value) => value.op !== Op.Move || !dropped.has(original(value.args[0])));
  }
  for (const { source, object, reads } of dropped.values()) {
    for (const read of reads) read.args = read.args.map((arg) => (original(arg) === object ? source : arg));
  }
  return dropped.size > 0;
}
