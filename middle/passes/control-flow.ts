// Tidies the graph: joins blocks that always run together, and jumps past empty ones.

import { isRecoveryEntry, phiCount, removePred, removeUnreachable } from "../ssa/cfg.ts";
import { type Block, Exit, type Func } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";

function absorbSuccessor(block: Block): void {
  const [next] = block.succs;
  for (const value of next.values) {
    if (value.op === Op.Phi) value.op = Op.Copy;
    value.block = block;
    block.values.push(value);
  }
  for (const succ of next.succs) succ.preds[succ.preds.indexOf(next)] = block;
  block.exit = next.exit;
  block.controls = next.controls;
  block.succs = next.succs;
  block.table = next.table;
  block.bias = next.bias;
  block.pos = next.pos;
  next.preds = [];
  next.succs = [];
  next.exit = Exit.Unreachable;
}

function bypass(empty: Block): void {
  const [target] = empty.succs;
  const phis = target.values.slice(0, phiCount(target));
  const edge = target.preds.indexOf(empty);
  empty.preds = empty.preds.filter((pred) => {
    if (pred.succs.includes(target)) {
      const other = target.preds.indexOf(pred);
      if (pred.exit !== Exit.If || phis.some((phi) => phi.args[edge] !== phi.args[other])) return true;
      pred.exit = Exit.Jump;
      pred.controls = [];
      pred.succs = [target];
      pred.bias = 0;
      return false;
    }
    pred.succs[pred.succs.indexOf(empty)] = target;
    target.preds.push(pred);
    for (const phi of phis) phi.args.push(phi.args[edge]);
    return false;
  });
  if (empty.preds.length > 0) return;
  removePred(target, empty);
  empty.succs = [];
  empty.exit = Exit.Unreachable;
}

/** Taking an edge out of a join costs time in proportion to its size. */
const largestBypassedJoin = 64;

export function tidyControlFlow(fn: Func): void {
  for (const block of fn.blocks) {
    const isEmpty = block.values.length === 0 && block.exit === Exit.Jump && block.succs[0] !== block;
    if (
      isEmpty &&
      block.preds.length > 0 &&
      !isRecoveryEntry(block) &&
      block.succs[0].preds.length < largestBypassedJoin
    )
      bypass(block);
  }
  for (const block of fn.blocks) {
    while (block.exit === Exit.Jump && block.succs[0].preds.length === 1 && block.succs[0] !== block)
      absorbSuccessor(block);
  }
  removeUnreachable(fn);
}
