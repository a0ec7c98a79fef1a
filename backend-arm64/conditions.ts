// Comparisons, and the instructions that read their flags.

import type { Printer } from "../backend/emit/printer.ts";
import {
  condition,
  isFloatComparison,
  isSigned,
  isZero,
  mirror,
  Relation,
  relationOf,
  unsignedBits,
} from "../backend/select/patterns.ts";
import type { Selector } from "../backend/select/selector.ts";
import type { BoundsArguments, Branch } from "../backend/target.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy } from "../middle/ssa/ops.ts";
import { extension, isArithmeticImmediate, moveConstant, reg, registerOrZero } from "./operands.ts";
import { workingSize } from "./registers.ts";

/** In the order of `Relation`, and then "less" for floats. Each is next to its negation. */
const codes = ["eq", "ne", "lt", "ge", "le", "gt", "lo", "hs", "ls", "hi", "mi", "pl"];
const floatCodes = [Relation.Eq, Relation.Ne, codes.indexOf("mi"), Relation.LeU];

interface Flags {
  set(out: Printer): void;
  /** An index of `codes`. */
  readonly code: number;
  /** For a test against zero that `cbz` can make: the register. */
  readonly againstZero: (() => string) | null;
}

function compare(s: Selector, { op, args }: Value): Flags {
  const own = sizeOfTy(args[0].type);
  if (isFloatComparison(op)) {
    const [x, y] = args.map((arg) => s.use(arg));
    return {
      set: (out) => out.emit("fcmp", reg(x, own), reg(y, own)),
      code: floatCodes[op - Op.FEq],
      againstZero: null,
    };
  }
  const swapped = args[0].op === Op.Const;
  const [a, b] = swapped ? [args[1], args[0]] : args;
  const relation = swapped ? mirror(relationOf(op)) : relationOf(op);
  const size = workingSize(a.type);
  const signed = isSigned(relation);
  const isExtended = own === size || (!signed && s.target.selection.clearsUpperBits(a));
  const bits = b.op !== Op.Const ? null : own < size && !signed ? unsignedBits(b) : b.bits;
  const x = s.use(a);
  const y = bits !== null && isArithmeticImmediate(bits < 0n ? -bits : bits) ? null : s.use(b);
  const set = (out: Printer) => {
    if (!isExtended) out.emit(extension(own, signed), "w16", reg(x, size));
    const first = isExtended ? reg(x, size) : "w16";
    if (y !== null) out.emit("cmp", first, reg(y, size), ...(own < size ? [extension(own, signed)] : []));
    else if (bits !== null) out.emit(bits < 0n ? "cmn" : "cmp", first, `#${bits < 0n ? -bits : bits}`);
  };
  return {
    set,
    code: relation,
    againstZero: isZero(b) && isExtended && relation <= Relation.Ne ? () => reg(x, size) : null,
  };
}

function test(s: Selector, boolean: Value): Flags {
  const { value, negated, fused } = condition(s, boolean);
  if (fused) {
    const flags = compare(s, value);
    return negated ? { ...flags, code: flags.code ^ 1 } : flags;
  }
  const x = s.use(value);
  return {
    set: (out) => out.emit("tst", reg(x, 4), "#1"),
    code: negated ? Relation.Eq : Relation.Ne,
    againstZero: null,
  };
}

export function branch(s: Selector, boolean: Value): Branch {
  const flags = test(s, boolean);
  return (out, sense, label) => {
    const code = sense ? flags.code : flags.code ^ 1;
    if (flags.againstZero !== null) return out.emit(code === Relation.Eq ? "cbz" : "cbnz", flags.againstZero(), label);
    flags.set(out);
    out.emit(`b.${codes[code]}`, label);
  };
}

export function materialise(s: Selector, comparison: Value): void {
  const flags = compare(s, comparison);
  const result = s.def(comparison);
  s.emit((out) => {
    flags.set(out);
    out.emit("cset", reg(result, 4), codes[flags.code]);
  });
}

export function conditionalMove(s: Selector, value: Value): void {
  const flags = test(s, value.args[0]);
  const [yes, no] = [registerOrZero(s, value.args[1]), registerOrZero(s, value.args[2])];
  const result = s.def(value);
  const size = workingSize(value.type);
  s.emit((out) => {
    flags.set(out);
    out.emit("csel", reg(result, size), yes(size), no(size), codes[flags.code]);
  });
}

export function inBounds(s: Selector, x: Value, y: Value, strict: boolean): [Branch, BoundsArguments] {
  const isSmall = (value: Value) => value.op === Op.Const && isArithmeticImmediate(value.bits);
  const limit = isSmall(y) ? null : s.use(y);
  const index = limit !== null && isSmall(x) ? null : s.use(x);
  const relation = strict ? Relation.LtU : Relation.LeU;
  const check: Branch = (out, sense, label) => {
    const bound = limit === null ? `#${y.bits}` : reg(limit);
    if (index === null) out.emit("cmp", bound, `#${x.bits}`);
    else out.emit("cmp", reg(index), bound);
    out.emit(`b.${codes[(index === null ? mirror(relation) : relation) ^ (sense ? 0 : 1)]}`, label);
  };
  const pass: BoundsArguments = (out, kind) => {
    if (limit === null) moveConstant(out, "x16", y.bits);
    else out.emit("mov", "x16", reg(limit));
    if (index === null) moveConstant(out, "x0", x.bits);
    else out.emit("mov", "x0", reg(index));
    out.emit("mov", "x1", "x16");
    out.emit("mov", "x2", `#${kind}`);
  };
  return [check, pass];
}
