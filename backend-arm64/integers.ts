// Integer arithmetic.

import { carryStep, giveCarry, lastStep, takeCarry } from "../backend/select/carries.ts";
import {
  constantCount,
  constantLast,
  hasClearUpperBits,
  isZero,
  scaled,
  variableCount,
} from "../backend/select/patterns.ts";
import type { Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy, subtracts } from "../middle/ssa/ops.ts";
import { extension, isArithmeticImmediate, isLogicalImmediate, reg, registerOrZero } from "./operands.ts";
import { workingSize } from "./registers.ts";

/** One instruction on registers of the result's size, with `tail` after them. */
export function plain(
  s: Selector,
  value: Value,
  mnemonic: string,
  args: readonly Value[] = value.args,
  tail: readonly string[] = [],
): void {
  const size = workingSize(value.type);
  const operands = args.map((arg) => s.use(arg));
  const result = s.def(value);
  s.emit((out) => out.emit(mnemonic, reg(result, size), ...operands.map((operand) => reg(operand, size)), ...tail));
}

function withShiftedOperand(s: Selector, value: Value, mnemonic: string, a: Value, b: Value): void {
  const { index, shift } =
    s.usage.count(b) === 1 || value.op === Op.AddPtr
      ? scaled(s, b, 8 * workingSize(value.type) - 1)
      : { index: b, shift: 0 };
  plain(s, value, mnemonic, [a, index], shift === 0 ? [] : [`lsl #${shift}`]);
}

export function addOrSubtract(s: Selector, value: Value): void {
  if (selectLastCarry(s, value)) return;
  const isDifference = value.op === Op.Sub;
  let [a, b] = value.op === Op.Add ? constantLast(value) : value.args;
  if (b.op === Op.Const && isArithmeticImmediate(b.bits < 0n ? -b.bits : b.bits)) {
    return plain(s, value, isDifference === b.bits < 0n ? "add" : "sub", [a], [`#${b.bits < 0n ? -b.bits : b.bits}`]);
  }
  if (value.op === Op.Add && (a.op === Op.Mul || a.op === Op.Shl)) [a, b] = [b, a];
  if (s.canAbsorb(b, Op.Mul)) plain(s, value, isDifference ? "msub" : "madd", [...b.args, a]);
  else withShiftedOperand(s, value, isDifference ? "sub" : "add", a, b);
}

export function logical(s: Selector, value: Value, mnemonic: string): void {
  const [a, b] = constantLast(value);
  const size = workingSize(value.type);
  if (b.op === Op.Const && isLogicalImmediate(b.bits, size)) {
    plain(s, value, mnemonic, [a], [`#0x${BigInt.asUintN(8 * size, b.bits).toString(16)}`]);
  } else if (value.op === Op.And && s.canAbsorb(b, Op.Not)) {
    plain(s, value, "bic", [a, b.args[0]]);
  } else withShiftedOperand(s, value, mnemonic, a, b);
}

export function shift(s: Selector, value: Value, mnemonic: string): void {
  const size = workingSize(value.type);
  const own = sizeOfTy(value.type);
  const known = constantCount(value);
  const x = s.use(value.args[0]);
  const count = known === null ? s.use(variableCount(value)) : null;
  const result = s.def(value);
  const rotates = value.op === Op.RotateLeft;
  s.emit((out) => {
    const extendsFirst =
      own < size && (value.op === Op.ShrS || (value.op === Op.ShrU && !hasClearUpperBits(value.args[0])));
    if (extendsFirst) out.emit(extension(own, value.op === Op.ShrS), "w16", reg(x, size));
    const negated = size === 8 ? "x16" : "w16";
    if (rotates && count !== null) out.emit("neg", negated, reg(count, size));
    const amount =
      count !== null ? (rotates ? negated : reg(count, size)) : `#${rotates ? -(known ?? 0) & (8 * size - 1) : known}`;
    out.emit(mnemonic, reg(result, size), extendsFirst ? "w16" : reg(x, size), amount);
  });
}

export function divide(s: Selector, value: Value): void {
  const signed = value.op === Op.DivS || value.op === Op.ModS;
  const own = sizeOfTy(value.type);
  const size = workingSize(value.type);
  const [x, y] = value.args.map((arg) => s.use(arg));
  const result = s.def(value);
  s.emit((out) => {
    if (own < size)
      for (const [i, operand] of [x, y].entries()) out.emit(extension(own, signed), `w${16 + i}`, reg(operand, size));
    const quotient = value.op === Op.DivS || value.op === Op.DivU ? reg(result, size) : size === 8 ? "x16" : "w16";
    out.emit(signed ? "sdiv" : "udiv", quotient, ...(own < size ? ["w16", "w17"] : [reg(x, size), reg(y, size)]));
    if (quotient !== reg(result, size)) out.emit("msub", reg(result, size), quotient, reg(y, size), reg(x, size));
  });
}

export function trailingZeros(s: Selector, value: Value): void {
  const x = s.use(value.args[0]);
  const result = s.def(value);
  s.emit((out) => {
    out.emit("rbit", "x16", reg(x));
    out.emit("clz", reg(result), "x16");
  });
}

export function extend(s: Selector, value: Value): void {
  const from = sizeOfTy(value.args[0].type);
  const signed = value.op === Op.SignExtend;
  const x = registerOrZero(s, value.args[0]);
  const result = s.def(value);
  const mnemonic = !signed && from === 4 ? "mov" : extension(from, signed);
  s.emit((out) => out.emit(mnemonic, reg(result, signed ? workingSize(value.type) : 4), x(4)));
}

/** Only the vector unit counts bits. v31 is scratch. */
export function countOnes(s: Selector, value: Value): void {
  const x = s.use(value.args[0]);
  const result = s.def(value);
  s.emit((out) => {
    out.emit("fmov", "d31", reg(x));
    out.emit("cnt", "v31.8b", "v31.8b");
    out.emit("addv", "b31", "v31.8b");
    out.emit("fmov", reg(result, 4), "s31");
  });
}

/** A subtraction's carry flag is the opposite of its borrow. */
export function withCarry(s: Selector, value: Value): void {
  const step = carryStep(s, value);
  if (step === null) return;
  const [a, b, c] = value.args;
  const [x, y, carryIn] = [s.use(a), s.use(b), isZero(c) ? null : s.use(c)];
  const [sum, carry] = [step.sum && s.def(step.sum), step.carry && s.def(step.carry)];
  const isSum = value.aux !== subtracts;
  const [first, later] = isSum ? ["adds", "adcs"] : ["subs", "sbcs"];
  s.emit((out) => {
    if (carryIn !== null && !takeCarry(out, step.incoming))
      out.emit("cmp", ...(isSum ? [reg(carryIn), "#1"] : ["xzr", reg(carryIn)]));
    out.emit(carryIn === null ? first : later, sum === null ? "xzr" : reg(sum), reg(x), reg(y));
    giveCarry(out, step, () => carry && out.emit("cset", reg(carry, 4), isSum ? "cs" : "cc"));
  });
}

function selectLastCarry(s: Selector, value: Value): boolean {
  const step = lastStep(s, value);
  if (step === null) return false;
  const [x, carry, result] = [s.use(step.word), s.use(step.carry), s.def(value)];
  const [alone, carrying] = value.op === Op.Sub ? ["sub", "sbc"] : ["add", "adc"];
  s.emit((out) => {
    if (takeCarry(out, step)) out.emit(carrying, reg(result), reg(x), "xzr");
    else out.emit(alone, reg(result), reg(x), reg(carry));
  });
  return true;
}
