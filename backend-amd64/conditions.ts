// Comparisons, and the instructions that read their flags.

import type { Printer } from "../backend/emit/printer.ts";
import { type Print, Role } from "../backend/machine.ts";
import {
  condition,
  constantCount,
  isFloatComparison,
  isZero,
  mirror,
  negate,
  Relation,
  relationOf,
  variableCount,
} from "../backend/select/patterns.ts";
import type { Selector } from "../backend/select/selector.ts";
import { smallConstant } from "../backend/select/usage.ts";
import type { BoundsArguments, Branch } from "../backend/target.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy } from "../middle/ssa/ops.ts";
import { address, immediate, reg, registerOrSlot, source } from "./operands.ts";
import { floatSuffix, suffixes, workingSize } from "./registers.ts";

/** In the order of `Relation`. */
const codes = ["e", "ne", "l", "ge", "le", "g", "b", "ae", "be", "a"];

interface Flags {
  set(out: Printer): void;
  readonly relation: Relation;
  /** Equality of floats, for which the parity flag says "unordered". */
  readonly hasParity: boolean;
}

/** Matches `word >> n & 1` and `word & (1 << n)`. */
function testedBit(s: Selector, { args: [a, b] }: Value): { word: Value; shift: Value } | null {
  const isVariable = (shift: Value, op: Op) => s.canAbsorb(shift, op) && constantCount(shift) === null;
  if (smallConstant(b) === 1 && isVariable(a, Op.ShrU)) return { word: a.args[0], shift: a };
  const shift = [a, b].find((value) => isVariable(value, Op.Shl) && smallConstant(value.args[0]) === 1);
  return shift === undefined ? null : { word: shift === a ? b : a, shift };
}

function compare(s: Selector, { op, args }: Value, absorbs: boolean): Flags {
  if (isFloatComparison(op)) {
    const [x, y] = args.map((arg) => s.use(arg));
    // With the operands exchanged, "above" is false for unordered values.
    const relation =
      op === Op.FLt ? Relation.GtU : op === Op.FLe ? Relation.GeU : op === Op.FEq ? Relation.Eq : Relation.Ne;
    const set = (out: Printer) => out.emit(`ucomi${floatSuffix(args[0].type)}`, reg(x), reg(y));
    return { set, relation, hasParity: relation <= Relation.Ne };
  }
  const swapped = args[0].op === Op.Const || args[0].op === Op.Addr;
  const [a, b] = swapped ? [args[1], args[0]] : args;
  const relation = swapped ? mirror(relationOf(op)) : relationOf(op);
  const size = sizeOfTy(a.type);
  const flags = (set: Print): Flags => ({ set, relation, hasParity: false });
  if (absorbs && isZero(b) && relation <= Relation.Ne && s.canAbsorb(a, Op.And)) {
    const tested = size >= 4 ? testedBit(s, a) : null;
    if (tested !== null) {
      const [word, bit] = [s.use(tested.word), s.use(variableCount(tested.shift))];
      const set = (out: Printer) => out.emit(`bt${suffixes[size]}`, reg(bit, size), reg(word, size));
      return { set, relation: relation === Relation.Eq ? Relation.GeU : Relation.LtU, hasParity: false };
    }
    const x = s.use(a.args[0]);
    const mask = source(s, a.args[1], Role.Use, false);
    return flags((out) => out.emit(`test${suffixes[size]}`, mask.text(out, size), reg(x, size)));
  }
  const constant = immediate(s, b);
  if (constant !== null && absorbs && s.canAbsorb(a, Op.Load)) {
    const memory = address(s, s.absorbLoad(a));
    return flags((out) => out.emit(`cmp${suffixes[size]}`, constant, memory()));
  }
  const x = s.use(a);
  if (isZero(b)) return flags((out) => out.emit(`test${suffixes[size]}`, reg(x, size), reg(x, size)));
  const y = source(s, b, Role.Use, absorbs, Role.Use);
  return flags((out) => out.emit(`cmp${suffixes[size]}`, y.text(out, size), reg(x, size)));
}

function test(s: Selector, boolean: Value, allowsParity: boolean): Flags {
  const { value, negated, fused, exclusive } = condition(s, boolean);
  if (fused && (allowsParity || (value.op !== Op.FEq && value.op !== Op.FNe))) {
    const flags = compare(s, value, exclusive);
    return negated ? { ...flags, relation: negate(flags.relation) } : flags;
  }
  const x = s.use(value);
  return {
    set: (out) => out.emit("testb", reg(x, 1), reg(x, 1)),
    relation: negated ? Relation.Eq : Relation.Ne,
    hasParity: false,
  };
}

export function branch(s: Selector, boolean: Value): Branch {
  const flags = test(s, boolean, true);
  return (out, sense, label) => {
    const relation = sense ? flags.relation : negate(flags.relation);
    flags.set(out);
    const skip = flags.hasParity && relation === Relation.Eq ? out.newLabel() : null;
    if (flags.hasParity) out.emit("jp", skip ?? label);
    out.emit(`j${codes[relation]}`, label);
    if (skip !== null) out.place(skip);
  };
}

export function materialise(s: Selector, comparison: Value): void {
  const flags = compare(s, comparison, s.usage.count(comparison) === 1);
  const parity = flags.hasParity ? s.temporary() : null;
  const result = s.def(comparison);
  s.emit((out) => {
    flags.set(out);
    out.emit(`set${codes[flags.relation]}`, reg(result, 1));
    if (parity !== null) {
      const isEqual = flags.relation === Relation.Eq;
      out.emit(`set${isEqual ? "np" : "p"}`, reg(parity, 1));
      out.emit(isEqual ? "andb" : "orb", reg(parity, 1), reg(result, 1));
    }
    out.emit("movzbl", reg(result, 1), reg(result, 4));
  });
}

export function conditionalMove(s: Selector, value: Value): void {
  const { op, args: compared } = value.args[0];
  // What has just been found to be zero spares a register for another.
  const zero = op === Op.Ne && isZero(compared[1]) && isZero(value.args[2]) && compared[0].type === value.type;
  const flags = zero ? compare(s, value.args[0], false) : test(s, value.args[0], false);
  const [no, yes] = [s.use(zero ? compared[0] : value.args[2]), s.use(value.args[1])];
  const result = s.def(value);
  const size = workingSize(value.type);
  s.emit((out) => {
    flags.set(out);
    const holdsYes = result.location === yes.location;
    if (!holdsYes && result.location !== no.location)
      out.emit(`mov${suffixes[size]}`, reg(no, size), reg(result, size));
    const code = codes[holdsYes ? negate(flags.relation) : flags.relation];
    out.emit(`cmov${code}`, reg(holdsYes ? no : yes, size), reg(result, size));
  }).overwrites = true;
}

export function inBounds(s: Selector, x: Value, y: Value, strict: boolean): [Branch, BoundsArguments] {
  const constant = immediate(s, x);
  const register = constant === null ? s.use(x) : null;
  const limit = register === null ? registerOrSlot(s, y, Role.Use) : source(s, y, Role.Use, true, Role.Use);
  const index = () => (register === null ? `${constant}` : reg(register));
  const relation = strict ? Relation.LtU : Relation.LeU;
  const check: Branch = (out, sense, label) => {
    if (register === null) out.emit("cmpq", index(), limit.text(out, 8));
    else out.emit("cmpq", limit.text(out, 8), index());
    const holds = register === null ? mirror(relation) : relation;
    out.emit(`j${codes[sense ? holds : negate(holds)]}`, label);
  };
  const pass: BoundsArguments = (out, kind) => {
    out.emit("pushq", limit.text(out, 8));
    if (index() !== "%rax") out.emit("movq", index(), "%rax");
    out.emit("popq", "%rbx");
    if (kind === 0) out.emit("xorl", "%ecx", "%ecx");
    else out.emit("movl", `$${kind}`, "%ecx");
  };
  return [check, pass];
}
