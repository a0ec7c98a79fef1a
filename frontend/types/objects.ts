// What names stand for. Each declaration has one object within a `Session`, so objects compare with `===`.

import type { Constant } from "../constant/index.ts";
import type { Directive } from "../syntax/ast.ts";
import type { Pos } from "../syntax/source.ts";
import type { FuncType, Type } from "./model.ts";

export interface Package {
  /** The prefix of the package's symbols: its import path, or `main` for a command. */
  readonly path: string;
  readonly name: string;
  readonly isStandard?: boolean;
  /** It is package simd, or imports that by way of any others. */
  readonly importsSimd?: boolean;
  /** A package-level object, exported or not. */
  lookup(name: string): Obj | null;
}

interface Declared {
  /** Empty for an unnamed parameter or result. */
  readonly name: string;
  /** Null in the universe. */
  readonly pkg: Package | null;
  readonly pos: Pos;
}

export interface VarObj extends Declared {
  readonly kind: "var";
  readonly type: Type;
  readonly role: "global" | "local" | "param" | "result" | "field";
  readonly embedded: boolean;
  /** A field's tag, one character for each byte. */
  readonly tag: string;
  /** The symbol that `//go:linkname` gives a global. */
  readonly linkname: string | null;
}
export interface FuncObj extends Declared {
  readonly kind: "func";
  /** A concrete method's type has its receiver. */
  readonly type: FuncType;
  /** For a method of an instantiated type, or an instance of a generic method, the method that was declared. */
  readonly origin: FuncObj | null;
  /** How many type parameters a method declares after its name. With any, it is in no method set. */
  readonly ownTypeParams: number;
  /** In an instance of a generic method, the arguments for those. */
  readonly typeArgs: readonly Type[];
  readonly directives: readonly Directive[];
  /** The symbol that a two-argument `//go:linkname` gives the function. */
  readonly linkname: string | null;
  readonly hasBody: boolean;
}
export interface ConstObj extends Declared {
  readonly kind: "const";
  readonly type: Type;
  readonly value: Constant;
}
export interface TypeNameObj extends Declared {
  readonly kind: "typeName";
  readonly type: Type;
  /** 0 at package level. A package's local defined types count from 1 in source order: the N of gc's `T·N`. */
  readonly localIndex: number;
}
export interface PackageNameObj extends Declared {
  readonly kind: "packageName";
  readonly imported: Package;
}
/** Those of package unsafe have their bare names: `Sizeof`, `Add`. */
export interface BuiltinObj extends Declared {
  readonly kind: "builtin";
}
export interface NilObj extends Declared {
  readonly kind: "nil";
}

export type Obj = VarObj | FuncObj | ConstObj | TypeNameObj | PackageNameObj | BuiltinObj | NilObj;

/** The meaning of `x.f`. For a method expression `T.f`, `x.isType` holds. */
export interface Selection {
  readonly obj: VarObj | FuncObj;
  /** Field indexes from `x`, through pointers where needed: to the field itself, or to the method's receiver. */
  readonly path: readonly number[];
}
