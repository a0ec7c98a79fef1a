// Replaces a branch around a little arithmetic by conditional moves.

import { biases } from "../ssa/bias.ts";
import { keepOnlyEdge, phiCount, removeUnreachable } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, isFloatOrVector, Op, Trait, Ty } from "../ssa/ops.ts";
import { constantOperand } from "./rewriter.ts";

const mostSpeculated = 2;
/** The lowest bit of a number is seldom predictable. */
const mostSpeculatedOnParity = 4;
const mostSelects = 2;

const canSpeculate = ({ op }: Value) =>
  hasTrait(op, Trait.Pure) && !hasTrait(op, Trait.Guarded) && op !== Op.AddPtr && op !== Op.FDiv;

const testsParity = ({ op, args }: Value) => (op === Op.Eq || op === Op.Ne) && constantOperand(args[0], Op.And) === 1n;

const isArm = (block: Block) =>
  block.preds.length === 1 &&
  block.exit === Exit.Jump &&
  block.values.length <= (testsParity(block.preds[0].controls[0]) ? mostSpeculatedOnParity : mostSpeculated) &&
  block.values.every(canSpeculate);

/** The values that loads' addresses are computed from. A predicted branch lets such a load start early. */
function findAddressInputs(fn: Func): Set<Value> {
  const inputs = new Set<Value>();
  for (const block of fn.blocks) for (const { op, args } of block.values) if (op === Op.Load) inputs.add(args[0]);
  for (const { op, args } of inputs)
    if (op === Op.Phi || hasTrait(op, Trait.Pure)) for (const arg of args) inputs.add(arg);
  return inputs;
}

export function convertBranches(fn: Func): void {
  let addressInputs: Set<Value> | null = null;
  for (const block of fn.blocks) {
    if (block.exit !== Exit.If || Math.abs(block.bias) >= biases.predictable) continue;
    const [join, otherJoin] = block.succs.map((succ) => (isArm(succ) ? succ.succs[0] : succ));
    if (join !== otherJoin || join === block) continue;
    const [yes, no] = block.succs.map((succ) => join.preds.indexOf(succ === join ? block : succ));
    const phis = join.values.slice(0, phiCount(join)).filter(({ args }) => args[yes] !== args[no]);
    if (phis.length > mostSelects || phis.some(({ type }) => isFloatOrVector(type) || type === Ty.Ptr)) continue;
    addressInputs ??= findAddressInputs(fn);
    if (phis.some((phi) => addressInputs?.has(phi))) continue;
    for (const arm of block.succs.filter((succ) => succ !== join)) {
      for (const value of arm.values.splice(0)) {
        value.block = block;
        block.values.push(value);
      }
    }
    for (const { type, args } of phis)
      args[yes] = fn.append(block, Op.Select, type, [block.controls[0], args[yes], args[no]], block.pos);
    keepOnlyEdge(block, block.succs[0]);
  }
  removeUnreachable(fn);
}
