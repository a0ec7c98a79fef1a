// A recovered panic arrives with only the frame intact, so the code there may use no value from before. Each one
// that it needs is made again, or passed through a stack slot.

import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";

const isRemakable = ({ op }: Value) => op === Op.Const || op === Op.Addr || op === Op.Slot || op === Op.GetG;

export function isolateRecovery(fn: Func): void {
  const guard = fn.blocks.find((block) => block.exit === Exit.Guard);
  if (guard === undefined) return;
  const landing = guard.succs[1];
  const region = new Set<Block>([landing]);
  for (const block of region) for (const succ of block.succs) region.add(succ);
  const copies = new Map<Value, Value>();
  const prologue: Value[] = [];
  const add = (op: Op, type: Ty, args: Value[], aux: number, payload: Value["payload"] = null): Value => {
    prologue.push(fn.newValue(landing, op, type, args, landing.pos, aux, payload));
    return prologue[prologue.length - 1];
  };
  const throughSlot = (value: Value): Value => {
    const slot = fn.slots.push({ size: 8, align: 8 }) - 1;
    fn.append(guard, Op.Store, Ty.Void, [fn.append(guard, Op.Slot, Ty.Ptr, [], guard.pos, slot), value], guard.pos);
    return add(Op.Load, value.type, [add(Op.Slot, Ty.Ptr, [], slot)], 0);
  };
  const localise = (value: Value): Value => {
    if (region.has(value.block)) return value;
    const copy =
      copies.get(value) ??
      (isRemakable(value) ? add(value.op, value.type, [], value.aux, value.payload) : throughSlot(value));
    copies.set(value, copy);
    return copy;
  };
  for (const block of region) {
    for (const value of block.values) value.args = value.args.map(localise);
    block.controls = block.controls.map(localise);
  }
  landing.values = prologue.concat(landing.values);
}
