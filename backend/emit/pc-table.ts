// A function's record in section fv_funcs, with its rows and scopes; see docs/runtime-interface.md.

import { runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
import { originalName } from "../../middle/analysis/calls.ts";
import { type Func, FuncFlag, type InlineSite } from "../../middle/ssa/ir.ts";
import type { FrameMap } from "../frame/maps.ts";
import type { Row } from "./printer.ts";
import { asmText } from "./spelling.ts";

const { scopeIsWrapper, scopeIsNoSplit, scopeIsRuntime, scopeHasNoFrame, scopeIsAssembly, scopeLineUnit } =
  runtimeConstants;

const groupSize = runtimeStructs.rowGroup.end;
/** A search reads through one group. */
const rowsInGroup = 24;

/** Starts a line that only a CPU profile needs. */
const profileMark = "\x02";
/** Starts a line that those replace. */
const plainMark = "\x03";
const [profileLine, plainLine] = [profileMark, plainMark].map((mark) => new RegExp(`${mark}.*\\n`, "g"));

type Described = Pick<Func, "name" | "flags" | "pos">;

const scopeFlagsOf = ({ flags }: Described): number =>
  (flags & FuncFlag.Wrapper ? scopeIsWrapper : 0) |
  (flags & FuncFlag.NoSplit ? scopeIsNoSplit : 0) |
  (flags & FuncFlag.Runtime ? scopeIsRuntime : 0);

const zigzag = (step: number): number => (step < 0 ? -2 * step - 1 : 2 * step);

/** The index of all groups but the first, and then the groups. */
function rowLines(rows: readonly Row[], firstLine: number, prefix: string, scopeOf: (row: Row) => number): string[] {
  const [index, groups]: string[][] = [[], []];
  for (let start = 0; start === 0 || start < rows.length; start += rowsInGroup) {
    const group = rows.slice(start, start + rowsInGroup);
    let [address, line, scope] = [start === 0 ? `${prefix}_0` : group[0].label, firstLine, 0];
    if (start > 0) index.push(`\t.long ${address},${prefix}r${start}`);
    let numbers = `${group.length}`;
    for (const row of group) {
      const [step, own] = [2 * zigzag(row.pos.line - line), scopeOf(row)];
      numbers += `,${row.label}-${address},${own === scope ? step : `${step + 1},${own}`}`;
      [address, line, scope] = [row.label, row.pos.line, own];
    }
    groups.push(`${prefix}r${start}:\t.uleb128 ${numbers}`);
  }
  return [...index, ...groups];
}

export function printTables(fn: Described, rows: readonly Row[], frameMap: FrameMap, prefix: string): string {
  const strings = new Map<string, string>();
  const text = (value: string): string => {
    const label = strings.get(value) ?? `${prefix}t${strings.size}`;
    strings.set(value, label);
    return label;
  };
  const records = new Map<string, number>();
  const scopeOf = (site: InlineSite | null, file: string, hasFrame: boolean, depth?: number): number => {
    const own = scopeFlagsOf(fn) | (hasFrame ? 0 : scopeHasNoFrame) | (depth === undefined ? 0 : scopeIsAssembly);
    const flags =
      site === null ? own : (site.wrapper ? scopeIsWrapper : 0) + (site.firstLine % 2 ** 24) * scopeLineUnit;
    const caller =
      site === null
        ? `0,${depth ?? 0}`
        : `${prefix}s${scopeOf(site.call.inlined, site.call.file, hasFrame)},${site.call.line}`;
    const record = `${text(originalName(site?.callee ?? fn.name))},${text(file)},${flags},${caller}`;
    const number = records.get(record) ?? records.size;
    records.set(record, number);
    return number;
  };
  const needed = rows.filter(({ isForProfiles }) => !isForProfiles);
  scopeOf(null, fn.pos.file, needed[0]?.isFramed ?? true);
  const scopeOfRow = ({ pos, isFramed, depth }: Row) => scopeOf(pos.inlined, pos.file, isFramed, depth);
  for (const row of needed) scopeOfRow(row);
  const [neededRecords, neededStrings] = [records.size, strings.size];
  const printRows = (some: readonly Row[], mark: string) =>
    rowLines(some, fn.pos.line, prefix, scopeOfRow)
      .map((line) => `${mark}${line}\n`)
      .join("");
  const table =
    needed.length === rows.length ? printRows(rows, "") : printRows(needed, plainMark) + printRows(rows, profileMark);
  const mark = (index: number, count: number) => (index < count ? "" : profileMark);
  return (
    `\t.section fv_funcs,"a"\n\t.balign 4\n\t.long ${prefix}_0,${prefix}e,${prefix}s0,${fn.pos.line},${prefix}r,(${prefix}r0-${prefix}r)/${groupSize},${frameMap.address}\n` +
    `\t.section .rodata\n\t.balign 4\n${frameMap.data}\t.balign 4\n` +
    [...records].map(([record, at]) => `${mark(at, neededRecords)}${prefix}s${at}:\t.long ${record}\n`).join("") +
    `${prefix}r:\n${table}` +
    '\t.section .rodata.str1.1,"aMS",%progbits,1\n' +
    [...strings].map(([value, label], at) => `${mark(at, neededStrings)}${label}:\t.asciz ${asmText(value)}\n`).join("")
  );
}

/** A program that cannot take a CPU profile is spared the rows that only that needs. */
export const settleRows = (assembly: string, takesProfiles: boolean): string =>
  takesProfiles
    ? assembly.replace(plainLine, "").replaceAll(profileMark, "")
    : assembly.replace(profileLine, "").replaceAll(plainMark, "");
