// Loads, stores, small blocks and atomic operations.

import { barrier } from "../abi/runtime.ts";
import { Bank } from "../backend/machine.ts";
import { type Cover, cover } from "../backend/select/block-moves.ts";
import type { Place, Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy, type Ty } from "../middle/ssa/ops.ts";
import { addOffset, memory, reg, registerOrZero } from "./operands.ts";

export function load(s: Selector, value: Value, from: Place): void {
  const size = sizeOfTy(value.type);
  const source = memory(s, from, size, true);
  const result = s.def(value);
  s.emit((out) => source(out, "ld", reg(result, size)));
}

export function store(s: Selector, to: Place, value: Value, type: Ty): void {
  const size = sizeOfTy(type);
  const register = registerOrZero(s, value);
  const target = memory(s, to, size, true);
  s.emit((out) => target(out, "st", register(size)));
}

export function copy(s: Selector, to: Place, from: Place, { width, offsets }: Cover): void {
  const [target, source] = [memory(s, to, width, false), memory(s, from, width, false)];
  const registers = offsets.map(() => s.temporary(width === 16 ? Bank.Float : Bank.Int));
  s.emit((out) => {
    for (const [i, offset] of offsets.entries()) source(out, "ld", reg(registers[i], width), offset);
    for (const [i, offset] of offsets.entries()) target(out, "st", reg(registers[i], width), offset);
  });
}

export function zero(s: Selector, to: Place, size: number): void {
  const { width, offsets } = cover(size);
  const target = memory(s, to, width, false);
  s.emit((out) => {
    if (width === 16) out.emit("movi", "v31.2d", "#0");
    for (const offset of offsets) target(out, "st", width === 16 ? "q31" : width === 8 ? "xzr" : "wzr", offset);
  });
}

/** The table starts a page, so `adrp` gives all of its address. */
export function markCard(s: Selector, { base, offset }: Place): void {
  // Only a stack has a frame register as its base.
  if (typeof base === "string") return;
  const pointer = s.use(base);
  const table = s.symbol("fv_cards");
  s.emit((out) => {
    if (offset !== 0) addOffset(out, "x16", reg(pointer), offset);
    out.emit("lsr", "w16", offset === 0 ? reg(pointer, 4) : "w16", `#${barrier.cardShift}`);
    out.emit("adrp", "x17", table);
    out.emit("add", "x16", "x17", "x16");
    out.emit("ldrb", "w17", "[x16]");
    out.detour(
      (_, sense, label) => out.emit(sense ? "cbnz" : "cbz", "w17", label),
      (back) => {
        out.emit("adr", "x17", back);
        out.emit("b", "fv_dirty_card");
      },
    );
  });
}

export function nilCheck(s: Selector, pointer: Value): void {
  const register = s.use(pointer);
  s.emit((out) => out.emit("ldrb", "wzr", `[${reg(register)}]`));
}

const updates: Partial<Record<Op, string>> = { [Op.AtomicAdd]: "add", [Op.AtomicAnd]: "and", [Op.AtomicOr]: "orr" };

/** With exclusive pairs, which every arm64 processor has. */
export function atomic(s: Selector, value: Value): void {
  const { op, args } = value;
  const size = sizeOfTy((args[1] ?? value).type);
  const [pointer, x, replacement] = args.map((arg) => s.lateUse(arg));
  const result = op === Op.AtomicStore ? pointer : s.def(value);
  s.emit((out) => {
    const address = `[${reg(pointer)}]`;
    if (op === Op.AtomicLoad) return out.emit("ldar", reg(result, size), address);
    if (op === Op.AtomicStore) return out.emit("stlr", reg(x, size), address);
    const [retry, done] = [out.newLabel(), out.newLabel()];
    const old = reg(result, size);
    const updated =
      op === Op.AtomicSwap
        ? reg(x, size)
        : op === Op.AtomicCas
          ? reg(replacement, size)
          : op === Op.AtomicAdd
            ? old
            : size === 8
              ? "x16"
              : "w16";
    out.place(retry);
    out.emit("ldaxr", old, address);
    if (op === Op.AtomicCas) {
      out.emit("cmp", old, reg(x, size));
      out.emit("b.ne", done);
    } else if (op !== Op.AtomicSwap) out.emit(`${updates[op]}`, updated, old, reg(x, size));
    out.emit("stlxr", "w17", updated, address);
    out.emit("cbnz", "w17", retry);
    out.place(done);
    if (op === Op.AtomicCas) out.emit("cset", reg(result, 4), "eq");
  });
}
