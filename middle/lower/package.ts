// Lowers a checked package to SSA functions and data.

import { PackageState } from "../../frontend/check/state.ts";
import type { CheckedPackage, Session } from "../../frontend/session.ts";
import type { Expr, FuncDecl } from "../../frontend/syntax/ast.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import type { FuncObj, VarObj } from "../../frontend/types/objects.ts";
import { analyseExpressions } from "../closures/captures.ts";
import { forEachOperand } from "../closures/operands.ts";
import { isString } from "../metadata/kinds.ts";
import { globalSymbol, symbolPrefix } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { FuncFlag } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import type { Arch } from "../ssa/signature.ts";
import type { Dependencies, Unit } from "../unit.ts";
import { valuesOfAssignment } from "./assign.ts";
import { Builder } from "./builder.ts";
import { type EmbeddedFile, embeddedValue } from "./embed.ts";
import { Declaration, Frame } from "./frame.ts";
import { lowerFunction, perIterationMinor } from "./function.ts";
import { coerce, smallValues } from "./interfaces.ts";
import { intrinsicFor } from "./intrinsics.ts";
import { recordLinknames } from "./linknames.ts";
import { declaredMethod, paramTypes, resultTypes } from "./methods.ts";
import { staticValue, type Writer } from "./static-data.ts";
import { type ClosureRecord, DataWriter, generatedPosition, Symbols } from "./symbols.ts";

export interface LowerOptions {
  readonly arch: Arch;
  readonly dependencies: Dependencies;
  /** By the name of the variable. */
  readonly embeds?: ReadonlyMap<string, readonly EmbeddedFile[]>;
}

export interface LoweredPackage extends Unit {
  /** The symbol of the initialiser, or null if there is nothing to run. */
  readonly init: string | null;
  readonly closures: readonly ClosureRecord[];
}

export function lowerPackage(session: Session, checked: CheckedPackage, options: LowerOptions): LoweredPackage {
  const prefix = symbolPrefix(checked.pkg);
  const symbols = new Symbols(session, options.arch, prefix, options.dependencies);
  const inits: string[] = [];
  for (const decl of checked.files.flatMap((file) => file.decls)) {
    if (decl.kind !== "Func" || decl.obj === null || decl.name.name === "_" || decl.obj.type.typeParams.length > 0)
      continue;
    const isInit = decl.name.name === "init" && decl.receiver === null;
    if (isInit) inits.push(`${prefix}.init.${inits.length}`);
    const name = isInit
      ? inits[inits.length - 1]
      : decl.receiver === null
        ? globalSymbol(decl.obj)
        : declaredMethod(symbols, decl.obj);
    defineFunction(symbols, decl, decl.obj, name);
  }
  const init = initialiseGlobals(symbols, checked, options, inits);
  symbols.defineRequested();
  refuseHugeSignatures(symbols);
  recordLinknames(symbols, checked, options.dependencies);
  return { funcs: symbols.funcs, data: symbols.data, init, closures: symbols.closures };
}

function refuseHugeSignatures({ funcs }: Symbols): void {
  const huge = funcs.filter(({ signature, pos }) => signature.stackSize >= 2 ** 30 && pos !== generatedPosition);
  if (huge.length > 0)
    throw new CompileError(huge.map(({ pos }) => ({ ...pos, message: "stack frame too large (>1GB)" })));
}

/** Every symbol must lie below 2 GiB. */
function refuseHugeGlobals(symbols: Symbols, globals: readonly VarObj[]): void {
  const huge = globals.filter(({ name, type }) => name !== "_" && shapeOf(type).size > 2e9);
  if (huge.length === 0) return;
  throw new CompileError(
    huge.map(({ name, pos }) => ({ ...symbols.position(pos), message: `${name}: symbol too large (>2GB)` })),
  );
}

function defineFunction(symbols: Symbols, decl: FuncDecl, fn: FuncObj, name: string): void {
  const intrinsic = intrinsicFor(fn, name);
  if (intrinsic !== null) {
    // A function that names another package's intrinsic through a linkname is defined by each that does.
    const shape = { params: paramTypes(fn.type), results: resultTypes(fn.type) };
    const flags = FuncFlag.Shared | (fn.pkg?.path === "runtime" ? FuncFlag.Runtime : FuncFlag.None);
    const b = new Builder(symbols, name, shape, flags, symbols.position(fn.pos));
    b.return(intrinsic(b, b.parameters(), shape.results));
  } else if (decl.body !== null) {
    lowerFunction(symbols, fn, name, null);
  }
}

function hasCall(expr: Expr): boolean {
  let found = expr.kind === "Call" && !expr.fun.isType && expr.value === null;
  forEachOperand(expr, (operand) => {
    found ||= hasCall(operand);
  });
  return found;
}

function initialiseGlobals(
  symbols: Symbols,
  checked: CheckedPackage,
  options: LowerOptions,
  inits: readonly string[],
): string | null {
  const { pkg, initOrder, files } = checked;
  const name = `${symbolPrefix(pkg)}.init`;
  const flags = pkg.path === "runtime" ? FuncFlag.Runtime : FuncFlag.None;
  const perIteration = (pos: number) => symbols.session.languageMinor(pkg, pos) >= perIterationMinor;
  const exprs = initOrder.map(({ rhs }) => rhs);
  const declaration = new Declaration(symbols, name, flags, null, perIteration, (context) =>
    analyseExpressions(exprs, context),
  );
  const b = new Builder(
    symbols,
    name,
    { params: [], results: [] },
    flags,
    exprs.length === 0 ? generatedPosition : symbols.position(exprs[0].pos),
  );
  const f = new Frame(b, declaration, declaration.captures.root);

  const globals = files.flatMap(({ decls }) =>
    decls.flatMap((decl) => (decl.kind === "Var" ? decl.names.map(({ obj }) => obj as VarObj) : [])),
  );
  refuseHugeGlobals(symbols, globals);
  const statics = new Map<VarObj, Writer>();
  for (const variable of globals) {
    const embedded = options.embeds?.get(variable.name);
    if (embedded !== undefined) statics.set(variable, embeddedValue(symbols, variable, embedded));
  }
  const unchanged = new Map(statics);
  let isNeeded = inits.length > 0;
  let hasRunCode = false;
  for (const { lhs, rhs } of initOrder) {
    const known = lhs.length === 1 ? staticValue(f, rhs, lhs[0].type, unchanged) : null;
    if (known !== null) {
      statics.set(lhs[0], known);
      // The link step may give a string another value.
      if (!hasRunCode && !isString(lhs[0].type)) unchanged.set(lhs[0], known);
      continue;
    }
    isNeeded = true;
    hasRunCode ||= hasCall(rhs);
    if (hasRunCode) unchanged.clear();
    b.at(rhs.pos);
    valuesOfAssignment(f, lhs.length, rhs).forEach((value, i) => {
      if (lhs[i].name !== "_") b.store(f.locateVariable(lhs[i]), coerce(b, value, lhs[i].type));
    });
  }
  for (const variable of globals) {
    if (variable.name === "_") continue;
    const out = new DataWriter();
    const write = statics.get(variable);
    write?.(out, 0);
    // Through a linkname, a variable without a value may be another package's.
    const mayBeForeign = write === undefined && pkg instanceof PackageState && pkg.linknamed.has(variable.name);
    const symbol = globalSymbol(variable);
    const kind = symbol === smallValues ? "readOnly" : mayBeForeign ? "shared" : "writable";
    symbols.object(symbol, shapeOf(variable.type).layout, out, kind);
  }
  for (const init of inits) b.call(Op.Call, init, [], []);
  b.return([]);
  if (!isNeeded) symbols.funcs.splice(symbols.funcs.indexOf(b.fn), 1);
  return isNeeded ? name : null;
}
