// The code that the allocator and the frame add on amd64.

import { runtimeStructs } from "../abi/runtime.ts";
import type { Printer } from "../backend/emit/printer.ts";
import { withOffset } from "../backend/emit/spelling.ts";
import { firstFloat, firstSlot, type Location, type Move, type Recipe } from "../backend/machine.ts";
import type { Printing } from "../backend/target.ts";
import { sizeOfTy } from "../middle/ssa/ops.ts";
import { extension } from "./integers.ts";
import { fitsImmediate, frameRegisters, locationName, reg } from "./operands.ts";
import { floatSuffix, R, registerName } from "./registers.ts";

const isFloatRegister = (location: Location) => location >= firstFloat && location < firstSlot;

function move(out: Printer, { from, to, swaps }: Move): void {
  const [source, target] = [locationName(out, from, 8), locationName(out, to, 8)];
  if (from >= firstSlot && to >= firstSlot) {
    out.emit("pushq", source);
    out.emit("popq", target);
  } else {
    out.emit(swaps ? "xchgq" : isFloatRegister(from) && isFloatRegister(to) ? "movaps" : "movq", source, target);
  }
}

function remakeConstant(out: Printer, bits: bigint, to: Location): void {
  const target = locationName(out, to, 8);
  if (isFloatRegister(to) && bits === 0n) out.emit("xorps", target, target);
  else if (isFloatRegister(to)) out.emit("movsd", `${out.constant(bits)}(%rip)`, target);
  else if (bits === 0n) out.emit("xorl", registerName(to, 4), registerName(to, 4));
  else if (bits > 0n && bits <= 0xffff_ffffn) out.emit("movl", `$${bits}`, registerName(to, 4));
  else out.emit(fitsImmediate(bits) ? "movq" : "movabsq", `$${bits}`, target);
}

function remake(out: Printer, recipe: Recipe, to: Location): void {
  const target = locationName(out, to, 8);
  if (to >= firstSlot) {
    if (recipe.kind === "constant" && fitsImmediate(recipe.bits)) return out.emit("movq", `$${recipe.bits}`, target);
    // No register is free, so one is borrowed.
    out.emit("pushq", "%rax");
    remake(
      out,
      recipe.kind === "frame" && recipe.base === "sp" ? { ...recipe, offset: recipe.offset + 8 } : recipe,
      R.AX,
    );
    out.emit("movq", "%rax", target);
    return out.emit("popq", "%rax");
  }
  switch (recipe.kind) {
    case "constant":
      return remakeConstant(out, recipe.bits, to);
    case "symbol": {
      const symbol = withOffset(recipe.symbol, recipe.offset);
      if (out.code.isRelocatable) return out.emit("leaq", `${symbol}(%rip)`, target);
      return out.emit("movl", `$(${symbol})`, registerName(to, 4));
    }
    case "frame":
      return out.emit("leaq", `${recipe.offset}(${frameRegisters[recipe.base]})`, target);
    case "goroutine":
      return out.emit("movq", "%r14", target);
    case "parameter": {
      const own = sizeOfTy(recipe.type);
      const [mnemonic, size] = isFloatRegister(to)
        ? [`mov${floatSuffix(recipe.type)}`, 8]
        : extension(own, Math.max(own, 4), false);
      return out.emit(mnemonic, `${recipe.offset}(%rbp)`, registerName(to, size));
    }
  }
}

const unsavedSize = ({ frame }: Printer) => frame.size - 8 * frame.saved.length;

export const printing: Printing = {
  // As with gc. With less, the speed of a hot function changes by several percent with the size of those before it.
  functionAlignment: 5,
  loopAlignment: 4,
  shortFunction: Number.POSITIVE_INFINITY,
  move,
  moveVector: (out, { from, to }) =>
    out.emit(
      Math.max(from, to) < firstSlot ? "movaps" : "movups",
      locationName(out, from, 8),
      locationName(out, to, 8),
    ),
  remake,
  addConstant: (out, register, value) => out.emit("addq", `$${value}`, registerName(register, 8)),
  jump: (out, label) => out.emit("jmp", label),
  call: (out, symbol) => out.emit("call", symbol),
  callRegister: (out, code) => out.emit("call", `*${reg(code)}`),
  callClosure: (out) => out.emit("call", "*(%rdx)"),
  trap: (out) => out.emit("int3"),
  checkStack(out, retry) {
    const { isLarge, size } = out.frame;
    if (isLarge) {
      out.emit("pushq", "%rax");
      out.emit("leaq", `${-size}(%rsp)`, "%rax");
    }
    out.emit("cmpq", `${runtimeStructs.g.stackLimit}(%r14)`, isLarge ? "%rax" : "%rsp");
    if (isLarge) out.emit("popq", "%rax");
    out.emit(
      "jbe",
      out.outOfLine(() => out.growStack(retry)),
    );
  },
  linkFrame(out) {
    out.emit("pushq", "%rbp");
    out.emit("movq", "%rsp", "%rbp");
  },
  frameRules: ["\t.cfi_def_cfa %rsp,8\n\t.cfi_restore %rbp\n", "\t.cfi_def_cfa %rbp,16\n\t.cfi_offset %rbp,-16\n"],
  extendFrame(out) {
    for (const register of out.frame.saved) out.emit("pushq", registerName(register, 8));
    if (unsavedSize(out) > 0) out.emit("subq", `$${unsavedSize(out)}`, "%rsp");
  },
  resetStack: (out) => out.emit("leaq", `${-out.frame.size}(%rbp)`, "%rsp"),
  removeFrame(out) {
    if (unsavedSize(out) > 0) out.emit("addq", `$${unsavedSize(out)}`, "%rsp");
    for (const register of out.frame.saved.toReversed()) out.emit("popq", registerName(register, 8));
    out.emit("popq", "%rbp");
  },
};
