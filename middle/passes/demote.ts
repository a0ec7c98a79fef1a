// Takes some blocks out of SSA, so that they can be copied. Promotion puts them back.

import { phiCount } from "../ssa/cfg.ts";
import type { AllocInfo, Block, Func, Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";

/** Makes every use of the blocks' values from elsewhere a load. */
export function demoteSharedValues(fn: Func, blocks: ReadonlySet<Block>): void {
  const temporaries = new Map<Value, Value>();
  const isDemoted = new Uint8Array(fn.blockCount);
  for (const { id } of blocks) isDemoted[id] = 1;
  const reload = (value: Value, user: Block, list: Value[]): Value => {
    if (value.block === user || isDemoted[value.block.id] === 0) return value;
    const size = sizeOfTy(value.type);
    const layout = { size, align: size, pointers: value.type === Ty.Ptr ? [0] : [], stride: size };
    const info: AllocInfo = { layout, kind: "temporary", name: "", zeroed: false, pinned: false };
    const temporary = temporaries.get(value) ?? fn.newValue(fn.blocks[0], Op.Alloc, Ty.Ptr, [], fn.pos, 0, info);
    temporaries.set(value, temporary);
    const load = fn.newValue(user, Op.Load, value.type, [temporary], value.pos);
    list.push(load);
    return load;
  };
  for (const block of fn.blocks) {
    const values: Value[] = [];
    for (const value of block.values) {
      const { args } = value;
      if (value.op !== Op.Phi) for (let i = 0; i < args.length; i++) args[i] = reload(args[i], block, values);
      values.push(value);
    }
    block.controls = block.controls.map((control) => reload(control, block, values));
    for (const succ of block.succs) {
      const count = phiCount(succ);
      const edge = count === 0 ? 0 : succ.preds.indexOf(block);
      for (let i = 0; i < count; i++) succ.values[i].args[edge] = reload(succ.values[i].args[edge], block, values);
    }
    block.values = values;
  }
  for (const [value, temporary] of temporaries)
    fn.append(value.block, Op.Store, Ty.Void, [temporary, value], value.pos);
  fn.blocks[0].values = [...temporaries.values(), ...fn.blocks[0].values];
}
