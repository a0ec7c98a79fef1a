// The code that the allocator and the frame add on arm64.

import { runtimeStructs } from "../abi/runtime.ts";
import type { Printer } from "../backend/emit/printer.ts";
import { withOffset } from "../backend/emit/spelling.ts";
import { firstFloat, firstSlot, type Location, type Move, type Recipe } from "../backend/machine.ts";
import type { Branch, Printing } from "../backend/target.ts";
import { sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import {
  access,
  accessSlot,
  addOffset,
  frameRegisters,
  isFloatRegister,
  moveConstant,
  reg,
  symbolAddress,
} from "./operands.ts";
import { linkRegister, registerName } from "./registers.ts";

function move(out: Printer, { from, to }: Move): void {
  if (from >= firstSlot) accessSlot(out, "ld", to >= firstSlot ? linkRegister : to, from);
  if (to >= firstSlot) accessSlot(out, "st", from >= firstSlot ? linkRegister : from, to);
  if (from < firstSlot && to < firstSlot)
    out.emit(isFloatRegister(to) ? "fmov" : "mov", registerName(to, 8), registerName(from, 8));
}

function moveVector(out: Printer, { from, to }: Move): void {
  if (from >= firstSlot) accessSlot(out, "ld", to, from, 16);
  else if (to >= firstSlot) accessSlot(out, "st", from, to, 16);
  else out.emit("mov", `v${to - firstFloat}.16b`, `v${from - firstFloat}.16b`);
}

function remake(out: Printer, recipe: Recipe, to: Location): void {
  if (to >= firstSlot) {
    remake(out, recipe, linkRegister);
    return accessSlot(out, "st", linkRegister, to);
  }
  const target = registerName(to, 8);
  switch (recipe.kind) {
    case "constant":
      if (!isFloatRegister(to)) return moveConstant(out, target, recipe.bits);
      if (recipe.type === Ty.Vec128 && recipe.bits !== 0n) {
        symbolAddress(out, "x16", out.constant(recipe.bits, 16));
        return access(out, "ld", registerName(to, 16), 16, "x16", 0);
      }
      if (recipe.bits !== 0n) moveConstant(out, "x16", recipe.bits);
      return out.emit("fmov", target, recipe.bits === 0n ? "xzr" : "x16");
    case "symbol":
      return symbolAddress(out, target, withOffset(recipe.symbol, recipe.offset));
    case "frame":
      return addOffset(out, target, frameRegisters[recipe.base], recipe.offset);
    case "goroutine":
      return out.emit("mov", target, "x28");
    case "parameter": {
      const size = sizeOfTy(recipe.type);
      return access(out, "ld", registerName(to, size), size, "x29", recipe.offset);
    }
  }
}

/** They lie just below the frame pointer, the first highest. */
function transferSaved(out: Printer, kind: "ld" | "st"): void {
  const names = out.frame.saved.map((register) => registerName(register, 8));
  for (let i = 0; i < names.length; i += 2) {
    if (i + 1 < names.length) out.emit(`${kind}p`, names[i + 1], names[i], `[x29, #${-8 * (i + 2)}]`);
    else access(out, kind, names[i], 8, "x29", -8 * (i + 1));
  }
}

export const printing: Printing = {
  functionAlignment: 4,
  loopAlignment: 3,
  // A conditional branch reaches 1 MiB, and no line is more than 4 bytes.
  shortFunction: 2 ** 18 - 1,
  move,
  moveVector,
  remake,
  addConstant: (out, register, value) => addOffset(out, registerName(register, 8), registerName(register, 8), value),
  jump: (out, label) => out.emit("b", label),
  call: (out, symbol) => out.emit("bl", symbol),
  callRegister: (out, code) => out.emit("blr", reg(code)),
  callClosure(out) {
    out.emit("ldr", "x16", "[x26]");
    out.emit("blr", "x16");
  },
  trap: (out) => out.emit("brk", "#0"),
  checkStack(out, retry) {
    const { isLarge, size } = out.frame;
    if (isLarge) addOffset(out, "x17", "sp", -size);
    out.emit("ldr", "x16", `[x28, #${runtimeStructs.g.stackLimit}]`);
    const overflows: Branch = (_, sense, label) => {
      out.emit("cmp", isLarge ? "x17" : "sp", "x16");
      out.emit(sense ? "b.ls" : "b.hi", label);
    };
    const grow = out.outOfLine(() => {
      out.emit("mov", "x17", "x30");
      out.growStack(retry);
    });
    out.branchTo(overflows, true, grow);
  },
  linkFrame(out) {
    out.emit("stp", "x29", "x30", "[sp, #-16]!");
    out.emit("mov", "x29", "sp");
  },
  frameRules: [
    "\t.cfi_def_cfa sp,0\n\t.cfi_restore x29\n\t.cfi_restore x30\n",
    "\t.cfi_def_cfa x29,16\n\t.cfi_offset x29,-16\n\t.cfi_offset x30,-8\n",
  ],
  extendFrame(out) {
    if (out.frame.size > 0) addOffset(out, "sp", "sp", -out.frame.size);
    transferSaved(out, "st");
  },
  resetStack: (out) => addOffset(out, "sp", "x29", -out.frame.size),
  removeFrame(out) {
    transferSaved(out, "ld");
    if (out.frame.size > 0) out.emit("mov", "sp", "x29");
    out.emit("ldp", "x29", "x30", "[sp]", "#16");
  },
};
