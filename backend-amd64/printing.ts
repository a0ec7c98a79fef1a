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
    out.line(`pushq ${source}`);
    out.line(`popq ${target}`);
  } else {
    out.line(
      `${swaps ? "xchgq" : isFloatRegister(from) && isFloatRegister(to) ? "movaps" : "movq"} ${source},${target}`,
    );
  }
}

function remakeConstant(out: Printer, bits: bigint, to: Location): void {
  const target = locationName(out, to, 8);
  if (isFloatRegister(to))
    out.line(bits === 0n ? `xorps ${target},${target}` : `movsd ${out.constant(bits)}(%rip),${target}`);
  else if (bits === 0n) out.line(`xorl ${registerName(to, 4)},${registerName(to, 4)}`);
  else if (bits > 0n && bits <= 0xffff_ffffn) out.line(`movl $${bits},${registerName(to, 4)}`);
  else out.line(`${fitsImmediate(bits) ? "movq" : "movabsq"} $${bits},${target}`);
}

function remake(out: Printer, recipe: Recipe, to: Location): void {
  const target = locationName(out, to, 8);
  if (to >= firstSlot) {
    if (recipe.kind === "constant" && fitsImmediate(recipe.bits)) return out.line(`movq $${recipe.bits},${target}`);
    // No register is free, so one is borrowed.
    out.line("pushq %rax");
    remake(
      out,
      recipe.kind === "frame" && recipe.base === "sp" ? { ...recipe, offset: recipe.offset + 8 } : recipe,
      R.AX,
    );
    out.line(`movq %rax,${target}`);
    return out.line("popq %rax");
  }
  switch (recipe.kind) {
    case "constant":
      return remakeConstant(out, recipe.bits, to);
    case "symbol": {
      const symbol = withOffset(recipe.symbol, recipe.offset);
      return out.line(
        out.code.isRelocatable ? `leaq ${symbol}(%rip),${target}` : `movl $(${symbol}),${registerName(to, 4)}`,
      );
    }
    case "frame":
      return out.line(`leaq ${recipe.offset}(${frameRegisters[recipe.base]}),${target}`);
    case "goroutine":
      return out.line(`movq %r14,${target}`);
    case "parameter": {
      const own = sizeOfTy(recipe.type);
      const [mnemonic, size] = isFloatRegister(to)
        ? [`mov${floatSuffix(recipe.type)}`, 8]
        : extension(own, Math.max(own, 4), false);
      return out.line(`${mnemonic} ${recipe.offset}(%rbp),${registerName(to, size)}`);
    }
  }
}

const unsavedSize = ({ frame }: Printer) => frame.size - 8 * frame.saved.length;

export const printing: Printing = {
  // As with gc. With less, the speed of a hot function changes by several percent with the size of those before it.
  functionAlignment: ".p2align 5",
  loopAlignment: ".p2align 4",
  shortFunction: Number.POSITIVE_INFINITY,
  move,
  moveVector: (out, { from, to }) =>
    out.line(
      `${Math.max(from, to) < firstSlot ? "movaps" : "movups"} ${locationName(out, from, 8)},${locationName(out, to, 8)}`,
    ),
  remake,
  addConstant: (out, register, value) => out.line(`addq $${value},${registerName(register, 8)}`),
  jump: (out, label) => out.line(`jmp ${label}`),
  call: (out, symbol) => out.line(`call ${symbol}`),
  callRegister: (out, code) => out.line(`call *${reg(code)}`),
  callClosure: (out) => out.line("call *(%rdx)"),
  trap: (out) => out.line("int3"),
  checkStack(out, retry) {
    const { isLarge, size } = out.frame;
    if (isLarge) {
      out.line("pushq %rax");
      out.line(`leaq ${-size}(%rsp),%rax`);
    }
    out.line(`cmpq ${runtimeStructs.g.stackLimit}(%r14),${isLarge ? "%rax" : "%rsp"}`);
    if (isLarge) out.line("popq %rax");
    out.line(`jbe ${out.outOfLine(() => out.growStack(retry))}`);
  },
  linkFrame(out) {
    out.line("pushq %rbp");
    out.line("movq %rsp,%rbp");
  },
  frameRules: ["\t.cfi_def_cfa %rsp,8\n\t.cfi_restore %rbp\n", "\t.cfi_def_cfa %rbp,16\n\t.cfi_offset %rbp,-16\n"],
  extendFrame(out) {
    for (const register of out.frame.saved) out.line(`pushq ${registerName(register, 8)}`);
    if (unsavedSize(out) > 0) out.line(`subq $${unsavedSize(out)},%rsp`);
  },
  resetStack: (out) => out.line(`leaq ${-out.frame.size}(%rbp),%rsp`),
  removeFrame(out) {
    if (unsavedSize(out) > 0) out.line(`addq $${unsavedSize(out)},%rsp`);
    for (const register of out.frame.saved.toReversed()) out.line(`popq ${registerName(register, 8)}`);
    out.line("popq %rbp");
  },
};
