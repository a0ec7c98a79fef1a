// A function's entry in section .debug_info. Under -N it holds the variables, in blocks that say where each is visible.

import { type DwarfEntry, dwarfCode, dwarfOperations } from "../../abi/dwarf.ts";
import type { DebugVariable, Func, Position } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import { type Locals, linkSize } from "../frame/frame.ts";
import { LineKind } from "./lines.ts";
import type { Printer } from "./printer.ts";
import { asmSymbol, asmText } from "./spelling.ts";

export const infoSection = '\t.section .debug_info,"",%progbits\n';

interface Scope {
  readonly parent: Scope | null;
  readonly depth: number;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly variables: DebugVariable[];
  /** Labels: where each stretch of its code starts, and where it ends. */
  readonly bounds: string[];
}

export interface Description {
  readonly text: string;
  /** What it needs before some of the function's lines, by their indexes. */
  readonly labels: ReadonlyMap<number, string>;
}

/** In the function's own source. */
export const outermost = (pos: Position): Position => (pos.inlined === null ? pos : outermost(pos.inlined.call));

/** Each comes after its parent, and before any that is not within it. The first is the whole function. */
function nestScopes(variables: readonly DebugVariable[]): Scope[] {
  const scopes: Scope[] = [{ parent: null, depth: 0, firstLine: 0, lastLine: Infinity, variables: [], bounds: [] }];
  let scope = scopes[0];
  for (const variable of variables) {
    const { firstLine } = variable;
    if (variable.lastLine < firstLine) continue;
    while (scope.parent !== null && scope.lastLine < firstLine) scope = scope.parent;
    const lastLine = Math.min(variable.lastLine, scope.lastLine);
    if (scope.firstLine !== firstLine || scope.lastLine !== lastLine) {
      scope = { parent: scope, depth: scope.depth + 1, firstLine, lastLine, variables: [], bounds: [] };
      scopes.push(scope);
    }
    scope.variables.push(variable);
  }
  return scopes;
}

function scopeAt(scopes: readonly Scope[], line: number): Scope {
  let [low, high] = [0, scopes.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (scopes[middle].firstLine <= line) low = middle;
    else high = middle;
  }
  let scope = scopes[low];
  while (scope.parent !== null && scope.lastLine < line) scope = scope.parent;
  return scope;
}

function findBounds(scopes: readonly Scope[], { lines }: Printer, prefix: string): Map<number, string> {
  const labels = new Map<number, string>();
  let current = scopes[0];
  const cross = (next: Scope, label: string) => {
    for (let [a, b] = [current, next]; a !== b; ) {
      const deeper = a.depth >= b.depth ? a : b;
      deeper.bounds.push(label);
      if (deeper === a) a = a.parent ?? b;
      else b = b.parent ?? a;
    }
    current = next;
  };
  for (const [index, line] of lines.entries()) {
    const next = line.kind === LineKind.Label ? current : scopeAt(scopes, outermost(line.pos).line);
    if (next === current) continue;
    labels.set(index, `${prefix}v${index}`);
    cross(next, `${prefix}v${index}`);
  }
  cross(scopes[0], `${prefix}e`);
  return labels;
}

const sleb128Size = (value: number): number => (value >= -64 && value < 64 ? 1 : 1 + sleb128Size(value >> 7));

const opening = (entry: DwarfEntry, name: string): string => `\t.byte ${dwarfCode(entry)}\n\t.asciz ${asmText(name)}\n`;

export function describeFunction(fn: Func, out: Printer, locals: Locals, prefix: string): Description {
  const code = `\t.quad ${prefix}_0\n\t.long ${prefix}e-${prefix}_0\n`;
  if (fn.debugging === null) return { text: infoSection + opening("function", fn.name) + code, labels: new Map() };

  // The handle of a variable in unreachable code was never placed.
  const scopes = nestScopes(fn.debugging.variables.filter(({ handle }) => handle.op === Op.Slot));
  const labels = findBounds(scopes, out, prefix);
  const { fromFrameBase, dereference, frameAddress } = dwarfOperations;
  let text = `${infoSection}${opening("functionWithVariables", fn.name)}${code}\t.byte 1,${frameAddress}\n`;
  let ranges = '\t.section .debug_ranges,"",%progbits\n';
  let depth = 0;
  for (const [number, scope] of scopes.entries()) {
    if (number > 0 && scope.bounds.length === 0) continue;
    if (number > 0) {
      const endings = "\t.byte 0\n".repeat(depth + 1 - scope.depth);
      text += `${endings}\t.byte ${dwarfCode("block")}\n\t.long ${prefix}b${number}\n`;
      ranges += `${prefix}b${number}:\t.quad -1,${prefix}_0,${scope.bounds.map((label) => `${label}-${prefix}_0`)},0,0\n`;
    }
    depth = scope.depth;
    for (const { name, type, handle, isParameter } of scope.variables) {
      const offset = locals.all[locals.indexes[handle.aux]].offset - out.frame.size - linkSize;
      text +=
        `${opening(isParameter ? "parameter" : "variable", name)}\t.long ${asmSymbol(type)}\n` +
        `\t.byte ${sleb128Size(offset) + 2},${fromFrameBase}\n\t.sleb128 ${offset}\n\t.byte ${dereference}\n`;
    }
  }
  return { text: text + "\t.byte 0\n".repeat(depth + 1) + ranges, labels };
}
