// Copies the body of one function into another, leaving the original as it was.

import type { Block, Func, Position, Value } from "./ir.ts";
import { Op } from "./ops.ts";

export interface Bindings {
  /** What stands for a `Param` or `Context` of the original. */
  input(value: Value): Value;
  position(pos: Position): Position;
}

/**
 * The copy of the entry block is appended to `start`, which takes over its exit; the other blocks are added to
 * `target`. Gives the copies in the order of `source.blocks`.
 */
export function cloneBody(source: Func, target: Func, start: Block, bindings: Bindings): Block[] {
  const blocks = new Array<Block>(source.blockCount);
  const values = new Array<Value>(source.valueCount);
  const isInput = (value: Value): boolean => value.op === Op.Param || value.op === Op.Context;
  const valueFor = (value: Value): Value => values[value.id];
  const blockFor = (block: Block): Block => blocks[block.id];

  for (const [symbol, size] of source.globalSizes) target.globalSizes.set(symbol, size);
  const copies = source.blocks.map((block, index) => {
    const copy = index === 0 ? start : target.newBlock(block.pos);
    copy.pos = bindings.position(block.pos);
    blocks[block.id] = copy;
    for (const value of block.values) {
      values[value.id] = isInput(value)
        ? bindings.input(value)
        : target.append(copy, value.op, value.type, value.args, bindings.position(value.pos), value.aux, value.payload);
    }
    return copy;
  });

  for (const block of source.blocks) {
    const copy = blocks[block.id];
    for (const value of block.values) if (!isInput(value)) values[value.id].args = value.args.map(valueFor);
    if (copy !== start) copy.preds = block.preds.map(blockFor);
    copy.succs = block.succs.map(blockFor);
    copy.exit = block.exit;
    copy.controls = block.controls.map(valueFor);
    copy.table = block.table?.slice() ?? null;
    copy.bias = block.bias;
  }
  return copies;
}
