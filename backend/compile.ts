// Takes one function from SSA to assembly.

import type { Func, Position } from "../middle/ssa/ir.ts";
import { annotate } from "./emit/dwarf.ts";
import { describeFunction } from "./emit/dwarf-variables.ts";
import { printTables } from "./emit/pc-table.ts";
import { Printer } from "./emit/printer.ts";
import { asmSymbol } from "./emit/spelling.ts";
import { Frame } from "./frame/frame.ts";
import { mapFrame } from "./frame/maps.ts";
import { wrapFrame } from "./frame/regions.ts";
import { allocateRegisters } from "./regalloc/allocate.ts";
import { checkAllocation } from "./regalloc/checker.ts";
import { selectInstructions } from "./select/cover.ts";
import type { Target } from "./target.ts";

export interface CompileOptions {
  /** Makes the function's local labels unique in its file. */
  readonly label: string;
  /** Whether to check the register allocation. */
  readonly check: boolean;
  /** Whether the code may be loaded at any address. */
  readonly isRelocatable?: boolean;
}

export interface CompiledFunc {
  readonly name: string;
  readonly assembly: string;
  /** The labels and instructions alone, with the position of each. */
  readonly lines: readonly string[];
  readonly positions: readonly Position[];
  readonly frameSize: number;
  readonly references: readonly string[];
  readonly methodKeys: readonly string[];
}

export function compileFunc(fn: Func, target: Target, options: CompileOptions): CompiledFunc {
  const { code, locals, references, methodKeys } = selectInstructions(fn, target, options.isRelocatable);
  allocateRegisters(code, target.registers);
  if (options.check) checkAllocation(fn.name, code, target.registers);
  wrapFrame(code, target.registers);
  const frame = new Frame(fn, code);
  const prefix = `.L${options.label}`;
  const print = (isLong: boolean) => {
    const printer = new Printer(fn, code, frame, target.printing, prefix, isLong);
    printer.printFunction();
    return printer;
  };
  // Only printing tells the length: one instruction may come with any number of moves and constants.
  const short = print(false);
  const out = short.lines.length > target.printing.shortFunction ? print(true) : short;
  const name = asmSymbol(fn.name);
  const { text: entry, labels } = describeFunction(fn, out, locals, prefix);
  // In a shared section, the length that GNU as gives a jump can depend on the functions before it.
  const assembly =
    `\t.section .text.${options.label},"ax",%progbits\n\t${target.printing.functionAlignment}\n\t.globl ${name}\n\t.type ${name},%function\n${name}:\n` +
    `${annotate(out, target.printing, labels, fn.debugging?.bodyStart)}${prefix}e:\n\t.size ${name},${prefix}e-${prefix}_0\n` +
    entry +
    (out.data.length === 0 ? "" : `\t.section .rodata\n${out.data.join("\n")}\n`) +
    printTables(
      fn,
      out.rows,
      mapFrame(fn, code, frame, target.registers, out.returns, `${prefix}_0`, `${prefix}m`),
      prefix,
    );
  return {
    name: fn.name,
    assembly,
    lines: out.lines,
    positions: out.positions,
    frameSize: frame.size,
    references: [...references, ...(frame.checksStack ? ["fv_morestack"] : []), ...(fn.debugging?.entries ?? [])],
    methodKeys: [...methodKeys],
  };
}
