// Floating-point arithmetic and conversions, in SSE2.

import type { Printer } from "../backend/emit/printer.ts";
import { Bank, type Operand, Role } from "../backend/machine.ts";
import type { Selector } from "../backend/select/selector.ts";
import { floatToBits, widthOf } from "../middle/ssa/bits.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy } from "../middle/ssa/ops.ts";
import { reg, type Source, source } from "./operands.ts";
import { floatSuffix } from "./registers.ts";

function copy(out: Printer, from: Operand, to: Operand): void {
  if (from.location !== to.location) out.emit("movaps", reg(from), reg(to));
}

export function floatBinary(s: Selector, value: Value, mnemonic: string): void {
  const commutes = value.op === Op.FAdd || value.op === Op.FMul;
  let [a, b] = value.args;
  if (commutes && (a.op === Op.Const || (b.op !== Op.Const && s.canAbsorb(a, Op.Load)))) [a, b] = [b, a];
  const x = s.use(a);
  const y: Source =
    b.op === Op.Const
      ? { operand: null, text: (out) => `${out.constant(b.bits)}(%rip)` }
      : source(s, b, commutes ? Role.Use : Role.LateUse, true, Role.Use);
  const result = s.def(value);
  s.emit((out) => {
    const holdsSecond = y.operand?.location === result.location;
    if (!holdsSecond) copy(out, x, result);
    out.emit(`${mnemonic}${floatSuffix(value.type)}`, holdsSecond ? reg(x) : y.text(out, 8), reg(result));
  }).overwrites = true;
}

/** The instruction gives its second operand for a NaN or two zeros. Both orders together have the bits of either. */
export function floatMinimum(s: Selector, value: Value): void {
  const [x, y] = [s.use(value.args[0]), s.lateUse(value.args[1])];
  const other = s.temporary(Bank.Float);
  const result = s.def(value);
  const mnemonic = `min${floatSuffix(value.type)}`;
  s.emit((out) => {
    copy(out, y, other);
    out.emit(mnemonic, reg(x), reg(other));
    copy(out, x, result);
    out.emit(mnemonic, reg(y), reg(result));
    out.emit("orps", reg(other), reg(result));
  }).overwrites = true;
}

export function changeSign(s: Selector, value: Value): void {
  const sign = 1n << BigInt(widthOf(value.type) - 1);
  const x = s.use(value.args[0]);
  const mask = s.readConstant(value.type, value.op === Op.FNeg ? sign : sign - 1n, Role.LateUse);
  const result = s.def(value);
  s.emit((out) => {
    copy(out, x, result);
    out.emit(value.op === Op.FNeg ? "xorps" : "andps", reg(mask), reg(result));
  }).overwrites = true;
}

/** These write only the low part of their result, so working in place spares a false dependency. */
export function floatUnary(s: Selector, value: Value, mnemonic: string, ...immediates: string[]): void {
  const x = s.use(value.args[0]);
  const result = s.def(value);
  s.emit((out) => {
    copy(out, x, result);
    out.emit(mnemonic, ...immediates, reg(result), reg(result));
  }).overwrites = true;
}

export function integerToFloat(s: Selector, value: Value): void {
  const suffix = floatSuffix(value.type);
  const x = s.use(value.args[0]);
  const halved = value.op === Op.UintToFloat ? s.temporary() : null;
  const result = s.def(value);
  s.emit((out) => {
    const done = out.newLabel();
    out.emit("xorps", reg(result), reg(result));
    if (halved !== null) {
      // Halves the number, keeping its lowest bit so that it rounds the same way, and doubles the result.
      const large = out.outOfLine(() => {
        out.emit("movl", reg(x, 4), reg(halved, 4));
        out.emit("andl", "$1", reg(halved, 4));
        out.emit("addl", reg(halved, 4), reg(halved, 4));
        out.emit("orq", reg(x), reg(halved));
        out.emit("shrq", "$1", reg(halved));
        out.emit(`cvtsi2${suffix}q`, reg(halved), reg(result));
        out.emit(`add${suffix}`, reg(result), reg(result));
        out.emit("jmp", done);
      });
      out.emit("testq", reg(x), reg(x));
      out.emit("js", large);
    }
    out.emit(`cvtsi2${suffix}q`, reg(x), reg(result));
    out.place(done);
  });
}

export function floatToInteger(s: Selector, value: Value): void {
  const { type } = value.args[0];
  const suffix = floatSuffix(type);
  const x = s.use(value.args[0]);
  const reduced = value.op === Op.FloatToUint ? s.temporary(Bank.Float) : null;
  const result = s.def(value);
  s.emit((out) => {
    const done = out.newLabel();
    if (reduced !== null) {
      const half = `${out.constant(floatToBits(type, 2 ** 63))}(%rip)`;
      const large = out.outOfLine(() => {
        copy(out, x, reduced);
        out.emit(`sub${suffix}`, half, reg(reduced));
        out.emit(`cvtt${suffix}2si`, reg(reduced), reg(result));
        out.emit("btsq", "$63", reg(result));
        out.emit("jmp", done);
      });
      out.emit(`ucomi${suffix}`, half, reg(x));
      out.emit("jae", large);
    }
    out.emit(`cvtt${suffix}2si`, reg(x), reg(result, sizeOfTy(value.type)));
    out.place(done);
  });
}

export function bitcast(s: Selector, value: Value): void {
  const size = sizeOfTy(value.type);
  const x = s.use(value.args[0]);
  const result = s.def(value);
  s.emit((out) => out.emit(size === 4 ? "movd" : "movq", reg(x, size), reg(result, size)));
}

export function fusedMultiplyAdd(s: Selector, value: Value): void {
  const [x, y, addend] = [s.lateUse(value.args[0]), s.lateUse(value.args[1]), s.use(value.args[2])];
  const result = s.def(value);
  s.emit((out) => {
    copy(out, addend, result);
    out.emit("vfmadd231sd", reg(y), reg(x), reg(result));
  }).overwrites = true;
}
