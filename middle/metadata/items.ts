// An item is the least that a build can ask a package to compile:
//
//   F, T.M   a declared function or method, with the literals in it, for every width of vectors
//   T:M      what the method tables of T and *T hold for M, which may be promoted: its type and its wrappers
//   init     the variables, their initialisers and the `init` functions
//
// Instances, descriptors and other wrappers belong to no item. Whichever item needs one defines it.

import { simdBehindObject } from "../../frontend/types/index.ts";
import type { NamedType, Type } from "../../frontend/types/model.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { memberName } from "./names.ts";

/** A package's path, a space, and a name as above. */
export type Item = `${string} ${string}`;

export const initName = "init";

export const itemOf = (path: string, name: string): Item => `${path} ${name}`;
export const pathOf = (item: Item): string => item.slice(0, item.indexOf(" "));
export const nameOf = (item: Item): string => item.slice(item.indexOf(" ") + 1);

const baseOf = (type: Type): Type => (type.kind === "pointer" ? type.elem : type);

/** For a function or a concrete method. A generic one has a name of the same form, though nothing can ask for it. */
export function functionItem(fn: FuncObj): Item {
  const receiver = fn.type.receiver && baseOf(fn.type.receiver.type);
  return itemOf(fn.pkg?.path ?? "", receiver?.kind === "named" ? `${receiver.obj.name}.${fn.name}` : fn.name);
}

/** The type, or what it points to, if a package can find it by its name alone. */
export function ownerOfTable(type: Type): NamedType | null {
  const base = baseOf(type);
  const isPlain = base.kind === "named" && base.obj.pkg !== null && base.obj.localIndex === 0;
  return isPlain && base.typeArgs.length === 0 && base.typeParams.length === 0 && !simdBehindObject(base.obj)
    ? base
    : null;
}

export const tableItem = ({ obj }: NamedType, method: FuncObj): Item =>
  itemOf(obj.pkg?.path ?? "", `${obj.name}:${memberName(method)}`);

/** A call through an itab with more methods than this is never made direct, so they need not be compiled with it. */
export const mostEagerMethods = 8;
