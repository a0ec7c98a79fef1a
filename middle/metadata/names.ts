// The two spellings of a type, and the names of symbols, as gc writes them. A link name is unique to its type in the
// whole program; a display name is what reflect and panics show. Both hold one character for each byte only after
// `utf8`.

import { quote } from "../../frontend/constant/index.ts";
import { isExported } from "../../frontend/types/index.ts";
import { BasicKind, type FuncType, type NamedType, type Type } from "../../frontend/types/model.ts";
import type { FuncObj, Package, VarObj } from "../../frontend/types/objects.ts";

export const utf8 = (text: string): string => Buffer.from(text, "utf8").toString("latin1");

/** Dots in the last element of the path are escaped, so that the next dot always ends the package. */
export function symbolPrefix(pkg: Pick<Package, "path">): string {
  const { path } = pkg;
  const last = path.lastIndexOf("/") + 1;
  return path.includes(".", last) ? path.slice(0, last) + path.slice(last).replaceAll(".", "%2e") : path;
}

export const initSymbol = (pkg: Pick<Package, "path">): string => `${symbolPrefix(pkg)}.init`;
/** That, or one of the package's functions named `init`. A method of the name has a dot before it. */
export const isInitialiser = (symbol: string): boolean => /(^|\/)[^./]+\.init(\.\d+)?$/.test(symbol);

/** A field or method's name, with its package where that is part of its identity. */
export function memberName(member: VarObj | FuncObj): string {
  return isExported(member.name) || member.pkg === null ? member.name : `${symbolPrefix(member.pkg)}.${member.name}`;
}

export function typeArgList(args: readonly Type[], outer: readonly Type[] = []): string {
  const groups = [outer, args].filter((group) => group.length > 0);
  return groups.length === 0 ? "" : `[${groups.map((group) => group.map(linkName).join(",")).join(";")}]`;
}

function localName(type: NamedType, link: boolean): string {
  const { name, localIndex } = type.obj;
  return (
    name +
    (type.width?.suffix ?? "") +
    typeArgList(type.typeArgs, type.outerTypeArgs) +
    (link && localIndex > 0 ? `·${localIndex}` : "")
  );
}

const linkNames = new WeakMap<Type, string>();

export function linkName(type: Type): string {
  let name = linkNames.get(type);
  if (name === undefined) {
    name = spell(type, true);
    linkNames.set(type, name);
  }
  return name;
}

export const displayName = (type: Type): string => spell(type, false);

function spell(type: Type, link: boolean): string {
  const inner = link ? linkName : displayName;
  switch (type.kind) {
    case "basic":
      return type.basic === BasicKind.UnsafePointer ? "unsafe.Pointer" : BasicKind[type.basic].toLowerCase();
    case "named": {
      const { pkg } = type.obj;
      return (pkg === null ? "" : `${link ? symbolPrefix(pkg) : pkg.name}.`) + localName(type, link);
    }
    case "pointer":
      return `*${inner(type.elem)}`;
    case "slice":
      return `[]${inner(type.elem)}`;
    case "array":
      return `[${type.length}]${inner(type.elem)}`;
    case "map":
      return `map[${inner(type.key)}]${inner(type.elem)}`;
    case "chan": {
      const elem = inner(type.elem);
      if (type.dir === "both") return elem.startsWith("<-") ? `chan (${elem})` : `chan ${elem}`;
      return type.dir === "send" ? `chan<- ${elem}` : `<-chan ${elem}`;
    }
    case "func":
      return `func${spellSignature(type, inner)}`;
    case "struct":
      return braced(
        "struct",
        type.fields.map((field) => spellField(field, link)),
      );
    case "interface":
      return braced(
        "interface",
        type.methods.map((method) => spellMethod(method, link)),
      );
    default:
      throw new Error(`a ${type.kind} has no name at run time`);
  }
}

const braced = (keyword: string, members: string[]): string =>
  members.length === 0 ? `${keyword} {}` : `${keyword} { ${members.join("; ")} }`;

function spellSignature(type: FuncType, inner: (type: Type) => string): string {
  const params = type.params.map((param) => inner(param.type));
  if (type.variadic) params.push(`...${params.pop()?.slice("[]".length)}`);
  const results = type.results.map((result) => inner(result.type)).join(", ");
  const count = type.results.length;
  return `(${params.join(", ")})${count === 0 ? "" : count === 1 ? ` ${results}` : ` (${results})`}`;
}

function spellMethod(method: FuncObj, link: boolean): string {
  if (link) return methodKey(method);
  const qualifier = isExported(method.name) || method.pkg === null ? "" : `${method.pkg.name}.`;
  return qualifier + method.name + spellSignature(method.type, displayName);
}

function spellField(field: VarObj, link: boolean): string {
  const type = link ? linkName(field.type) : displayName(field.type);
  const name = link ? memberName(field) : field.name;
  const tag = field.tag === "" ? "" : ` ${quote(field.tag)}`;
  if (!field.embedded) return `${name} ${type}${tag}`;
  return (!link || isNamedAfterItsType(field) ? type : `${name} = ${type}`) + tag;
}

/** False for a field embedded through an alias, whose name a symbol must spell out. */
function isNamedAfterItsType(field: VarObj): boolean {
  const type = field.type.kind === "pointer" ? field.type.elem : field.type;
  if (type.kind !== "named" || localName(type, true) !== field.name) return false;
  return isExported(field.name) || type.obj.pkg?.path === field.pkg?.path;
}

/** Equal for two methods exactly when one can implement the other. */
export const methodKey = (method: FuncObj): string => memberName(method) + spellSignature(method.type, linkName);

export function globalSymbol(obj: VarObj | FuncObj): string {
  return obj.linkname ?? `${obj.pkg === null ? "go:builtin" : symbolPrefix(obj.pkg)}.${obj.name}`;
}

/** `main.T.M`, `main.(*T).M` or `main.T.M[int]`, whether the method is declared for that receiver or reached through a wrapper. */
export function methodSymbol(receiver: Type, method: FuncObj): string {
  const base = receiver.kind === "pointer" ? receiver.elem : receiver;
  const pkg = base.kind === "named" ? base.obj.pkg : null;
  const name = base.kind === "named" ? localName(base, true) : linkName(base);
  const prefix = pkg === null ? "go:" : `${symbolPrefix(pkg)}.`;
  const member = pkg?.path === method.pkg?.path ? method.name : memberName(method);
  return `${prefix}${base === receiver ? name : `(*${name})`}.${member}${typeArgList(method.typeArgs)}`;
}

/** The symbol of a declared function or concrete method. */
export const declaredSymbol = (fn: FuncObj): string =>
  fn.type.receiver === null ? globalSymbol(fn) : methodSymbol(fn.type.receiver.type, fn);
