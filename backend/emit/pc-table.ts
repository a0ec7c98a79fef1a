// A function's record in section fv_funcs, with its rows and scopes; see docs/runtime-interface.md.

import { runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
import { originalName } from "../../middle/analysis/calls.ts";
import { type Func, FuncFlag, type InlineSite } from "../../middle/ssa/ir.ts";
import type { FrameMap } from "../frame/maps.ts";
import type { Row } from "./printer.ts";
import { asmText } from "./spelling.ts";

const { scopeIsWrapper, scopeIsNoSplit, scopeIsRuntime, scopeHasNoFrame, scopeIsAssembly, scopeLineUnit } =
  runtimeConstants;

const rowSize = runtimeStructs.row.end;

/** Starts a line that only a CPU profile needs. */
const profileMark = "\x02";
const markedLine = new RegExp(`${profileMark}.*\\n`, "g");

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
    const flags =
      site === null ? own : (site.wrapper ? scopeIsWrapper : 0) + (site.firstLine % 2 ** 24) * scopeLineUnit;
    const caller =
      site === null ? `0,${depth ?? 0}` : `${scopeOf(site.call.inlined, site.call.file, hasFrame)},${site.call.line}`;
    const record = `${text(originalName(site?.callee ?? fn.name))},${text(file)},${flags},${caller}`;
    const label = records.get(record) ?? `${prefix}s${records.size}`;
    records.set(record, label);
    return label;
  };
  const needed = rows.filter(({ isForProfiles }) => !isForProfiles);
  const own = scopeOf(null, fn.pos.file, needed[0]?.isFramed ?? true);
  const rowLine = ({ label, pos, isFramed, depth, isForProfiles }: Row) =>
    `${isForProfiles ? profileMark : ""}\t.long ${label},${pos.line},${scopeOf(pos.inlined, pos.file, isFramed, depth)}\n`;
  for (const { pos, isFramed, depth } of needed) scopeOf(pos.inlined, pos.file, isFramed, depth);
  const [neededRecords, neededStrings] = [records.size, strings.size];
  const rowLines = rows.map(rowLine).join("");
  const mark = (index: number, count: number) => (index < count ? "" : profileMark);
  return (
    `\t.section fv_funcs,"a"\n\t.balign 4\n\t.long ${prefix}_0,${prefix}e,${own},${fn.pos.line},${prefix}r,(${prefix}s0-${prefix}r)/${rowSize},${frameMap.address}\n` +
    `\t.section .rodata\n\t.balign 4\n${frameMap.data}${prefix}r:\n${rowLines}` +
    [...records].map(([record, label], at) => `${mark(at, neededRecords)}${label}:\t.long ${record}\n`).join("") +
    '\t.section .rodata.str1.1,"aMS",%progbits,1\n' +
    [...strings].map(([value, label], at) => `${mark(at, neededStrings)}${label}:\t.asciz ${asmText(value)}\n`).join("")
  );
}

/** A program that cannot take a CPU profile is spared the rows that only that needs. */
export const settleRows = (assembly: string, takesProfiles: boolean): string =>
  takesProfiles ? assembly.replaceAll(profileMark, "") : assembly.replace(markedLine, "");
