// A function's record in section fv_funcs, with its rows and scopes; see docs/runtime-interface.md.

import { inlineTrees, runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { originalName } from "../../middle/analysis/calls.ts";
import { type Func, FuncFlag, type InlineSite } from "../../middle/ssa/ir.ts";
import type { FrameMap } from "../frame/maps.ts";
import type { Row } from "./printer.ts";
import { constantSection, listShortAddresses, shortAddress, tableSection } from "./relocatable.ts";
import { asmText } from "./spelling.ts";

const { scopeIsWrapper, scopeIsNoSplit, scopeIsRuntime, scopeHasNoFrame, scopeIsAssembly } = runtimeConstants;
const { scopeDistanceUnit, scopeLineUnit } = runtimeConstants;
const lineLimit = 2 ** 32 / scopeLineUnit;

const { functionRecord, rowGroup, scope: inScope } = runtimeStructs;
/** A search reads through one group. */
const rowsInGroup = 24;

type Described = Pick<Func, "name" | "flags" | "pos">;

const scopeFlagsOf = ({ flags }: Described): number =>
  (flags & FuncFlag.Wrapper ? scopeIsWrapper : 0) |
  (flags & FuncFlag.NoSplit ? scopeIsNoSplit : 0) |
  (flags & FuncFlag.Runtime ? scopeIsRuntime : 0);

const zigzag = (step: number): number => (step < 0 ? -2 * step - 1 : 2 * step);

/** A function, or a call that was inlined into it, within one file. */
interface Scope {
  readonly number: number;
  readonly name: string;
  readonly file: string;
  readonly flags: number;
  readonly caller: Scope | null;
  /** Of the call. In assembly, the depth of the stack. */
  readonly line: number;
}

class Scopes {
  readonly all: Scope[] = [];
  /** By a hash of their callers and lines. */
  private readonly buckets = new Map<number, Scope[]>();

  constructor(private readonly fn: Described) {}

  find(site: InlineSite | null, file: string, hasFrame: boolean, depth: number | undefined): Scope {
    const caller = site && this.find(site.call.inlined, site.call.file, hasFrame, undefined);
    const name = site?.callee ?? this.fn.name;
    // Only a line directive can pass the limit, and gc stops counting there too.
    const [firstLine, line] =
      site === null
        ? [Math.floor((depth ?? 0) / lineLimit), (depth ?? 0) % lineLimit]
        : [Math.min(site.firstLine, lineLimit - 1), Math.min(site.call.line, lineLimit - 1)];
    const kind =
      site === null
        ? scopeFlagsOf(this.fn) | (hasFrame ? 0 : scopeHasNoFrame) | (depth === undefined ? 0 : scopeIsAssembly)
        : Number(site.wrapper) * scopeIsWrapper;
    const flags = kind + firstLine * scopeLineUnit;
    const key = (line + 4099 * (caller?.number ?? -1)) | 0;
    const bucket = this.buckets.get(key) ?? [];
    if (bucket.length === 0) this.buckets.set(key, bucket);
    for (const known of bucket) {
      const isSameCall = known.caller === caller && known.line === line && known.flags === flags;
      if (isSameCall && known.file === file && (known.name === name || known.name === originalName(name))) return known;
    }
    const scope = { number: this.all.length, name: originalName(name), file, flags, caller, line };
    this.all.push(scope);
    bucket.push(scope);
    return scope;
  }
}

/** The index of all groups but the first, and then the groups. */
function printRows(rows: readonly Row[], firstLine: number, prefix: string, scopes: Scopes, isRelocatable: boolean) {
  let [index, groups] = ["", ""];
  for (let start = 0; start === 0 || start < rows.length; start += rowsInGroup) {
    const end = Math.min(start + rowsInGroup, rows.length);
    let [address, line, scope] = [start === 0 ? `${prefix}_0` : rows[start].label, firstLine, 0];
    const label = `${prefix}r${start}`;
    if (start > 0) index += `\t.long ${shortAddress(address, isRelocatable)},${shortAddress(label, isRelocatable)}\n`;
    groups += `${label}:\t.uleb128 ${end - start}`;
    for (let at = start; at < end; at++) {
      const { label: own, pos, isFramed, depth } = rows[at];
      const [step, { number }] = [2 * zigzag(pos.line - line), scopes.find(pos.inlined, pos.file, isFramed, depth)];
      groups += `,${own}-${address},${number === scope ? step : `${step + 1},${number}`}`;
      [address, line, scope] = [own, pos.line, number];
    }
    groups += "\n";
  }
  return index + groups;
}

/** For the runtime to mend. The scopes and the index of the rows are adjacent. */
function listAddresses(scopes: readonly Scope[], groupCount: number, hasMap: boolean, prefix: string): string {
  const { entry, limit, scopeAddress, groupAddress, frameMap } = functionRecord;
  const inScopes = scopes.flatMap(({ number }) =>
    [inScope.name, inScope.file].map((offset) => number * inScope.end + offset),
  );
  const inIndex = Array.from(
    { length: (groupCount * rowGroup.end) / 4 },
    (_, word) => scopes.length * inScope.end + 4 * word,
  );
  return (
    listShortAddresses(`${prefix}f`, [entry, limit, scopeAddress, groupAddress, ...(hasMap ? [frameMap] : [])]) +
    listShortAddresses(`${prefix}s0`, [...inScopes, ...inIndex])
  );
}

export function printTables(
  fn: Described,
  rows: readonly Row[],
  frameMap: FrameMap,
  prefix: string,
  isRelocatable: boolean,
): string {
  const scopes = new Scopes(fn);
  scopes.find(null, fn.pos.file, rows[0]?.isFramed ?? true, undefined);
  const table = printRows(rows, fn.pos.line, prefix, scopes, isRelocatable);
  const groupCount = Math.max(Math.ceil(rows.length / rowsInGroup) - 1, 0);

  const at = (suffix: string): string => shortAddress(prefix + suffix, isRelocatable);
  const numbers = new Map<string, number>();
  let strings = '\t.section .rodata.str1.1,"aMS",%progbits,1\n';
  const text = (value: string): string => {
    if (!numbers.has(value)) {
      strings += `${prefix}t${numbers.size}:\t.asciz ${asmText(value)}\n`;
      numbers.set(value, numbers.size);
    }
    return at(`t${numbers.get(value)}`);
  };
  let [records, inlined] = ["", 0];
  for (const { number, name, file, flags, caller, line } of scopes.all) {
    const distance = number - (caller?.number ?? number);
    const [far, near] = [Math.floor(distance / scopeLineUnit) * scopeDistanceUnit, distance % scopeLineUnit];
    if (far >= scopeLineUnit)
      throw new CompileError([{ ...fn.pos, message: "function too large: too many inlined calls" }]);
    records += `\t.long ${text(name)},${text(file)},${flags + far},${line * scopeLineUnit + near}\n`;
    if (caller !== null) inlined++;
  }
  const hasMap = typeof frameMap !== "number";
  return (
    `${tableSection("fv_funcs", isRelocatable)}\t.balign 4\n${isRelocatable ? `${prefix}f:` : ""}` +
    `\t.long ${at("_0")},${at("e")},${at("s0")},${fn.pos.line},${at("r")},${groupCount},` +
    `${hasMap ? shortAddress(frameMap.label, isRelocatable) : frameMap}\n` +
    `${constantSection(4, isRelocatable)}\t.balign 4\n${hasMap ? `${frameMap.data}\t.balign 4\n` : ""}` +
    `${prefix}s0:${records}${prefix}r:\n${table}` +
    (inlined === 0
      ? ""
      : `\t.section ${inlineTrees.section},"a"\n\t.balign 4\n\t.zero ${inlined * inlineTrees.entrySize}\n`) +
    strings +
    (isRelocatable ? listAddresses(scopes.all, groupCount, hasMap, prefix) : "")
  );
}
