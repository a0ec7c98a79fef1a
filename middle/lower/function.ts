// Declared functions, instances of generic ones, and what every body has: a prologue and returns.

import { debuggerAnchor } from "../../abi/dwarf.ts";
import type { Expr } from "../../frontend/syntax/ast.ts";
import type { Pos } from "../../frontend/syntax/source.ts";
import { Substitution, simdBehindObject, type Width } from "../../frontend/types/index.ts";
import type { FuncType, Type } from "../../frontend/types/model.ts";
import type { FuncObj, Package } from "../../frontend/types/objects.ts";
import { analyseFunction } from "../closures/captures.ts";
import { functionItem } from "../metadata/items.ts";
import { globalSymbol, methodSymbol, typeArgList } from "../metadata/names.ts";
import { pointerWords, shapeOf } from "../metadata/shape.ts";
import { FuncFlag } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { alignUp } from "../ssa/signature.ts";
import { Builder, type FuncShape, type Operand, placeAt } from "./builder.ts";
import { noteRuntimeRecords } from "./debugging.ts";
import { openDeferFrame } from "./defer.ts";
import { evaluateAs } from "./expr.ts";
import { Declaration, Frame } from "./frame.ts";
import { type Intrinsic, intrinsicFor } from "./intrinsics.ts";
import { paramTypes, resultTypes } from "./methods.ts";
import { leaveRangeBody } from "./range-func.ts";
import { lowerStatement } from "./stmt.ts";
import { generatedPosition, type Symbols } from "./symbols.ts";
import { weighSource } from "./weight.ts";
import { branchOnWidth, simdInSyntax, widthsFor } from "./widths.ts";

const specialFlags = new Map([
  // `recover` sees through these.
  ["reflect.callReflect", FuncFlag.Wrapper],
  ["reflect.callMethod", FuncFlag.Wrapper],
  // Every way of reaching a method by reflection goes through these.
  ["reflect.(*rtype).Method", FuncFlag.ReflectsMethods | FuncFlag.NoInline],
  ["reflect.Value.Method", FuncFlag.ReflectsMethods | FuncFlag.NoInline],
  // Programs look for this frame in the text that it returns, where an inlined one is written otherwise.
  ["runtime/debug.Stack", FuncFlag.NoInline],
]);
/** The first language version with a loop variable for each iteration. */
export const perIterationMinor = 22;

export const hasDirective = (fn: FuncObj, name: string): boolean =>
  fn.directives.some((directive) => directive.name === name);

/** `width` is that of a function whose signature reaches a portable vector. */
export function requestInstance(
  symbols: Symbols,
  name: string,
  generic: FuncObj,
  typeArgs: readonly Type[],
  width: Width | null = null,
): string {
  return symbols.request(name, () => lowerFunction(symbols, generic, name, typeArgs, width));
}

/** Sees to it that a declared function or method gets compiled, here or by its own package, and for every width. */
export function requestFunction(symbols: Symbols, fn: FuncObj, name: string): string {
  const intrinsic = intrinsicFor(fn, name);
  if (!fn.hasBody && intrinsic === null) {
    if (fn.linkname !== null) symbols.pulled.add(fn);
    const item = symbols.dependencies.declarer(name, fn.pkg?.path ?? "");
    if (item !== null) symbols.needs.add(item);
  } else if (fn.pkg?.path !== symbols.path) {
    if (!symbols.has(name)) symbols.needs.add(functionItem(fn));
    symbols.request(name, () => {});
  } else {
    symbols.items.add(functionItem(fn));
    const widths = widthsFor(symbols, simdBehindObject(fn));
    for (const width of widths.length === 0 ? [null] : widths) {
      const own = width === null ? name : symbolAtWidth(fn, width);
      symbols.roots.add(own);
      symbols.request(own, () =>
        intrinsic === null
          ? lowerFunction(symbols, fn, own, null, width)
          : defineIntrinsic(symbols, fn, own, intrinsic),
      );
    }
  }
  return name;
}

function symbolAtWidth(fn: FuncObj, width: Width): string {
  const { receiver } = fn.type;
  if (receiver === null) return globalSymbol(fn) + width.suffix;
  return methodSymbol(new Substitution([], [], width).apply(receiver.type), fn);
}

const shapeOfFunction = (type: FuncType): FuncShape => ({
  params: type.receiver === null ? paramTypes(type) : [type.receiver.type, ...paramTypes(type)],
  results: resultTypes(type),
});

/** A function that names another package's intrinsic through a linkname is defined by each that does. */
function defineIntrinsic(symbols: Symbols, fn: FuncObj, name: string, intrinsic: Intrinsic): void {
  const shape = shapeOfFunction(fn.type);
  const isOwn = fn.linkname === null || hasDirective(fn, "funcval:c");
  const flags =
    FuncFlag.Shared |
    (isOwn && fn.pkg?.path === "runtime" ? FuncFlag.Runtime : FuncFlag.None) |
    (hasDirective(fn, "go:nosplit") ? FuncFlag.NoSplit : FuncFlag.None);
  const b = new Builder(symbols, name, shape, flags, generatedPosition);
  b.return(intrinsic(b, b.parameters(), shape.results));
}

/** `callersWidth` is that of the code which names the function. */
export function functionSymbol(
  symbols: Symbols,
  fn: FuncObj,
  typeArgs: readonly Type[],
  callersWidth: Width | null,
): string {
  const width = callersWidth && simdBehindObject(fn) && callersWidth;
  const name = width === null ? globalSymbol(fn) : symbolAtWidth(fn, width);
  if (typeArgs.length === 0) return requestFunction(symbols, fn, name);
  return requestInstance(symbols, name + typeArgList(typeArgs), fn, typeArgs, width);
}

/** The flags of all the code that is written in a package. */
export const flagsOfPackage = ({ dependencies }: Symbols, pkg: Package | null): number =>
  dependencies.flagsOf(pkg?.path ?? "") |
  (pkg?.path === "runtime" ? FuncFlag.Runtime : FuncFlag.None) |
  (pkg?.isStandard ? FuncFlag.Standard : FuncFlag.None);

/** `typeArgs` makes it an instance, which belongs to no package. */
export function lowerFunction(
  symbols: Symbols,
  fn: FuncObj,
  name: string,
  typeArgs: readonly Type[] | null,
  width: Width | null,
): void {
  const { body } = symbols.session.declarationOf(fn);
  if (body === null) throw new Error(`${name} has no body`);
  const substitution = (typeArgs ?? width) && new Substitution(fn.type.typeParams, typeArgs ?? [], width);
  const widths = widthsFor(symbols, width === null ? simdInSyntax(fn.pkg, body) : null);
  if (widths.length > 0) {
    const flags = FuncFlag.Wrapper | FuncFlag.NoInline | (typeArgs === null ? 0 : FuncFlag.Shared);
    const shape = shapeOfFunction(substitution?.applySignature(fn.type) ?? fn.type);
    const b = new Builder(symbols, name, shape, flags, symbols.position(fn.pos));
    const params = b.parameters();
    branchOnWidth(b, widths, (each) => {
      const copy = symbols.request(name + each.suffix, (own) => lowerFunction(symbols, fn, own, typeArgs, each));
      b.return(b.call(Op.Call, copy, params, shape.results));
      b.abandon();
    });
    return;
  }
  const unwanted =
    (hasDirective(fn, "go:norace") ? FuncFlag.Racing | FuncFlag.Watched : 0) |
    (hasDirective(fn, "funcval:preemptible") ? FuncFlag.Runtime : 0);
  const inherited = (typeArgs === null ? 0 : FuncFlag.Shared) | (flagsOfPackage(symbols, fn.pkg) & ~unwanted);
  const perIteration = (pos: Pos) => symbols.session.languageMinor(fn.pkg, pos) >= perIterationMinor;
  const declaration = new Declaration(symbols, name, inherited, substitution, perIteration, (context) =>
    analyseFunction(fn.type, body, context),
  );
  const staysOutOfLine = ["go:noinline", "go:uintptrescapes", "go:norace", "go:cgo_unsafe_args"].some((directive) =>
    hasDirective(fn, directive),
  );
  const flags =
    inherited |
    (staysOutOfLine ? FuncFlag.NoInline : 0) |
    (inherited & FuncFlag.Runtime && hasDirective(fn, "funcval:inline") ? FuncFlag.Inline : 0) |
    (hasDirective(fn, "go:nosplit") ? FuncFlag.NoSplit : 0) |
    (specialFlags.get(name) ?? 0);
  const { root } = declaration.captures;
  const shape = { params: root.params.map(({ type }) => type), results: root.results.map(({ type }) => type) };
  const b = new Builder(symbols, name, shape, flags, symbols.position(fn.pos));
  const f = new Frame(b, declaration, root);
  if (name === debuggerAnchor) noteRuntimeRecords(b);
  if (hasDirective(fn, "go:cgo_unsafe_args")) lowerWithArgumentsInMemory(f);
  else lowerBody(f, b.parameters());
}

/** cgo's stubs give C the address of the first parameter, and C finds the others and the results where ABI0 has them. */
function lowerWithArgumentsInMemory(f: Frame): void {
  const { b, scope } = f;
  const params = b.parameters();
  const variables = [...scope.params, ...scope.results];
  const offsets: number[] = [];
  let end = 0;
  for (const variable of variables) {
    const { size, align } = shapeOf(variable.type);
    offsets.push(alignUp(end, variable === scope.results[0] ? 8 : align));
    end = offsets[offsets.length - 1] + size;
  }
  const pointers = variables.flatMap(({ type }, at) => pointerWords(shapeOf(type).layout, offsets[at]));
  const size = alignUp(Math.max(end, 1), 8);
  const block = b.allocate({ size, align: 8, pointers, stride: size }, "variable", "", true, true);
  for (const [at, variable] of variables.entries()) {
    f.places.set(variable, placeAt(block, variable.type, offsets[at]));
    if (at < params.length) b.store(f.placeOf(variable), params[at]);
  }
  lowerStatementsOfBody(f);
}

export function lowerBody(f: Frame, params: readonly Operand[]): void {
  const { scope } = f;
  for (const [i, variable] of scope.params.entries()) {
    if (variable.name !== "" && variable.name !== "_") f.declare(variable, params[i]);
  }
  for (const variable of scope.results) f.declare(variable, null, scope.deferFrame !== null);
  lowerStatementsOfBody(f);
}

function lowerStatementsOfBody(f: Frame): void {
  const { scope, b } = f;
  if (b.fuses) b.fn.sourceWeight = weighSource(f);
  if (scope.deferFrame !== null) openDeferFrame(f, scope.deferFrame, scope.body?.end ?? 0);
  if (scope.recoverable !== null) {
    b.fn.flags |= FuncFlag.NoInline;
    f.declare(scope.recoverable, { type: scope.recoverable.type, parts: b.runtime("recoverablePanic", [], [Ty.I64]) });
  }
  f.debugging?.enterBody();
  for (const stmt of scope.body?.stmts ?? []) lowerStatement(f, stmt);
  b.at(scope.body?.end ?? 0);
  if (scope.results.length === 0) leaveFunction(f);
}

export function returnResults(f: Frame): void {
  f.b.return(f.scope.results.map((result) => f.b.load(f.placeOf(result))));
}

/** Returns what the result variables hold. */
function leaveFunction(f: Frame): void {
  if (f.scope.home !== f.scope) leaveRangeBody(f, leaveFunction);
  else if (f.epilogue === null) returnResults(f);
  else f.epilogue();
}

export function lowerReturn(f: Frame, exprs: readonly Expr[], pos: Pos): void {
  const { b, scope } = f;
  const { results } = scope.home;
  const values =
    exprs.length === 0
      ? []
      : evaluateAs(
          f,
          exprs,
          results.map(({ type }) => type),
        );
  b.at(pos);
  if (values.length > 0 && scope.home === scope && f.epilogue === null && !results.some((result) => result.isShared)) {
    b.return(values);
    return;
  }
  const settled = values.length > 1 ? values.map((value) => b.snapshot(value)) : values;
  for (const [i, value] of settled.entries()) b.store(f.placeOf(results[i]), value);
  leaveFunction(f);
}
