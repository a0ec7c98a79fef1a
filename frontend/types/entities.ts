// The classes behind the interfaces of objects.ts, with what only the checker needs to know about each object.

import type { Constant } from "../constant/index.ts";
import type { Directive } from "../syntax/ast.ts";
import type { Pos } from "../syntax/source.ts";
import { invalidType } from "./basic.ts";
import type { FuncType, Type, TypeParam } from "./model.ts";
import type { BuiltinObj, ConstObj, FuncObj, NilObj, Package, PackageNameObj, TypeNameObj, VarObj } from "./objects.ts";

/** Shared by every empty list. */
export const none: readonly never[] = [];

/** Works out the type, and a constant's value, of an object whose declaration has not been checked yet. */
export type Resolver = () => void;

export class Variable implements VarObj {
  readonly kind = "var";
  embedded = false;
  tag = "";
  linkname: string | null = null;
  used = false;
  pending: Resolver | null = null;

  constructor(
    readonly name: string,
    readonly pkg: Package | null,
    readonly pos: Pos,
    readonly role: VarObj["role"],
    public type: Type,
  ) {}
}

export class Const implements ConstObj {
  readonly kind = "const";
  type: Type = invalidType;
  value: Constant = { kind: "unknown" };
  pending: Resolver | null = null;

  constructor(
    readonly name: string,
    readonly pkg: Package | null,
    readonly pos: Pos,
  ) {}
}

export class TypeName implements TypeNameObj {
  readonly kind = "typeName";
  type: Type = invalidType;
  /** Those of a generic type or generic alias. */
  typeParams: readonly TypeParam[] = none;
  localIndex = 0;
  /** Only an alias is ever pending: a defined type exists at once, and works out its own parts. */
  pending: Resolver | null = null;

  constructor(
    readonly name: string,
    readonly pkg: Package | null,
    readonly pos: Pos,
  ) {}
}

/** A function or method. Its signature is worked out when first read, since most imported methods never are. */
export class Func implements FuncObj {
  readonly kind = "func";
  origin: FuncObj | null = null;
  ownTypeParams = 0;
  typeArgs: readonly Type[] = none;
  directives: readonly Directive[] = none;
  linkname: string | null = null;
  hasBody = false;
  private signature: FuncType | null = null;

  constructor(
    readonly name: string,
    readonly pkg: Package | null,
    readonly pos: Pos,
    private readonly resolve: () => FuncType,
  ) {}

  get type(): FuncType {
    this.signature ??= this.resolve();
    return this.signature;
  }
}

/** The name of an import. The package is loaded when a name is first looked up in it. */
export class PackageName implements PackageNameObj {
  readonly kind = "packageName";
  used = false;

  constructor(
    readonly name: string,
    readonly pkg: Package,
    readonly pos: Pos,
    /** Null if the import failed. */
    readonly load: () => Namespace | null,
  ) {}

  get imported(): Package {
    const namespace = this.load();
    if (namespace === null) throw new Error(`the import of ${this.name} failed`);
    return namespace;
  }
}

export type Entity = Variable | Const | TypeName | Func | PackageName | BuiltinObj | NilObj;

/** A package as the checker sees it. */
export interface Namespace extends Package {
  lookup(name: string): Entity | null;
  memberNames(): Iterable<string>;
}

/** Makes the type of `entity` valid to read. */
export function resolve(entity: Entity): void {
  if (entity.kind === "var" || entity.kind === "const" || entity.kind === "typeName") entity.pending?.();
}
