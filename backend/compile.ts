// Takes one function from SSA to assembly.

import type { Func } from "../middle/ssa/ir.ts";
import { writeCode } from "./emit/dwarf.ts";
import { describeFunction } from "./emit/dwarf-variables.ts";
import { type FunctionText, FunctionWriter, labelPrefixOf } from "./emit/function-text.ts";
import type { Line } from "./emit/lines.ts";
import { printTables } from "./emit/pc-table.ts";
import { Printer, type Table } from "./emit/printer.ts";
import { constantSection } from "./emit/relocatable.ts";
import { pairTwins } from "./emit/twins.ts";
import { Frame } from "./frame/frame.ts";
import { mapFrame } from "./frame/maps.ts";
import { wrapFrame } from "./frame/regions.ts";
import { fenceWideVectors } from "./frame/wide-vectors.ts";
import { allocateRegisters } from "./regalloc/allocate.ts";
import { checkAllocation } from "./regalloc/checker.ts";
import { selectInstructions } from "./select/cover.ts";
import type { Target } from "./target.ts";

/** A power of two. */
const alignmentWithoutLoops = 4;

export interface CompileOptions {
  /** Whether to check the register allocation. */
  readonly check: boolean;
  /** Whether the code may be loaded at any address. */
  readonly isRelocatable?: boolean;
}

export interface CompiledFunc {
  readonly name: string;
  readonly text: FunctionText;
  readonly lines: readonly Line[];
  readonly frameSize: number;
  /** Whether it saves the frame pointer at its entry. */
  readonly startsFramed: boolean;
  readonly references: readonly string[];
  readonly methodKeys: readonly string[];
}

const printTable = ({ label, entrySize, entries, hasAddresses, align }: Table, isRelocatable: boolean): string =>
  `${constantSection(hasAddresses ? entrySize : null, isRelocatable)}\t.balign ${align}\n` +
  `${label}:\n\t${entrySize === 4 ? ".long" : ".quad"} ${entries.join()}\n`;

export function compileFunc(fn: Func, target: Target, { check, isRelocatable = false }: CompileOptions): CompiledFunc {
  const { registers, printing } = target;
  const { code, locals, references, methodKeys } = selectInstructions(fn, target, isRelocatable);
  allocateRegisters(code, registers);
  if (check) checkAllocation(fn.name, code, registers);
  wrapFrame(code, registers);
  if (code.hasWideVectors && target.wideVectors !== null) fenceWideVectors(code, target.wideVectors);
  pairTwins(code);
  const frame = new Frame(fn, code);
  const prefix = labelPrefixOf(fn.name);
  const print = (isLong: boolean) => {
    const printer = new Printer(fn, code, frame, target, prefix, isLong);
    printer.printFunction();
    return printer;
  };
  // Only the lines tell the length: one instruction may come with any number of moves and constants.
  const short = print(false);
  const printer = short.lines.length > printing.shortFunction ? print(true) : short;

  const alignment = code.blocks.some(({ loop }) => loop !== null) ? printing.functionAlignment : alignmentWithoutLoops;
  const heading = `${code.vectors.size > 0 ? target.simd.heading : ""}\t.p2align ${alignment}\n`;
  const out = new FunctionWriter(fn.name, prefix, heading, isRelocatable);
  const { text: entry, labels } = describeFunction(fn, printer, locals, prefix);
  writeCode(out, printer, printing, labels, fn.debugging?.bodyStart);
  out.add(entry);
  for (const table of printer.tables) out.add(printTable(table, isRelocatable));
  const frameMap = mapFrame(fn, code, frame, registers, printer.returns, `${prefix}_0`, `${prefix}m`);
  out.add(printTables(fn, printer.rows, frameMap, prefix, isRelocatable));
  return {
    name: fn.name,
    text: out.finish(),
    lines: printer.lines,
    frameSize: frame.size,
    startsFramed: frame.exists && code.blocks[0].startsFramed,
    references: [
      ...references,

      ...(frame.checksStack ? ["fv_morestack"] : []),
      ...(fn.debugging?.entries ?? []),
    ],
    methodKeys: [...methodKeys],
  };
}
