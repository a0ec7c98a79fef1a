// Writes a function in the text form that docs/ssa.md describes and parse.ts reads.

import { floatFromBits } from "./bits.ts";
import { type Block, Exit, type Func, FuncFlag, Heat, type Layout, type Position, type Value } from "./ir.ts";
import { hasTrait, isFloatTy, Op, Trait, Ty } from "./ops.ts";
import { type Passed, type Signature, scalarSignature } from "./signature.ts";
import { simdName } from "./simd.ts";

export interface PrintOptions {
  readonly positions?: boolean;
  /** Names values and blocks by their ids. Otherwise they are numbered in order, so equal functions print alike. */
  readonly ids?: boolean;
}

const quote = (text: string): string => JSON.stringify(text);
export const typeName = (type: Ty): string => Ty[type].toLowerCase();

function printLayout({ size, align, pointers, stride }: Layout): string {
  const words = [`size ${size}`];
  if (align !== 8) words.push(`align ${align}`);
  if (stride !== size) words.push(`stride ${stride}`);
  if (pointers.length > 0) words.push(`pointers ${pointers.join(" ")}`);
  return `{${words.join(" ")}}`;
}

function printPlaced({ type, register, offset, block }: Passed): string {
  const place = register >= 0 ? `reg ${register}` : `stack ${offset}`;
  return `${block === null ? typeName(type) : printLayout(block)} ${place}`;
}

function printLists({ params, results, stackSize }: Signature, printOne: (passed: Passed) => string): string {
  const list = (items: readonly Passed[]): string => `(${items.map(printOne).join(", ")})`;
  return `${list(params)}${results.length > 0 ? ` -> ${list(results)}` : ""}${stackSize > 0 ? ` stack ${stackSize}` : ""}`;
}

/** Places are left out when everything goes in the obvious register. */
function printSignature(signature: Signature): string {
  const types = (items: readonly Passed[]): Ty[] => items.map((passed) => passed.type);
  const obvious = scalarSignature("amd64", types(signature.params), types(signature.results));
  const placed = printLists(signature, printPlaced);
  if (signature.stackSize > 0 || placed !== printLists(obvious, printPlaced)) return placed;
  return printLists(signature, (passed) => typeName(passed.type));
}

function printPosition(pos: Position): string {
  let text = `@${quote(pos.file)}:${pos.line}:${pos.column}`;
  for (let site = pos.inlined; site !== null; site = site.call.inlined) {
    const { file, line, column } = site.call;
    text += ` in ${site.wrapper ? "wrapper " : ""}${quote(site.callee)} @${quote(file)}:${line}:${column}`;
  }
  return text;
}

function printConstant(type: Ty, bits: bigint): string {
  if (!isFloatTy(type)) return String(bits);
  const x = floatFromBits(type, bits);
  if (!Number.isFinite(x)) return `0x${bits.toString(16)}`;
  return Object.is(x, -0) ? "-0" : String(x);
}

function printPayload(value: Value): string {
  if (hasTrait(value.op, Trait.Call)) {
    const { callee, signature, context, leaks, heat } = value.call;
    const notes = `${context ? " context" : ""}${leaks === "summary" ? "" : ` leaks ${leaks}`}${heat ? ` ${Heat[heat].toLowerCase()}` : ""}`;
    return `${callee === "" ? "" : `${quote(callee)} `}${printSignature(signature)}${notes}`;
  }
  switch (value.op) {
    case Op.Const:
      return printConstant(value.type, value.bits);
    case Op.Addr:
    case Op.LoadMethod:
    case Op.Check:
      return quote(value.symbol);
    case Op.Move:
    case Op.Zero:
      return printLayout(value.layout);
    case Op.Simd:
      return quote(simdName(value.aux));
    case Op.Alloc: {
      const { kind, name, layout, zeroed, pinned } = value.alloc;
      return `${kind} ${quote(name)} ${printLayout(layout)}${zeroed ? "" : " unzeroed"}${pinned ? " pinned" : ""}`;
    }
    default:
      return "";
  }
}

const indexedOps = new Set([Op.Param, Op.Slot, Op.Result]);

export function printFunc(fn: Func, options: PrintOptions = {}): string {
  const names = new Map<Value | Block, string>();
  let valueCount = 0;
  fn.blocks.forEach((block, index) => {
    names.set(block, `b${options.ids ? block.id : index}`);
    for (const value of block.values) {
      const named =
        value.type !== Ty.Void || (hasTrait(value.op, Trait.Call) && value.call.signature.results.length > 0);
      if (options.ids) names.set(value, `v${value.id}`);
      else if (named) names.set(value, `v${valueCount++}`);
    }
  });
  const list = (items: readonly (Value | Block)[]): string =>
    items.map((item) => names.get(item) ?? `missing${item.id}`).join(", ");
  const line = (parts: string[], pos: Position): string =>
    [...parts, options.positions ? printPosition(pos) : ""].filter((part) => part !== "").join(" ");

  const flags: string[] = [];
  for (let flag = 1; flag <= fn.flags; flag *= 2) if (fn.flags & flag) flags.push(FuncFlag[flag]);
  const lines = [line(["func", quote(fn.name), printSignature(fn.signature), ...flags], fn.pos)];
  for (const { size, align } of fn.slots) lines.push(`  slot ${size} align ${align}`);
  for (const [symbol, size] of fn.globalSizes) lines.push(`  global ${quote(symbol)} ${size}`);
  for (const block of fn.blocks) {
    lines.push(`${names.get(block)}${block.preds.length > 1 ? ` <- ${list(block.preds)}` : ""}:`);
    for (const value of block.values) {
      const parts = [
        names.has(value) ? `${names.get(value)} =` : "",
        Op[value.op],
        value.type === Ty.Void ? "" : typeName(value.type),
        printPayload(value),
        list(value.args),
        (value.aux !== 0 && value.op !== Op.Simd) || indexedOps.has(value.op) ? `[${value.aux}]` : "",
      ];
      lines.push(`  ${line(parts, value.pos)}`);
    }
    const parts = [
      Exit[block.exit],
      list(block.controls),
      block.table === null ? "" : `[${block.table.join(" ")}]`,
      block.succs.length > 0 ? `-> ${list(block.succs)}` : "",
      block.bias === 0 ? "" : `bias ${block.bias}`,
    ];
    lines.push(`  ${line(parts, block.pos)}`);
  }
  return `${lines.join("\n")}\n`;
}
