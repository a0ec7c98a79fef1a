// The code that the allocator and the frame add on amd64.

import { runtimeStructs } from "../abi/runtime.ts";
import type { Printer } from "../backend/emit/printer.ts";
import { withOffset } from "../backend/emit/spelling.ts";
import { firstFloat, firstSlot, type Location, type Move, type Recipe } from "../backend/machine.ts";
import type { Printing, WideVectorPrinting } from "../backend/target.ts";
import { isVectorTy, sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import { extension } from "./integers.ts";
import { fitsImmediate, frameRegisters, locationName, reg } from "./operands.ts";
import { floatMove, R, registerName } from "./registers.ts";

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

function remakeConstant(out: Printer, type: Ty, bits: bigint, to: Location): void {
  const target = locationName(out, to, 8);
  const size = sizeOfTy(type);
  if (isFloatRegister(to) && bits === 0n)
    out.emit(type > Ty.Vec128 ? "vxorps" : "xorps", ...Array(type > Ty.Vec128 ? 3 : 2).fill(target));
  else if (isVectorTy(type)) out.emit(floatMove(type), `${out.constant(bits, size)}(%rip)`, registerName(to, size));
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
      return remakeConstant(out, recipe.type, recipe.bits, to);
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
        ? [floatMove(recipe.type), own]
        : extension(own, Math.max(own, 4), false);
      return out.emit(mnemonic, `${recipe.offset}(%rbp)`, registerName(to, size));
    }
  }
}

const unsavedSize = ({ frame }: Printer) => frame.size - 8 * frame.saved.length;

export const printing: Printing = {
  // As with gc. With less, the speed of a hot loop changes by several percent with the size of those before it.
  functionAlignment: 5,
  loopAlignment: 4,
  shortFunction: Number.POSITIVE_INFINITY,
  move,
  moveVector: (out, { from, to }, size) =>
    out.emit(
      (size > 16 ? "v" : "") + (Math.max(from, to) < firstSlot ? "movaps" : "movups"),
      locationName(out, from, size),
      locationName(out, to, size),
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

export const wideVectors: WideVectorPrinting = {
  clearUpperParts(out, isSure) {
    if (isSure) return out.emit("vzeroupper");
    const done = out.newLabel();
    out.emit("cmpl", "$0", "runtime.wideStateSize(%rip)");
    out.emit("je", done);
    out.emit("vzeroupper");
    out.place(done);
  },
  respell(mnemonic, operands) {
    if (mnemonic[0] === "v" || !operands.some((operand) => operand.startsWith("%xmm"))) return [mnemonic, operands];
    // The others keep part of their result, which the newer form takes as an operand.
    return [`v${mnemonic}`, /^(mov|ucomi|cvtt)/.test(mnemonic) ? operands : [...operands, ...operands.slice(-1)]];
  },
};
