// Values that are known at compile time, as data. Finding one changes nothing; only its writer defines symbols.

import { type CompositeLit, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { identical, under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { DataWriter } from "../metadata/data-writer.ts";
import { elemOf, isInterface, isNil, isPointer, underAs } from "../metadata/kinds.ts";
import { shapeOf } from "../metadata/shape.ts";
import { sizeOfTy } from "../ssa/ops.ts";
import { type Builder, type Place, placeAt } from "./builder.ts";
import { defineLiteral } from "./closures.ts";
import { backingArray, membersOf } from "./composite.ts";
import { constantBits } from "./constants.ts";
import { staticFunction } from "./expr.ts";
import { type Frame, storageSymbol } from "./frame.ts";
import { typeWord } from "./interfaces.ts";
import type { Symbols } from "./symbols.ts";

export type Writer = (out: DataWriter, offset: number) => void;

/**
 * The globals that still hold their static values. Null in code that may run twice, where a literal cannot share
 * the objects that it points at.
 */
export type KnownGlobals = ReadonlyMap<VarObj, Writer> | null;

export function constantTable(b: Builder, type: Type, write: Writer): Place {
  return placeAt(b.symbol(define(b.symbols, type, write, "readOnly")), type);
}

function define(symbols: Symbols, type: Type, write: Writer, kind: "readOnly" | "writable"): string {
  const out = new DataWriter();
  write(out, 0);
  return symbols.object(null, shapeOf(type).layout, out, kind);
}

/** Writes the address of a symbol, which is defined when first written. */
function addressOf(defineSymbol: () => string): Writer {
  let symbol: string | null = null;
  return (out, offset) => {
    symbol ??= defineSymbol();
    out.address(offset, symbol);
  };
}

export function sliceHeader(base: Writer, length: number): Writer {
  return (out, offset) => {
    base(out, offset);
    out.integer(out.integer(offset + 8, 8, length), 8, length);
  };
}

export function stringHeader(symbols: Symbols, bytes: string): Writer {
  return (out, offset) =>
    void out.integer(out.address(offset, bytes === "" ? null : symbols.bytes(bytes)), 8, bytes.length);
}

export function byteSlice(symbols: Symbols, bytes: string): Writer {
  const layout = { size: bytes.length, align: 1, pointers: [], stride: 1 };
  const contents = new DataWriter();
  contents.bytes(0, bytes);
  return sliceHeader(
    addressOf(() => symbols.object(null, layout, contents, "writable")),
    bytes.length,
  );
}

/** Null unless `expr`, assigned to a variable of the type, is known. */
export function staticValue(f: Frame, expr: Expr, target: Type, globals: KnownGlobals): Writer | null {
  const { symbols } = f.b;
  const type = f.typeOf(expr);
  if (isNil(type)) return () => {};
  if (!isInterface(target) || (isInterface(type) && identical(under(type), under(target))))
    return ownValue(f, unparen(expr), type, globals);
  const inner = isInterface(type) ? null : ownValue(f, unparen(expr), type, globals);
  if (inner === null) return null;
  const data = shapeOf(type).isDirect ? inner : addressOf(() => define(symbols, type, inner, "readOnly"));
  return (out, offset) => data(out, out.address(offset, typeWord(symbols, type, target)));
}

function ownValue(f: Frame, expr: Expr, type: Type, globals: KnownGlobals): Writer | null {
  const { symbols } = f.b;
  const { value } = expr;
  if (value?.kind === "string") return stringHeader(symbols, value.value);
  if (value !== null) {
    const scalars = shapeOf(type).scalars ?? [];
    return (out, offset) => {
      for (const [i, bits] of constantBits(value, type).entries())
        out.integer(offset + scalars[i].offset, sizeOfTy(scalars[i].type), bits);
    };
  }
  if (f.hoisted.has(expr)) return null;
  const code = staticFunction(f, expr);
  if (code !== null) return addressOf(() => symbols.funcval(code.symbol));
  if (expr.kind === "CompositeLit") return literalValue(f, expr, type, globals);
  if (globals === null) return null;
  switch (expr.kind) {
    case "Ident":
      return expr.obj?.kind === "var" ? (globals.get(expr.obj) ?? null) : null;
    case "FuncLit":
      return addressOf(() => symbols.funcval(defineLiteral(f.declaration, expr).symbol));
    case "Unary": {
      const operand = unparen(expr.x);
      const name = operand.kind === "Selector" && operand.selection === null ? operand.name : operand;
      if (expr.op !== "&") return null;
      if (operand.kind === "CompositeLit") return literalValue(f, operand, type, globals);
      const variable = name.kind === "Ident" ? name.obj : null;
      return variable?.kind === "var" ? addressOf(() => storageSymbol(f.declaration, variable)) : null;
    }
    case "Call": {
      if (!expr.fun.isType) return null;
      const [arg] = expr.args;
      const from = f.typeOf(arg);
      const isBytes = under(type).kind === "slice" && shapeOf(elemOf(type)).size === 1;
      if (arg.value?.kind === "string" && isBytes) return byteSlice(symbols, arg.value.value);
      return isNil(from) || isInterface(type) || identical(under(from), under(type))
        ? staticValue(f, arg, type, globals)
        : null;
    }
    default:
      return null;
  }
}

function literalValue(f: Frame, lit: CompositeLit, type: Type, globals: KnownGlobals): Writer | null {
  const { kind } = under(type);
  if (kind === "map") return null;
  if (kind === "slice" || isPointer(type)) {
    const object = kind === "slice" ? backingArray(lit, type) : elemOf(type);
    const contents = globals === null ? null : literalValue(f, lit, object, globals);
    if (contents === null) return null;
    const base = addressOf(() => define(f.b.symbols, object, contents, "writable"));
    return kind === "slice" ? sliceHeader(base, underAs(object, "array").length) : base;
  }
  const parts: [Writer, number][] = [];
  for (const { value, type: memberType, offset, isBlank } of membersOf(lit, type)) {
    const write = staticValue(f, value, memberType, globals);
    if (write === null) return null;
    if (!isBlank) parts.push([write, offset]);
  }
  return (out, offset) => {
    for (const [write, within] of parts) write(out, offset + within);
  };
}
