// A function's record in section fv_funcs, with its rows and scopes; see docs/runtime-interface.md.

import { inlineTrees, runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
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
  const inlined = new Set<number>();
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
    if (site !== null) inlined.add(number);
    return number;
  };
  scopeOf(null, fn.pos.file, rows[0]?.isFramed ?? true);
  const table = rowLines(rows, fn.pos.line, prefix, ({ pos, isFramed, depth }) =>
    scopeOf(pos.inlined, pos.file, isFramed, depth),
  );
  return (
    `\t.section fv_funcs,"a"\n\t.balign 4\n\t.long ${prefix}_0,${prefix}e,${prefix}s0,${fn.pos.line},${prefix}r,(${prefix}r0-${prefix}r)/${groupSize},${frameMap.address}\n` +
    `\t.section .rodata\n\t.balign 4\n${frameMap.data}\t.balign 4\n` +
    [...records].map(([record, at]) => `${prefix}s${at}:\t.long ${record}\n`).join("") +
    `${prefix}r:\n${table.join("\n")}\n` +
    (inlined.size === 0
      ? ""
      : `\t.section ${inlineTrees.section},"a"\n\t.balign 4\n\t.zero ${inlined.size * inlineTrees.entrySize}\n`) +
    '\t.section .rodata.str1.1,"aMS",%progbits,1\n' +
    [...strings].map(([value, label]) => `${label}:\t.asciz ${asmText(value)}\n`).join("")
  );
}
