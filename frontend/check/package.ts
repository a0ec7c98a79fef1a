// Checks a package from its parsed files: collects the declarations, resolves them, and then checks the bodies.

import {
  type ConstDecl,
  type Decl,
  type File,
  type FuncDecl,
  type Ident,
  type TypeDecl,
  unparen,
} from "../syntax/ast.ts";
import { type Entity, type Func, resolve } from "../types/entities.ts";
import { under } from "../types/predicates.ts";
import { checkInstantiationEnds, initialisationOrder } from "./cycles.ts";
import { checkType, makeConstants, makeGlobals, makeType } from "./declare.ts";
import { checkDirectives, collectLinknames } from "./directives.ts";
import { checkBody, makeFunction, splitReceiver } from "./function.ts";
import { checkImports, declareImports, type ResolveImport } from "./imports.ts";
import { type Scope, say } from "./scope.ts";
import { type Initialisation, type PackageState, References } from "./state.ts";

export interface CheckedFile {
  readonly tree: File;
  readonly scope: Scope;
}

/** Makes the objects of constants, variables and types, in order. */
export function forEachObject(c: Scope, decls: readonly Decl[], take: (name: Ident, entity: Entity) => void): void {
  let earlier: ConstDecl | null = null;
  for (const decl of decls) {
    if (decl.kind === "Type") take(decl.name, makeType(c, decl));
    if (decl.kind === "Func") take(decl.name, makeFunction(c, decl));
    if (decl.kind !== "Const" && decl.kind !== "Var") continue;
    if (decl.kind === "Const" && (decl.iota === 0 || decl.values.length > 0)) earlier = decl;
    const objects = decl.kind === "Const" ? makeConstants(c, decl, earlier) : makeGlobals(c, decl);
    for (const [i, name] of decl.names.entries()) take(name, objects[i]);
  }
}

export function checkPackage(
  pkg: PackageState,
  files: readonly CheckedFile[],
  resolveImport: ResolveImport,
): Initialisation {
  for (const { tree } of files) collectLinknames(pkg, tree);
  const objects: { readonly entity: Entity; readonly c: Scope }[] = [];
  for (const { tree, scope: c } of files) {
    if (tree.packageName.name !== pkg.name)
      c.error(tree.packageName, `package ${tree.packageName.name}; expected package ${pkg.name}`);
    if (tree.packageName.name === "_") c.error(tree.packageName, "invalid package name _");
    declareImports(
      c,
      tree.decls.filter((decl) => decl.kind === "Import"),
      resolveImport,
    );
    forEachObject(c, tree.decls, (name, entity) => {
      declareMember(c, name, entity);
      objects.push({ entity, c });
    });
  }
  collectMethods(pkg, files);
  const runDelayed = () => {
    for (let i = 0; i < pkg.delayed.length; i++) pkg.delayed[i]();
    pkg.delayed.length = 0;
  };
  for (const { entity, c } of objects) if (entity.kind === "typeName") checkType(c, entity);
  for (const { entity, c } of objects) {
    if (entity.kind === "func") void entity.type;
    else resolve(entity);
    if (entity.kind === "typeName") checkFieldsAndMethods(c, entity.name);
  }
  runDelayed();
  for (const { entity } of objects) {
    if (entity.kind === "func") checkFunction(pkg, entity);
    runDelayed();
  }
  const c = files[0].scope;
  for (const { tree, scope } of files) checkDirectives(scope, tree);
  const entities = objects.map(({ entity }) => entity);
  const globals = entities.filter((entity) => entity.kind === "var");
  const order = initialisationOrder(c, globals);
  for (const { scope } of files) checkImports(scope);
  if (pkg.mistakes.length === 0) checkInstantiationEnds(c);
  if (pkg.mistakes.length === 0) for (const check of pkg.final) check();
  pkg.localTypes.sort((a, b) => a.pos - b.pos);
  for (const [i, obj] of pkg.localTypes.entries()) obj.localIndex = i + 1;
  const declared = entities.filter((entity) => entity.kind === "func");
  return { globals, order, functions: declared.filter(({ name, type }) => name === "init" && type.receiver === null) };
}

function declareMember(c: Scope, name: Ident, entity: Entity): void {
  name.obj = entity;
  name.declares = true;
  const decl = entity.kind === "func" ? c.pkg.functions.get(entity)?.decl : undefined;
  if (name.name === "_" || decl?.receiver) return;
  if (name.name === "init" || (name.name === "main" && c.pkg.name === "main")) {
    if (decl === undefined) return c.error(name, `cannot declare ${name.name} - must be func`);
    const { params, results } = decl.signature;
    if (decl.typeParams.length > 0) c.error(decl.typeParams[0].pos, `func ${name.name} must have no type parameters`);
    if (params.length + results.length > 0)
      c.error(name, `func ${name.name} must have no arguments and no return values`);
    if (name.name === "init") return;
  }
  const earlier = c.pkg.members.get(name.name);
  if (earlier === undefined) c.pkg.members.set(name.name, entity);
  else c.redeclared(name, earlier.pos);
}

function collectMethods(pkg: PackageState, files: readonly CheckedFile[]): void {
  const types = new Map<string, TypeDecl>();
  for (const { tree } of files)
    for (const decl of tree.decls) if (decl.kind === "Type") types.set(decl.name.name, decl);
  for (const [obj, { decl, scope }] of pkg.functions) {
    const base = receiverBase(scope, decl, types);
    const entity = decl.name.obj as Func;
    if (base === null || obj.name === "_") continue;
    const methods = pkg.methods.get(base) ?? [];
    pkg.methods.set(base, methods);
    const earlier = methods.find((method) => method.name === obj.name);
    if (earlier === undefined) methods.push(entity);
    else scope.error(decl.name, `method ${base}.${obj.name} already declared at ${scope.place(earlier.pos)}`);
  }
}

/** The name of the defined type that a method belongs to, found through aliases. */
function receiverBase(c: Scope, { receiver }: FuncDecl, types: ReadonlyMap<string, TypeDecl>): string | null {
  if (receiver === null) return null;
  let pointers = 0;
  for (let written = receiver.typeExpr, steps = 0; steps <= types.size; steps++) {
    const { isPointer, base, params } = splitReceiver(written);
    const name = unparen(base);
    const decl = name.kind === "Ident" ? types.get(name.name) : undefined;
    pointers += Number(isPointer);
    if (decl === undefined || pointers > 1) return null;
    if (!decl.alias) return decl.name.name;
    // The receiver's type has no trace of an alias, so this one mistake is found here.
    if (steps > 0 && params.length > 0) {
      c.error(receiver.typeExpr, say`cannot define new methods on instantiated type ${written}`);
      return null;
    }
    written = decl.typeExpr;
  }
  return null;
}

function checkFieldsAndMethods(c: Scope, typeName: string): void {
  const obj = c.pkg.lookup(typeName);
  const struct = obj?.kind === "typeName" ? under(obj.type) : null;
  if (struct?.kind !== "struct") return;
  for (const { name, pos } of c.pkg.methodsOf(typeName)) {
    const clash = struct.fields.find((field) => field.name === name && field.pkg === c.pkg);
    if (clash === undefined) continue;
    c.error(pos, `field and method with the same name ${name}`);
    c.pkg.clashing.add(clash);
  }
}

function checkFunction(pkg: PackageState, obj: Func): void {
  const declared = pkg.functions.get(obj);
  if (declared === undefined) return;
  const { decl, scope } = declared;
  const c = scope.enter();
  c.references = new References();
  pkg.references.set(obj, c.references);
  if (decl.body !== null) checkBody(c, obj.type, decl.body);
  else if (decl.typeParams.length > 0) c.error(decl.name, "generic function is missing function body");
  else if (obj.name === "init" && decl.receiver === null) c.error(decl.name, "func init must have a body");
  else if (!pkg.isStandard && !pkg.hasForeignCode && !pkg.linknamed.has(obj.name) && obj.name !== "_") {
    c.finally(() => c.error(decl.name, "missing function body"));
  }
}
