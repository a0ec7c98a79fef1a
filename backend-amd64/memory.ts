// Loads, stores, small blocks and atomic operations.

import { barrier } from "../abi/runtime.ts";
import { Bank, Role, setOf } from "../backend/machine.ts";
import { type Cover, cover } from "../backend/select/block-moves.ts";
import type { Place, Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { isFloatOrVector, isVectorTy, Op, sizeOfTy, type Ty } from "../middle/ssa/ops.ts";
import { binaryMnemonics, extension } from "./integers.ts";
import { address, fitsImmediate, immediate, reg } from "./operands.ts";
import { floatMove, R, suffixes, workingSize } from "./registers.ts";

export function load(s: Selector, value: Value, from: Place): void {
  const { type } = value;
  const [mnemonic, size] = isFloatOrVector(type)
    ? [floatMove(type), sizeOfTy(type)]
    : extension(sizeOfTy(type), workingSize(type), false);
  const memory = address(s, from);
  const result = s.def(value);
  s.emit((out) => out.emit(mnemonic, memory(), reg(result, size)));
}

/** For `*p = *p + x` and the like: x. */
function updateOperand(s: Selector, to: Place, value: Value): Value | null {
  if (binaryMnemonics[value.op] === undefined || value.op === Op.Mul || !s.canAbsorb(value, value.op)) return null;
  for (const [old, operand] of value.op === Op.Sub || value.op === Op.AddPtr
    ? [value.args]
    : [value.args, value.args.toReversed()]) {
    if (!s.canAbsorb(old, Op.Load)) continue;
    const from = s.place(old.args[0], old.aux);
    if (from.base !== to.base || from.offset !== to.offset) continue;
    s.absorbLoad(old);
    return operand;
  }
  return null;
}

export function store(s: Selector, to: Place, value: Value, type: Ty): void {
  const size = sizeOfTy(type);
  const update = updateOperand(s, to, value);
  const stored = update ?? value;
  const bits = stored.op === Op.Const && !isVectorTy(type) ? BigInt.asIntN(8 * size, stored.bits) : null;
  const constant = bits !== null && fitsImmediate(bits) ? `$${bits}` : immediate(s, stored);
  const register = constant === null ? s.use(stored) : null;
  const memory = address(s, to);
  const plain = `${update === null ? "mov" : binaryMnemonics[value.op]}${suffixes[size]}`;
  const mnemonic = isFloatOrVector(type) && register !== null ? floatMove(type) : plain;
  s.emit((out) => out.emit(mnemonic, register === null ? `${constant}` : reg(register, size), memory()));
}

const moveOfWidth = (width: number) => (width === 16 ? "movups" : `mov${suffixes[width]}`);

export function copy(s: Selector, to: Place, from: Place, { width, offsets }: Cover): void {
  const [target, origin] = [address(s, to), address(s, from)];
  const registers = offsets.map(() => s.temporary(width === 16 ? Bank.Float : Bank.Int));
  s.emit((out) => {
    for (const [i, offset] of offsets.entries()) out.emit(moveOfWidth(width), origin(offset), reg(registers[i], width));
    for (const [i, offset] of offsets.entries()) out.emit(moveOfWidth(width), reg(registers[i], width), target(offset));
  });
}

export function zero(s: Selector, to: Place, size: number): void {
  const { width, offsets } = cover(size);
  const target = address(s, to);
  s.emit((out) => {
    if (width === 16) out.emit("xorps", "%xmm15", "%xmm15");
    for (const offset of offsets) out.emit(moveOfWidth(width), width === 16 ? "%xmm15" : "$0", target(offset));
  });
}

export function markCard(s: Selector, of: Place): void {
  const memory = address(s, of);
  const card = s.temporary();
  const table = s.symbol("fv_cards");
  const base = s.code.isRelocatable ? s.temporary() : null;
  s.emit((out) => {
    out.emit("leal", memory(), reg(card, 4));
    out.emit("shrl", `$${barrier.cardShift}`, reg(card, 4));
    if (base !== null) out.emit("leaq", `${table}(%rip)`, reg(base));
    const byte = base === null ? `${table}(${reg(card)})` : `(${reg(base)},${reg(card)})`;
    out.emit("cmpb", "$0", byte);
    out.detour(
      (_, sense, label) => out.emit(sense ? "jne" : "je", label),
      (back) => {
        out.emit("call", `fv_dirty_card_${reg(card).slice(1)}`);
        out.emit("jmp", back);
      },
    );
  });
}

export function nilCheck(s: Selector, pointer: Value): void {
  const register = s.use(pointer);
  s.emit((out) => out.emit("testb", "%al", `(${reg(register)})`));
}

export function atomic(s: Selector, value: Value): void {
  const { op, args } = value;
  if (op === Op.AtomicLoad) return load(s, value, s.place(args[0], 0));
  const size = sizeOfTy(args[1].type);
  const suffix = suffixes[size];
  const memory = address(s, s.place(args[0], 0), Role.LateUse);
  if (op === Op.AtomicCas) {
    s.use(args[1], R.AX);
    const replacement = s.use(args[2]);
    const result = s.def(value);
    s.emit((out) => {
      out.emit(`lock cmpxchg${suffix}`, reg(replacement, size), memory());
      out.emit("sete", reg(result, 1));
    }).destroys = [setOf(R.AX), 0];
    return;
  }
  const x = s.lateUse(args[1]);
  if (op === Op.AtomicAnd || op === Op.AtomicOr) {
    const [old, updated] = [s.def(value, R.AX), s.temporary()];
    s.emit((out) => {
      const retry = out.newLabel();
      out.emit(`mov${suffix}`, memory(), reg(old, size));
      out.place(retry);
      out.emit(`mov${suffix}`, reg(old, size), reg(updated, size));
      out.emit(`${op === Op.AtomicAnd ? "and" : "or"}${suffix}`, reg(x, size), reg(updated, size));
      out.emit(`lock cmpxchg${suffix}`, reg(updated, size), memory());
      out.emit("jne", retry);
    });
    return;
  }
  const result = op === Op.AtomicStore ? s.temporary() : s.def(value);
  s.emit((out) => {
    out.emit(`mov${suffix}`, reg(x, size), reg(result, size));
    out.emit(`${op === Op.AtomicAdd ? "lock xadd" : "xchg"}${suffix}`, reg(result, size), memory());
    if (op === Op.AtomicAdd) out.emit(`add${suffix}`, reg(x, size), reg(result, size));
  });
}
