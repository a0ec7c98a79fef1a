// Removes the checks and comparisons whose outcome the facts decide, and makes signed operations unsigned where the
// operands cannot be negative.

import { Dominators } from "../analysis/dominators.ts";
import { skipCopies } from "../ssa/copies.ts";
import { Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, isIndexBound, Op, Trait, Ty } from "../ssa/ops.ts";
import { Facts } from "./facts.ts";
import { isConstant } from "./rewriter.ts";

function decide(facts: Facts, { op, args: [a, b] }: Value): boolean | null {
  const repeated = facts.outcomeOf(op, a, b);
  if (repeated !== null) return repeated;
  if (op === Op.Eq || op === Op.Ne) {
    const differs = isConstant(b, 0n)
      ? facts.isNonZero(a)
      : a.type !== Ty.Ptr && b.op === Op.Const && (facts.max(a) < b.bits || facts.min(a) > b.bits);
    return differs ? op === Op.Ne : null;
  }
  if (a.type === Ty.Ptr || ((op === Op.LtU || op === Op.LeU) && (facts.min(a) < 0 || facts.min(b) < 0))) return null;
  const strict = op === Op.LtS || op === Op.LtU;
  return facts.isLess(a, b, strict, 2) ? true : facts.isLess(b, a, !strict, 2) ? false : null;
}

/** Learns from a check, and reports whether it could fail. */
function canFail(facts: Facts, { op, aux, args: [x, y] }: Value): boolean {
  if (op === Op.Check) {
    if (isConstant(x, 1n)) return false;
    facts.assume(x, true);
  } else if (op === Op.NilCheck) {
    if (facts.isNonZero(x)) return false;
    facts.addNonZero(x);
  } else {
    const strict = isIndexBound(aux);
    if (facts.min(y, 0) < 0) facts.addLength(y);
    if (facts.min(x) >= 0 && facts.isLess(x, y, strict)) return false;
    facts.addRange(x, y, strict);
  }
  return true;
}

function improve(facts: Facts, value: Value): boolean {
  const { op, args } = value;
  if (hasTrait(op, Trait.ComparesIntegers)) {
    const known = decide(facts, value);
    if (known !== null) value.become(Op.Const, [], 0, known ? 1n : 0n);
    return known !== null;
  }
  if ((op === Op.DivS || op === Op.ModS) && facts.min(args[1]) >= 0 && facts.min(args[0]) >= 0) {
    value.become(op === Op.DivS ? Op.DivU : Op.ModU, args, 1);
  } else if ((op === Op.TrailingZeros || op === Op.LeadingZeros) && facts.isNonZero(args[0])) {
    value.aux = 1;
  }
  return false;
}

/** Reports whether it made constants, which are worth simplifying. */
export function prove(fn: Func): boolean {
  const dominators = Dominators.of(fn);
  const facts = new Facts(dominators);
  let changed = false;
  for (const block of dominators.preorder()) {
    facts.enter(block);
    block.values = block.values.filter((value) => {
      const { op } = value;
      skipCopies(value.args);
      if (op === Op.Check || op === Op.NilCheck || op === Op.BoundsCheck) return canFail(facts, value);
      changed = improve(facts, value) || changed;
      return true;
    });
    skipCopies(block.controls);
    const known = block.exit === Exit.If ? facts.truthOf(block.controls[0]) : null;
    if (known === null) continue;
    block.controls = [fn.append(block, Op.Const, Ty.I8, [], block.pos, 0, known ? 1n : 0n)];
    changed = true;
  }
  return changed;
}
