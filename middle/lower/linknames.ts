// Finds the names that a package offers to `//go:linkname`, and the uses that lowered code makes of others' names. The
// standard library's own uses are trusted.

import { PackageState } from "../../frontend/check/state.ts";
import type { CheckedPackage } from "../../frontend/session.ts";
import type { FuncObj, VarObj } from "../../frontend/types/objects.ts";
import { sameSignature } from "../analysis/calls.ts";
import { pathOf } from "../metadata/items.ts";
import {
  type CallShape,
  extentOf,
  findMismatch,
  isRuntimeName,
  type Offering,
  type Pull,
} from "../metadata/linknames.ts";
import { declaredSymbol, globalSymbol } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { type Arch, assignSignature, type Passed, type Signature } from "../ssa/signature.ts";
import type { Symbols } from "./symbols.ts";

/** Any other variable that no package defines is a new one, as in gc. */
const isRuntimeVariable = (symbol: string): boolean => isRuntimeName(symbol) || symbol.startsWith("_cgo_");

export function findOffers(arch: Arch, { pkg, initialisation }: CheckedPackage): Offering {
  const isStandard = pkg.isStandard;
  const marked = new Set(pkg.linknames.values());
  const offers: Record<string, CallShape | null> = {};
  const internals: Record<string, CallShape | null> = {};
  if (isStandard && pkg.linknamed.size === 0) return { offers, internals };
  for (const variable of initialisation.globals) {
    const symbol = globalSymbol(variable);
    if (isStandard && isRuntimeVariable(symbol)) (pkg.linknamed.has(variable.name) ? offers : internals)[symbol] = null;
  }
  for (const fn of pkg.functions.keys()) {
    // The runtime's assembly has only its declarations to describe it.
    if (fn.type.typeParams.length > 0 || !(fn.hasBody || (pkg.path === "runtime" && fn.linkname === null))) continue;
    const symbol = declaredSymbol(fn);
    const isMarked = marked.has(symbol) || (fn.type.receiver === null && pkg.linknamed.has(fn.name));
    if (isMarked || !isStandard) offers[symbol] = definedShape(arch, fn);
    else if (pkg.path === "runtime") internals[symbol] = definedShape(arch, fn);
  }
  return { offers, internals };
}

const paramsOf = ({ type }: FuncObj): readonly VarObj[] =>
  type.receiver ? [type.receiver, ...type.params] : type.params;

function signatureOf(arch: Arch, params: readonly VarObj[], results: readonly VarObj[]): Signature {
  const passable = ({ type }: VarObj) => shapeOf(type);
  return assignSignature(arch, params.map(passable), results.map(passable));
}

function shapeFor(signature: Signature, params: readonly Passed[], results: readonly Passed[]): CallShape {
  const resultOffset = signature.results.find(({ register }) => register < 0)?.offset ?? -1;
  return { params: extentOf(params), results: extentOf(results), resultOffset, stackSize: signature.stackSize };
}

function definedShape(arch: Arch, fn: FuncObj): CallShape {
  const params = paramsOf(fn);
  const signature = signatureOf(arch, params, fn.type.results);
  let named = params.length;
  while (fn.hasBody && named > 0 && ["", "_"].includes(params[named - 1].name)) named--;
  const needed = named === params.length ? signature : signatureOf(arch, params.slice(0, named), []);
  return shapeFor(signature, needed.params, signature.results);
}

interface Use {
  readonly user: Func;
  readonly value: Value;
}

/** The symbol that a value calls, or whose address or funcval it is. */
function symbolUsedBy(value: Value): string | null {
  return value.op === Op.Call ? value.call.callee : value.op === Op.Addr ? withoutFuncval(value.symbol) : null;
}

const withoutFuncval = (symbol: string): string => (symbol.endsWith("·f") ? symbol.slice(0, -2) : symbol);

/** Gives the declarations that the link step must check. */
export function examinePulls(symbols: Symbols): Pull[] {
  const pulled = [...symbols.pulled].filter(
    (obj) =>
      obj.pkg instanceof PackageState &&
      !obj.pkg.isStandard &&
      (obj.kind === "func" || isRuntimeVariable(globalSymbol(obj))),
  );
  if (pulled.length === 0) return [];
  const uses = new Map(pulled.map((obj): [string | null, Use[]] => [globalSymbol(obj), []]));
  for (const user of symbols.funcs) {
    for (const block of user.blocks)
      for (const value of block.values) uses.get(symbolUsedBy(value))?.push({ user, value });
  }
  const offersOf = (path: string) => symbols.dependencies.offers(path);

  return pulled.flatMap((obj): Pull[] => {
    const symbol = globalSymbol(obj);
    const signature = obj.kind === "func" ? signatureOf(symbols.arch, paramsOf(obj), obj.type.results) : null;
    const own = (uses.get(symbol) ?? []).filter(
      ({ value }) => value.op !== Op.Call || (signature !== null && sameSignature(signature, value.call.signature)),
    );
    const calls = own.filter(({ value }) => value.op === Op.Call);
    const shape = signature && shapeFor(signature, signature.params, calls.flatMap(resultsRead));
    if (symbol in offersOf("runtime") || isRuntimeName(symbol)) calls.forEach(leakArguments);

    const declarer = symbols.dependencies.declarer(symbol, obj.pkg?.path ?? "");
    const offers = ["runtime", ...(declarer === null ? [] : [pathOf(declarer)])]
      .map(offersOf)
      .find((table) => symbol in table);
    if (offers !== undefined && findMismatch(shape, offers[symbol]) === null) return [];

    for (const { user } of own) user.flags |= FuncFlag.NoInline | FuncFlag.NoCopy;
    const holders = symbols.data.filter(
      ({ name, contents }) =>
        withoutFuncval(name) !== symbol &&
        contents.some((datum) => datum.kind === "address" && withoutFuncval(datum.symbol) === symbol),
    );
    const users = [...new Set([...own.map(({ user }) => user.name), ...holders.map(({ name }) => name)])];
    const { file, line, column } = symbols.position(obj.pos);
    return [{ symbol, place: `${file}:${line}:${column}`, shape, users }];
  });
}

function resultsRead({ user, value: call }: Use): Passed[] {
  const { results } = call.call.signature;
  return user.blocks
    .flatMap(({ values, controls }) => [...values.flatMap(({ args }) => args), ...controls])
    .filter(({ op, args }) => op === Op.Result && args[0] === call)
    .map(({ aux }) => results[aux]);
}

/**
 * The runtime copies pointers as bytes, so its summaries miss flows that its usual callers state themselves. As in gc,
 * all that is passed escapes unless the declaration says `//go:noescape`.
 */
function leakArguments({ user, value: call }: Use): void {
  if (call.call.leaks !== "summary") return;
  const { block, args, pos } = call;
  const leaks = call.call.signature.params.flatMap((param, index) =>
    param.type === Ty.Ptr ? user.newValue(block, Op.Leak, Ty.Void, [args[index]], pos, param.block ? 1 : 0) : [],
  );
  block.values.splice(block.values.indexOf(call), 0, ...leaks);
}
