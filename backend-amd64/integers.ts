// Integer arithmetic. Most instructions overwrite their first operand, so the result starts as a copy of it.

import type { Printer } from "../backend/emit/printer.ts";
import { type Operand, Role, setOf } from "../backend/machine.ts";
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
import { smallConstant } from "../backend/select/usage.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy, subtracts, Ty } from "../middle/ssa/ops.ts";
import { address, immediate, inRegister, locationName, reg, registerOrSlot, source } from "./operands.ts";
import { R, registerName, suffixes, workingSize } from "./registers.ts";

export const binaryMnemonics: Partial<Record<Op, string>> = {
  [Op.Add]: "add",
  [Op.AddPtr]: "add",
  [Op.Sub]: "sub",
  [Op.Mul]: "imul",
  [Op.And]: "and",
  [Op.Or]: "or",
  [Op.Xor]: "xor",
};

function copy(out: Printer, from: Operand, to: Operand, size: number): void {
  if (from.location !== to.location)
    out.emit(`mov${suffixes[size]}`, locationName(out, from.location, size), reg(to, size));
}

/** The mnemonic that widens `from` bytes, and the size to name its destination by. */
export function extension(from: number, to: number, signed: boolean): [mnemonic: string, size: number] {
  if (from >= to) return [`mov${suffixes[to]}`, to];
  if (signed) return [`movs${suffixes[from]}${suffixes[to]}`, to];
  return [from === 4 ? "movl" : `movz${suffixes[from]}l`, 4];
}

export function extend(s: Selector, value: Value): void {
  const from = sizeOfTy(value.args[0].type);
  const [mnemonic, size] = extension(from, workingSize(value.type), value.op === Op.SignExtend);
  const [arg] = value.args;
  const x = arg.op === Op.Const ? registerOrSlot(s, arg, Role.Use) : source(s, arg, Role.Use, true, Role.Use);
  const result = s.def(value);
  s.emit((out) => out.emit(mnemonic, x.text(out, from), reg(result, size)));
}

function loadEffectiveAddress(s: Selector, value: Value, text: () => string): void {
  const size = workingSize(value.type);
  const result = s.def(value);
  s.emit((out) => out.emit(`lea${suffixes[size]}`, text(), reg(result, size)));
}

/** Selects a sum or product that one `lea` or three-operand `imul` computes, if it is one. */
function selectThreeOperand(s: Selector, value: Value, a: Value, b: Value): boolean {
  if (value.op === Op.AddPtr && (a.op === Op.Slot || a.op === Op.Addr || scaled(s, b, 3).shift > 0)) {
    if (smallConstant(b) !== null) return false;
    loadEffectiveAddress(s, value, address(s, { base: value, offset: 0 }));
    return true;
  }
  if (value.op === Op.Add) {
    for (const [base, other] of [
      [a, b],
      [b, a],
    ]) {
      const { index, shift } = scaled(s, other, 3);
      if (shift === 0 || s.usage.count(other) > 1) continue;
      const offset = smallConstant(base);
      const [x, y] = [offset === null ? s.use(base) : null, s.use(index)];
      loadEffectiveAddress(s, value, () => `${offset ?? ""}(${x === null ? "" : reg(x)},${reg(y)},${1 << shift})`);
      return true;
    }
  }
  const factor = value.op === Op.Mul && b.op === Op.Const ? immediate(s, b) : null;
  if (factor === null) return false;
  const x = s.use(a);
  if (b.bits === 3n || b.bits === 5n || b.bits === 9n) {
    loadEffectiveAddress(s, value, () => `(${reg(x)},${reg(x)},${b.bits - 1n})`);
    return true;
  }
  const size = workingSize(value.type);
  const result = s.def(value);
  s.emit((out) => out.emit(`imul${suffixes[size]}`, factor, reg(x, size), reg(result, size)));
  return true;
}

export function binary(s: Selector, value: Value): void {
  const commutes = value.op !== Op.Sub;
  let [a, b] = commutes && value.op !== Op.AddPtr ? constantLast(value) : value.args;
  if (selectLastCarry(s, value) || selectThreeOperand(s, value, a, b)) return;
  const size = workingSize(value.type);
  const absorbs = sizeOfTy(value.type) >= 4;
  if (commutes && absorbs && b.op !== Op.Const && s.canAbsorb(a, Op.Load)) [a, b] = [b, a];
  const x = s.use(a);
  const y = source(s, b, commutes ? Role.Use : Role.LateUse, absorbs);
  const result = s.def(value);
  const mnemonic = binaryMnemonics[value.op];
  const offset = smallConstant(b);
  s.emit((out) => {
    const target = reg(result, size);
    if (y.operand?.location === result.location) return out.emit(`${mnemonic}${suffixes[size]}`, reg(x, size), target);
    if (mnemonic === "add" && x.location !== result.location) {
      if (offset !== null) return out.emit(`lea${suffixes[size]}`, `${offset}(${reg(x)})`, target);
      if (inRegister(y)) return out.emit(`lea${suffixes[size]}`, `(${reg(x)},${y.text(out, 8)})`, target);
    }
    copy(out, x, result, size);
    out.emit(`${mnemonic}${suffixes[size]}`, y.text(out, size), target);
  }).overwrites = true;
}

export function unary(s: Selector, value: Value, mnemonic: string): void {
  const size = workingSize(value.type);
  const x = s.use(value.args[0]).orSlot();
  const result = s.def(value);
  s.emit((out) => {
    copy(out, x, result, size);
    out.emit(`${mnemonic}${suffixes[size]}`, reg(result, size));
  }).overwrites = true;
}

export function shift(s: Selector, value: Value, mnemonic: string): void {
  const size = workingSize(value.type);
  const own = sizeOfTy(value.type);
  const count = constantCount(value);
  if (count === null) s.read(variableCount(value), Role.LateUse, R.CX);
  const x = s.use(value.args[0]);
  const result = s.def(value);
  s.emit((out) => {
    if (own < size && (value.op === Op.ShrS || (value.op === Op.ShrU && !hasClearUpperBits(value.args[0])))) {
      out.emit(extension(own, size, value.op === Op.ShrS)[0], reg(x, own), reg(result, size));
    } else copy(out, x, result, size);
    out.emit(`${mnemonic}${suffixes[size]}`, count === null ? "%cl" : `$${count}`, reg(result, size));
  }).overwrites = true;
}

/** Whether both halves of one 128-bit product are needed, as after `bits.Mul64`. One `mulq` gives them both. */
function areHalves(s: Selector, high: Value, low: Value): boolean {
  if (high.op !== Op.MulHighU || low.op !== Op.Mul) return false;
  return high.args[0] === low.args[0] && high.args[1] === low.args[1] && s.isNeeded(high) && s.isNeeded(low);
}

export function multiply(s: Selector, value: Value): void {
  const previous = s.neighbour(-1);
  if (previous === undefined || !areHalves(s, previous, value)) binary(s, value);
}

export function multiplyHigh(s: Selector, value: Value): void {
  const [a, b] = constantLast(value);
  const next = s.neighbour(1);
  s.use(b, R.AX);
  const x = s.use(a).orSlot();
  s.def(value, R.DX);
  if (next !== undefined && areHalves(s, value, next)) s.def(next, R.AX);
  s.emit((out) => out.emit(value.op === Op.MulHighS ? "imulq" : "mulq", locationName(out, x.location, 8))).destroys = [
    setOf(R.AX, R.DX),
    0,
  ];
}

export function divide(s: Selector, value: Value): void {
  const signed = value.op === Op.DivS || value.op === Op.ModS;
  const own = sizeOfTy(value.type);
  const size = workingSize(value.type);
  s.use(value.args[0], R.AX);
  const given = s.lateUse(value.args[1]);
  const divisor = own < size ? s.temporary() : given;
  s.def(value, value.op === Op.DivS || value.op === Op.DivU ? R.AX : R.DX);
  s.emit((out) => {
    if (own < size) {
      const [widen] = extension(own, size, signed);
      out.emit(widen, reg(given, own), reg(divisor, size));
      out.emit(widen, own === 1 ? "%al" : "%ax", "%eax");
    }
    const done = out.newLabel();
    if (signed && own === size) {
      // The least integer over -1 would trap.
      const byMinusOne = out.outOfLine(() => {
        out.emit(`neg${suffixes[size]}`, registerName(R.AX, size));
        out.emit("xorl", "%edx", "%edx");
        out.emit("jmp", done);
      });
      out.emit(`cmp${suffixes[size]}`, "$-1", reg(divisor, size));
      out.emit("je", byMinusOne);
    }
    if (signed) out.emit(size === 8 ? "cqto" : "cltd");
    else out.emit("xorl", "%edx", "%edx");
    out.emit(`${signed ? "idiv" : "div"}${suffixes[size]}`, reg(divisor, size));
    out.place(done);
  }).destroys = [setOf(R.AX, R.DX), 0];
}

/** `bsr` and `bsf` leave their result undefined for zero. `tzcnt` is quicker on AMD's, and old processors run it as `bsf`. */
export function countZeros(s: Selector, value: Value): void {
  const leading = value.op === Op.LeadingZeros;
  const x = s.use(value.args[0]);
  const forZero = value.aux === 1 ? null : s.readConstant(Ty.I64, leading ? 127n : 64n, Role.LateUse);
  const result = s.def(value);
  s.emit((out) => {
    out.emit(leading ? "bsrq" : forZero === null ? "tzcntq" : "bsfq", reg(x), reg(result));
    if (forZero !== null) out.emit("cmove", reg(forZero), reg(result));
    if (leading) out.emit("xorl", "$63", reg(result, 4));
  }).overwrites = true;
}

/** In place, since some processors wait for the old value of the result. */
export function countOnes(s: Selector, value: Value): void {
  const x = s.use(value.args[0]).orSlot();
  const result = s.def(value);
  s.emit((out) => {
    copy(out, x, result, 8);
    out.emit("popcntq", reg(result), reg(result));
  }).overwrites = true;
}

export function withCarry(s: Selector, value: Value): void {
  const step = carryStep(s, value);
  if (step === null) return;
  const [a, b, c] = value.args;
  const commutes = value.aux !== subtracts;
  const [x, y] = [s.use(a).orSlot(), source(s, b, commutes && step.sum !== null ? Role.Use : Role.LateUse, false)];
  const carryIn = isZero(c) ? null : s.use(c);
  const sum = step.sum === null ? s.temporary() : s.def(step.sum);
  const carry = step.carry && s.def(step.carry);
  const [plain, carrying] = commutes ? ["add", "adc"] : ["sub", "sbb"];
  s.emit((out) => {
    if (carryIn !== null && !takeCarry(out, step.incoming)) out.emit("btl", "$0", reg(carryIn, 4));
    const holdsY = y.operand?.location === sum.location;
    if (!holdsY) copy(out, x, sum, 8);
    out.emit(
      `${carryIn === null ? plain : carrying}q`,
      holdsY ? locationName(out, x.location, 8) : y.text(out, 8),
      reg(sum),
    );
    giveCarry(out, step, () => {
      if (carry === null) return;
      out.emit("setc", reg(carry, 1));
      out.emit("movzbl", reg(carry, 1), reg(carry, 4));
    });
  }).overwrites = true;
}

function selectLastCarry(s: Selector, value: Value): boolean {
  const step = lastStep(s, value);
  if (step === null) return false;
  const [x, carry, result] = [s.use(step.word).orSlot(), s.lateUse(step.carry), s.def(value)];
  const [plain, carrying] = value.op === Op.Sub ? ["subq", "sbbq"] : ["addq", "adcq"];
  s.emit((out) => {
    const isInFlags = takeCarry(out, step);
    copy(out, x, result, 8);
    if (isInFlags) out.emit(carrying, "$0", reg(result));
    else out.emit(plain, reg(carry), reg(result));
  }).overwrites = true;
  return true;
}

export function divideWide(s: Selector, value: Value): void {
  s.use(value.args[0], R.DX);
  s.use(value.args[1], R.AX);
  const divisor = s.lateUse(value.args[2]);
  s.def(value, R.AX);
  s.emit((out) => out.emit("divq", reg(divisor))).destroys = [setOf(R.AX, R.DX), 0];
}
