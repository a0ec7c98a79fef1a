// The predeclared names, and package unsafe.

import { makeBool, makeInt } from "../constant/index.ts";
import { basicType, byteType, runeType, untypedBool, untypedInt } from "../types/basic.ts";
import { Const, type Entity, type Namespace, TypeName } from "../types/entities.ts";
import { BasicKind, type Type } from "../types/model.ts";
import type { Package } from "../types/objects.ts";
import { comparableName, emptyInterface, errorName } from "../types/predeclared.ts";

function typeName(name: string, type: Type, pkg: Package | null = null): Entity {
  return Object.assign(new TypeName(name, pkg, 0), { type });
}

function builtins(names: string, pkg: Package | null): Entity[] {
  return names.split(" ").map((name) => ({ kind: "builtin", name, pkg, pos: 0 }));
}

function byName(entities: readonly Entity[]): ReadonlyMap<string, Entity> {
  return new Map(entities.map((entity) => [entity.name, entity]));
}

const numericAndBool = Array.from({ length: BasicKind.Complex128 }, (_, i) => basicType(i + 1));

export const iotaConstant = Object.assign(new Const("iota", null, 0), { type: untypedInt, value: makeInt(0n) });

export const universe = byName([
  ...[...numericAndBool, basicType(BasicKind.String), byteType, runeType].map((type) => typeName(type.name, type)),
  typeName("any", emptyInterface),
  errorName,
  comparableName,
  ...[true, false].map((value) =>
    Object.assign(new Const(String(value), null, 0), { type: untypedBool, value: makeBool(value) }),
  ),
  iotaConstant,
  { kind: "nil", name: "nil", pkg: null, pos: 0 },
  ...builtins("append cap clear close complex copy delete imag len make max min new panic print println", null),
  ...builtins("real recover", null),
]);

export const unsafePackage: Namespace = {
  path: "unsafe",
  name: "unsafe",
  lookup: (name) => unsafeMembers.get(name) ?? null,
  memberNames: () => unsafeMembers.keys(),
};

const unsafeMembers = byName([
  typeName("Pointer", basicType(BasicKind.UnsafePointer), unsafePackage),
  ...builtins("Add Alignof Offsetof Sizeof Slice SliceData String StringData", unsafePackage),
]);
