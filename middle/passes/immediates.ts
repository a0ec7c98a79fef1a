// Some operations on vectors need a byte as a constant. Where inlining has not made it one, this jumps through a table
// to a copy of the operation for each value that it can have.

import { splitBlock } from "../ssa/cfg.ts";
import { Exit, type Func, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { immediateRange, laneOf, operationOf } from "../ssa/simd.ts";

const casesOf = ({ op, aux, args }: Value): number =>
  op === Op.Simd && args[args.length - 1].op !== Op.Const ? immediateRange(operationOf(aux), laneOf(aux)) : 0;

function expand(fn: Func, value: Value): void {
  const { block, type, args, aux, pos } = value;
  const cases = Array.from({ length: casesOf(value) }, () => fn.newBlock(pos));
  const rest = splitBlock(fn, block, block.values.indexOf(value));
  rest.preds = [];
  block.end(Exit.Switch, [fn.append(block, Op.ZeroExtend, Ty.I64, args.slice(-1), pos)], cases);
  [block.table, block.pos] = [[...cases.keys()], pos];
  const copies = cases.map((copy, byte) => {
    copy.end(Exit.Jump, [], [rest]);
    const constant = fn.append(copy, Op.Const, Ty.I8, [], pos, 0, BigInt.asIntN(8, BigInt(byte)));
    return fn.append(copy, Op.Simd, type, args.with(-1, constant), pos, aux);
  });
  value.become(Op.Phi, copies);
}

export function expandImmediates(fn: Func): void {
  const variable: Value[] = [];
  for (const block of fn.blocks) for (const value of block.values) if (casesOf(value) > 0) variable.push(value);
  for (const value of variable.reverse()) expand(fn, value);
}
