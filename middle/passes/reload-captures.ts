// A closure's captures never change, so reading one again is cheaper than keeping it across a call. This pass moves
// each read to just before its uses; `hoist` later takes those in loops without calls back out.

import type { Block, Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";

const isCapture = ({ op, args }: Value) => op === Op.Load && args[0].op === Op.Context;

export function reloadCaptures(fn: Func): void {
  if (!fn.blocks[0].values.some(({ op }) => op === Op.Context)) return;
  const atExit = new Map<Block, Map<Value, Value>>();
  for (const block of fn.blocks) {
    let loaded = new Map(block.preds.length === 1 ? atExit.get(block.preds[0]) : undefined);
    const values: Value[] = [];
    const reload = (arg: Value): Value => {
      if (!isCapture(arg)) return arg;
      const known = loaded.get(arg);
      if (known !== undefined) return known;
      const load = fn.newValue(block, Op.Load, arg.type, [arg.args[0]], arg.pos, arg.aux);
      loaded.set(arg, load);
      values.push(load);
      return load;
    };
    for (const value of block.values) {
      if (value.op !== Op.Phi) value.args = value.args.map(reload);
      values.push(value);
      if (hasTrait(value.op, Trait.Call)) loaded = new Map();
    }
    block.controls = block.controls.map(reload);
    block.values = values;
    atExit.set(block, loaded);
  }
}
