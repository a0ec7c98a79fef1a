// Lowers some items of a package to SSA functions and data, with all that they use and that is not yet compiled.

import type { PackageState } from "../../frontend/check/state.ts";
import type { Initialisation, Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { methodSet, pointerTo } from "../../frontend/types/index.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { defineMethod } from "../metadata/descriptors.ts";
import { type Item, initName, nameOf, pathOf } from "../metadata/items.ts";
import type { Pull } from "../metadata/linknames.ts";
import { declaredSymbol, initSymbol, memberName } from "../metadata/names.ts";
import type { Arch } from "../ssa/signature.ts";
import type { Dependencies, Unit } from "../unit.ts";
import type { Embeds } from "./embed.ts";
import { equalFunc, hashFunc } from "./equality.ts";
import { requestFunction } from "./function.ts";
import { initialiseGlobals } from "./globals.ts";
import { applyProfile } from "./heat.ts";
import { examinePulls } from "./linknames.ts";
import { methodCode } from "./methods.ts";
import { type ClosureRecord, generatedPosition, Symbols } from "./symbols.ts";

/** A package that has just been checked, or one that is read back from its export data. */
export interface Source {
  readonly pkg: PackageState;
  readonly embeds: Embeds;
  initialisation(): Initialisation;
}

export interface LowerOptions {
  readonly arch: Arch;
  readonly dependencies: Dependencies;
  /** Is given what was decided for each declaration's closures. */
  readonly closures?: ClosureRecord[];
}

export interface Lowered extends Unit {
  /** Those asked for, and the package's others that they use. */
  readonly items: readonly Item[];
  /** The items of other packages that the optimiser will ask about. */
  readonly needs: readonly Item[];
  readonly pulls: readonly Pull[];
}

export function lowerItems(session: Session, source: Source, items: readonly Item[], options: LowerOptions): Lowered {
  const { arch, dependencies, closures = null } = options;
  const { path } = source.pkg;
  const symbols = new Symbols(session, arch, path, dependencies, { equalFunc, hashFunc, methodCode }, closures);
  const isOwn = (item: Item) => pathOf(item) === path;
  // A declaration without a body may stand for one of the package's own functions.
  for (let wanted = items; wanted.length > 0; ) {
    for (const item of wanted) {
      symbols.items.add(item);
      requestItem(symbols, source, nameOf(item));
    }
    const known = symbols.funcs.length;
    symbols.defineRequested();
    for (const fn of symbols.funcs.slice(known)) applyProfile(symbols, fn);
    wanted = [...symbols.needs].filter((item) => isOwn(item) && !symbols.items.has(item));
  }
  refuseHugeSignatures(symbols);
  const pulls = examinePulls(symbols);
  // A literal or an object may have been kept where the instance that it belongs to was not.
  const isNew = ({ name }: { readonly name: string }) => symbols.roots.has(name) || !dependencies.defines(name);
  return {
    funcs: symbols.funcs.filter(isNew),
    data: symbols.data.filter(isNew),
    roots: symbols.roots,
    items: [...symbols.items],
    needs: [...symbols.needs].filter((item) => !isOwn(item)),
    pulls,
  };
}

function requestItem(symbols: Symbols, source: Source, name: string): void {
  const { pkg } = source;
  if (name === initName) {
    symbols.request(initSymbol(pkg), () => initialiseGlobals(symbols, pkg, source.initialisation(), source.embeds));
    return;
  }
  const [, first, separator, member] = /^([^.:]+)([.:]?)(.*)$/.exec(name) ?? [];
  const obj = pkg.lookup(first);
  if (obj?.kind === "typeName" && separator === ":") {
    for (const type of [obj.type, pointerTo(obj.type)]) {
      const selection = methodSet(type).find((method) => memberName(method.obj) === member);
      if (selection !== undefined)
        for (const symbol of defineMethod(symbols, type, selection)) symbols.roots.add(symbol);
    }
    return;
  }
  const type = obj?.kind === "typeName" ? obj.type : null;
  const fn = type?.kind === "named" ? type.methods.find((method: FuncObj) => method.name === member) : obj;
  if (fn?.kind !== "func") throw new Error(`package ${pkg.path} has no ${name}`);
  requestFunction(symbols, fn, declaredSymbol(fn));
}

function refuseHugeSignatures({ funcs }: Symbols): void {
  const huge = funcs.filter(({ signature, pos }) => signature.stackSize >= 2 ** 30 && pos !== generatedPosition);
  if (huge.length > 0)
    throw new CompileError(huge.map(({ pos }) => ({ ...pos, message: "stack frame too large (>1GB)" })));
}
