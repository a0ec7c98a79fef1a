// A function's record in section fv_funcs, with its rows and scopes; see docs/runtime-interface.md.

import { runtimeConstants } from "../../abi/runtime.ts";
import { originalName } from "../../middle/analysis/calls.ts";
import { type Func, FuncFlag, type InlineSite } from "../../middle/ssa/ir.ts";
import type { FrameMap } from "../frame/maps.ts";
import type { Row } from "./printer.ts";
import { asmText } from "./spelling.ts";

const { scopeIsWrapper, scopeIsNoSplit, scopeIsRuntime, scopeHasNoFrame, scopeIsAssembly } = runtimeConstants;

type Described = Pick<Func, "name" | "flags" | "pos">;

const scopeFlagsOf = ({ flags }: Described): number =>
  (flags & FuncFlag.Wrapper ? scopeIsWrapper : 0) |
  (flags & FuncFlag.NoSplit ? scopeIsNoSplit : 0) |
  (flags & FuncFlag.Runtime ? scopeIsRuntime : 0);

export function printTables(fn: Described, rows: readonly Row[], frameMap: FrameMap, prefix: string): string {
  const strings = new Map<string, string>();
  const text = (value: string): string => {
    const label = strings.get(value) ?? `${prefix}t${strings.size}`;
    strings.set(value, label);
    return label;
  };
  const records = new Map<string, string>();
  const scopeOf = (site: InlineSite | null, file: string, hasFrame: boolean, depth?: number): string => {
    const own = scopeFlagsOf(fn) | (hasFrame ? 0 : scopeHasNoFrame) | (depth === undefined ? 0 : scopeIsAssembly);
    const flags = site === null ? own : site.wrapper ? scopeIsWrapper : 0;
    const caller =
      site === null ? `0,${depth ?? 0}` : `${scopeOf(site.call.inlined, site.call.file, hasFrame)},${site.call.line}`;
    const record = `${text(originalName(site?.callee ?? fn.name))},${text(file)},${flags},${caller}`;
    const label = records.get(record) ?? `${prefix}s${records.size}`;
    records.set(record, label);
    return label;
  };
  const own = scopeOf(null, fn.pos.file, rows[0]?.isFramed ?? true);
  const rowLines = rows.map(
    ({ label, pos, isFramed, depth }) =>
      `\t.long ${label},${pos.line},${scopeOf(pos.inlined, pos.file, isFramed, depth)}\n`,
  );
  return (
    `\t.section fv_funcs,"a"\n\t.balign 4\n\t.long ${prefix}_0,${prefix}e,${own},${fn.pos.line},${prefix}r,${rows.length},${frameMap.address}\n` +
    `\t.section .rodata\n\t.balign 4\n${frameMap.data}${prefix}r:\n${rowLines.join("")}` +
    [...records].map(([record, label]) => `${label}:\t.long ${record}\n`).join("") +
    '\t.section .rodata.str1.1,"aMS",%progbits,1\n' +
    [...strings].map(([value, label]) => `${label}:\t.asciz ${asmText(value)}\n`).join("")
  );
}
