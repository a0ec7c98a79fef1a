// Finds fields and methods, promoted ones too. The search is breadth first over embedded fields: a name must occur
// exactly once at the shallowest depth where it occurs at all.

import { none } from "./entities.ts";
import { identical } from "./identical.ts";
import type { NamedType, Type } from "./model.ts";
import { compareNames, hasName, nameKey } from "./names.ts";
import type { FuncObj, Package, Selection, VarObj } from "./objects.ts";
import { under } from "./predicates.ts";

export interface Member extends Selection {
  /** A pointer is followed on the way to the member. */
  readonly indirect: boolean;
}

/** A type whose members are promoted. */
interface Embedding {
  readonly type: Type;
  readonly path: readonly number[];
  readonly indirect: boolean;
  /** It is embedded more than once at this depth, so its members are ambiguous. */
  repeated: boolean;
}

/** The outermost embedding, or null for a pointer to an interface or type parameter, which has no members. */
function rootOf(type: Type): Embedding | null {
  const underlying = type.kind === "named" ? type.underlying : type;
  if (underlying.kind !== "pointer") return { type, path: none, indirect: false, repeated: false };
  if (under(underlying.elem).kind === "interface") return null;
  return { type: underlying.elem, path: none, indirect: true, repeated: false };
}

function fieldsOf(type: Type): readonly VarObj[] {
  const underlying = under(type);
  return underlying.kind === "struct" ? underlying.fields : none;
}

function methodsOf(type: Type): readonly FuncObj[] {
  const underlying = under(type);
  if (underlying.kind === "interface") return underlying.methods;
  return type.kind === "named" ? type.methods : none;
}

/** The embeddings one level below `level`, without the types in `seen`, to which it adds those of `level`. */
function deeper(level: readonly Embedding[], seen: NamedType[]): Embedding[] {
  for (const { type } of level) if (type.kind === "named") seen.push(type);
  const next: Embedding[] = [];
  for (const outer of level) {
    fieldsOf(outer.type).forEach((field, index) => {
      if (!field.embedded) return;
      const pointer = field.type.kind === "pointer";
      const type = field.type.kind === "pointer" ? field.type.elem : field.type;
      if (seen.some((old) => identical(old, type))) return;
      const twin = next.find((other) => identical(other.type, type));
      if (twin !== undefined) twin.repeated = true;
      else
        next.push({
          type,
          path: [...outer.path, index],
          indirect: outer.indirect || pointer,
          repeated: outer.repeated,
        });
    });
  }
  return next;
}

function directMember(
  { type, path, indirect }: Embedding,
  pkg: Package | null,
  name: string,
  seesGeneric: boolean,
): Member | null {
  const fields = fieldsOf(type);
  for (let i = 0; i < fields.length; i++) {
    if (hasName(fields[i], pkg, name)) return { obj: fields[i], path: [...path, i], indirect };
  }
  for (const method of methodsOf(type)) {
    if (hasName(method, pkg, name) && (seesGeneric || method.ownTypeParams === 0))
      return { obj: method, path, indirect };
  }
  return null;
}

/** The field or method `name` of `type`, whatever its receiver. */
export function lookupMember(
  type: Type,
  pkg: Package | null,
  name: string,
  seesGeneric = true,
): Member | "ambiguous" | null {
  const root = rootOf(type);
  if (root === null || name === "_") return null;
  let found = directMember(root, pkg, name, seesGeneric);
  const seen: NamedType[] = [];
  let level = [root];
  while (found === null && level.length > 0) {
    level = deeper(level, seen);
    for (const embedding of level) {
      const member = directMember(embedding, pkg, name, seesGeneric);
      if (member === null) continue;
      if (found !== null || embedding.repeated) return "ambiguous";
      found = member;
    }
  }
  // A defined pointer type has the fields of its base type but not the methods.
  return found?.obj.kind === "func" && root.indirect && type.kind === "named" ? null : found;
}

/** Whether the member is a method that only an addressable operand has. */
export function needsAddress(member: Member): boolean {
  return !member.indirect && member.obj.kind === "func" && member.obj.type.receiver?.type.kind === "pointer";
}

/** The method `x.name` for an addressable `x` of the type. */
export function lookupMethod(type: Type, pkg: Package | null, name: string): Selection | null {
  const member = lookupMember(type, pkg, name);
  return member !== null && member !== "ambiguous" && member.obj.kind === "func" ? member : null;
}

/** Every field and method that is declared in `type` or in a type embedded in it, shadowed and ambiguous ones too. */
export function reachableMembers(type: Type): (VarObj | FuncObj)[] {
  const root = rootOf(type);
  const seen: NamedType[] = [];
  const members: (VarObj | FuncObj)[] = [];
  for (let level = root === null ? [] : [root]; level.length > 0; level = deeper(level, seen)) {
    for (const embedding of level) {
      for (const field of fieldsOf(embedding.type)) members.push(field);
      for (const method of methodsOf(embedding.type)) members.push(method);
    }
  }
  return members;
}

/**
 * The methods that the type has at run time, in descriptor order. As with gc, generic methods do not exist by then, so
 * one that hides a promoted method from the checker does not hide it here.
 */
export function methodSet(type: Type): Selection[] {
  const candidates = new Map<string, FuncObj>();
  for (const member of reachableMembers(type)) if (member.kind === "func") candidates.set(nameKey(member), member);
  const methods: Selection[] = [];
  for (const { pkg, name } of [...candidates.values()].sort(compareNames)) {
    const member = lookupMember(type, pkg, name, false);
    if (member !== null && member !== "ambiguous" && member.obj.kind === "func" && !needsAddress(member)) {
      methods.push(member);
    }
  }
  return methods;
}
