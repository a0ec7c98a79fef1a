// Replaces type parameters with types, and portable vectors with those of one width. It never looks inside a defined
// type, only at its arguments, so it ends on recursive types too.

import { arrayOf, pointerTo, signatureOf, sliceOf } from "./construct.ts";
import { Func, Variable } from "./entities.ts";
import { Interface } from "./interface.ts";
import type { FuncType, InterfaceType, Term, Type, TypeParam, UnderlyingType } from "./model.ts";
import { instantiate } from "./named.ts";
import type { FuncObj, VarObj } from "./objects.ts";
import { under } from "./predicates.ts";
import { simdBehindObject, type Width } from "./widths.ts";

/** Like `map`, but returns `items` itself if no item changes. */
function mapShared<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  let copy: T[] | null = null;
  for (let i = 0; i < items.length; i++) {
    const changed = change(items[i]);
    if (changed === items[i]) continue;
    copy ??= items.slice();
    copy[i] = changed;
  }
  return copy ?? items;
}

export class Substitution {
  private readonly results = new Map<Type, Type>();

  constructor(
    params: readonly TypeParam[],
    args: readonly Type[],
    readonly width: Width | null = null,
  ) {
    for (let i = 0; i < params.length && i < args.length; i++) this.results.set(params[i], args[i]);
  }

  /** Returns `type` itself if it mentions none of the parameters. */
  apply(type: Type): Type {
    if (type.kind === "basic") return type;
    let result = this.results.get(type);
    if (result === undefined) {
      if (type.kind === "typeParam") return type;
      result = this.rebuild(type);
      this.results.set(type, result);
    }
    return result;
  }

  private rebuild(type: Exclude<Type, TypeParam>): Type {
    if (type.kind === "tuple") {
      const types = this.applyAll(type.types);
      return types === type.types ? type : { kind: "tuple", types };
    }
    if (type.kind !== "named") return this.applyLiteral(type);
    const typeArgs = this.applyAll(type.typeArgs);
    const outerTypeArgs = this.applyAll(type.outerTypeArgs);
    const width = type.width ?? (this.width && simdBehindObject(type.obj) && this.width);
    if (typeArgs === type.typeArgs && outerTypeArgs === type.outerTypeArgs && width === type.width) return type;
    const vector =
      type.obj.pkg?.path === "simd" && type.underlying.kind === "struct" && width?.vectorFor(type.underlying);
    return vector || instantiate(type, typeArgs, outerTypeArgs, width);
  }

  applyAll(types: readonly Type[]): readonly Type[] {
    return types.length === 0 ? types : mapShared(types, (type) => this.apply(type));
  }

  applyLiteral(type: UnderlyingType): UnderlyingType {
    switch (type.kind) {
      case "basic":
        return type;
      case "struct": {
        const vector = this.width?.vectorFor(type);
        if (vector) return under(vector);
        const fields = this.applyVariables(type.fields);
        return fields === type.fields ? type : { kind: "struct", fields };
      }
      case "func":
        return this.applySignature(type);
      case "interface":
        return this.applyInterface(type);
      case "map": {
        const key = this.apply(type.key);
        const elem = this.apply(type.elem);
        return key === type.key && elem === type.elem ? type : { kind: "map", key, elem };
      }
    }
    const elem = this.apply(type.elem);
    if (elem === type.elem) return type;
    switch (type.kind) {
      case "pointer":
        return pointerTo(elem);
      case "slice":
        return sliceOf(elem);
      case "array":
        return arrayOf(elem, type.length);
      case "chan":
        return { kind: "chan", dir: type.dir, elem };
    }
  }

  /** The type parameters that get replaced are dropped from the signature. */
  applySignature(type: FuncType): FuncType {
    const receiver = type.receiver === null ? null : this.applyVariable(type.receiver);
    const params = this.applyVariables(type.params);
    const results = this.applyVariables(type.results);
    const typeParams = type.typeParams.filter((param) => !this.results.has(param));
    const same = receiver === type.receiver && params === type.params && results === type.results;
    if (same && typeParams.length === type.typeParams.length) return type;
    return signatureOf(receiver, typeParams, params, results, type.variadic);
  }

  private applyVariables(variables: readonly VarObj[]): readonly VarObj[] {
    return mapShared(variables, (variable) => this.applyVariable(variable));
  }

  private applyVariable(variable: VarObj): VarObj {
    const type = this.apply(variable.type);
    if (type === variable.type) return variable;
    const copy = new Variable(variable.name, variable.pkg, variable.pos, variable.role, type);
    copy.embedded = variable.embedded;
    copy.tag = variable.tag;
    return copy;
  }

  private applyInterface(type: InterfaceType): InterfaceType {
    const methods = mapShared(type.declaredMethods, (method): FuncObj => {
      const signature = this.applySignature(method.type);
      return signature === method.type ? method : new Func(method.name, method.pkg, method.pos, () => signature);
    });
    const embedded = mapShared(type.embedded, (union) =>
      mapShared(union, (term): Term => {
        const replaced = this.apply(term.type);
        return replaced === term.type ? term : { tilde: term.tilde, type: replaced };
      }),
    );
    if (methods === type.declaredMethods && embedded === type.embedded) return type;
    return new Interface(methods, embedded, type.implicit);
  }
}
