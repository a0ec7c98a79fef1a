// Defined types and type parameters. Their parts are worked out when first read, which is what lets declarations
// refer to each other in any order and keeps the instantiation of a recursive type finite.

import type { Pos } from "../syntax/source.ts";
import { invalidType } from "./basic.ts";
import { signatureOf } from "./construct.ts";
import { Func, none, TypeName } from "./entities.ts";
import type { FuncType, NamedType, Type, TypeParam, UnderlyingType } from "./model.ts";
import type { FuncObj, Package, TypeNameObj } from "./objects.ts";
import { Substitution } from "./substitute.ts";
import type { Width } from "./widths.ts";

/** A defined type as it was declared. */
export class DeclaredType implements NamedType {
  readonly kind = "named";
  readonly origin: NamedType = this;
  readonly typeArgs: readonly Type[] = none;
  readonly width = null;
  /** The type as written in the declaration, once the underlying type is known. */
  definition: Type | null = null;
  private knownUnderlying: UnderlyingType | null = null;
  private knownMethods: readonly FuncObj[] | null = null;

  constructor(
    readonly obj: TypeNameObj,
    readonly typeParams: readonly TypeParam[],
    readonly outerTypeArgs: readonly TypeParam[],
    private readonly resolveUnderlying: () => UnderlyingType,
    private readonly resolveMethods: () => readonly FuncObj[],
  ) {}

  get underlying(): UnderlyingType {
    if (this.knownUnderlying !== null) return this.knownUnderlying;
    const underlying = this.resolveUnderlying();
    // A declaration that depends on itself has meanwhile been given the invalid type, and keeps it.
    this.knownUnderlying ??= underlying;
    return this.knownUnderlying;
  }

  get methods(): readonly FuncObj[] {
    this.knownMethods ??= this.resolveMethods();
    return this.knownMethods;
  }

  /** Cuts a type that contains itself, so that no algorithm follows it for ever. */
  invalidate(): void {
    this.knownUnderlying = invalidType;
  }
}

class Instance implements NamedType {
  readonly kind = "named";
  readonly obj: TypeNameObj;
  readonly typeParams: readonly TypeParam[];
  private knownUnderlying: UnderlyingType | null = null;
  private knownMethods: readonly FuncObj[] | null = null;

  constructor(
    readonly origin: NamedType,
    readonly typeArgs: readonly Type[],
    readonly outerTypeArgs: readonly Type[],
    readonly width: Width | null,
  ) {
    this.obj = origin.obj;
    this.typeParams = origin.typeParams;
  }

  get underlying(): UnderlyingType {
    const declared = this.origin.underlying;
    if (declared === invalidType) return declared;
    if (this.knownUnderlying === null) {
      const outerParams = this.origin.outerTypeArgs.filter((type) => type.kind === "typeParam");
      const params = this.typeArgs.length === 0 ? outerParams : [...outerParams, ...this.typeParams];
      const args = [...this.outerTypeArgs, ...this.typeArgs];
      this.knownUnderlying = new Substitution(params, args, this.width).applyLiteral(declared);
    }
    return this.knownUnderlying;
  }

  get methods(): readonly FuncObj[] {
    this.knownMethods ??= this.origin.methods.map((generic) =>
      deriveMethod(generic, () => withReceiverArgs(generic, this)),
    );
    return this.knownMethods;
  }
}

function deriveMethod(from: FuncObj, resolve: () => FuncType): Func {
  const method = new Func(from.name, from.pkg, from.pos, resolve);
  method.origin = from.origin ?? from;
  method.ownTypeParams = from.ownTypeParams;
  method.directives = from.directives;
  method.hasBody = from.hasBody;
  return method;
}

/** A method's own type parameters are made anew, since their constraints may mention the receiver's. */
function withReceiverArgs({ type, ownTypeParams }: FuncObj, { typeArgs: args, width }: NamedType): FuncType {
  if (ownTypeParams === 0) return new Substitution(type.typeParams, args, width).applySignature(type);
  const own = type.typeParams.slice(-ownTypeParams);
  const fresh = own.map((param): TypeParameter => {
    const { name, pkg, pos } = param.obj;
    return new TypeParameter(name, pkg, pos, () => substitution.apply(param.constraint), param);
  });
  const substitution = new Substitution(
    [...own, ...type.typeParams.slice(0, -ownTypeParams)],
    [...fresh, ...args],
    width,
  );
  const { receiver, params, results, variadic } = substitution.applySignature(type);
  return signatureOf(receiver, fresh, params, results, variadic);
}

/** Gives a generic method, as a selector finds it, arguments for its own type parameters. */
export function instantiateMethod(generic: FuncObj, typeArgs: readonly Type[]): FuncObj {
  const { type } = generic;
  const method = deriveMethod(generic, () => new Substitution(type.typeParams, typeArgs).applySignature(type));
  method.typeArgs = typeArgs;
  return method;
}

/** Instances by origin and then by each argument. Arguments count as equal only if they are one object. */
interface InstanceNode {
  instance: Instance | null;
  next: WeakMap<Type | Width, InstanceNode> | null;
}
const instances: InstanceNode = { instance: null, next: null };

function descend(node: InstanceNode, key: Type | Width): InstanceNode {
  node.next ??= new WeakMap();
  let child = node.next.get(key);
  if (child === undefined) {
    child = { instance: null, next: null };
    node.next.set(key, child);
  }
  return child;
}

export function instantiate(
  { origin }: NamedType,
  typeArgs: readonly Type[],
  outerTypeArgs: readonly Type[],
  width: Width | null = null,
): NamedType {
  const byArgs = typeArgs.reduce(descend, outerTypeArgs.reduce(descend, descend(instances, origin)));
  const node = width === null ? byArgs : descend(byArgs, width);
  node.instance ??= new Instance(origin, typeArgs, outerTypeArgs, width);
  return node.instance;
}

export class TypeParameter implements TypeParam {
  readonly kind = "typeParam";
  readonly obj: TypeName;
  private knownConstraint: Type | null = null;

  constructor(
    name: string,
    pkg: Package | null,
    pos: Pos,
    private readonly resolveConstraint: () => Type,
    /** For one of a generic method of an instantiated type, the parameter that was declared. */
    readonly origin: TypeParam | null = null,
  ) {
    this.obj = new TypeName(name, pkg, pos);
    this.obj.type = this;
  }

  get constraint(): Type {
    this.knownConstraint ??= this.resolveConstraint();
    return this.knownConstraint;
  }
}

/** New type parameters that stand for `params`, with constraints in terms of the new ones. */
export function renameTypeParams(
  params: readonly TypeParam[],
  nameOf: (index: number) => { readonly name: string; readonly pos: Pos } = (index) => params[index].obj,
): { readonly params: readonly TypeParameter[]; readonly renaming: Substitution } {
  const renamed = params.map((param, index): TypeParameter => {
    const { name, pos } = nameOf(index);
    return new TypeParameter(name, param.obj.pkg, pos, () => renaming.apply(param.constraint));
  });
  const renaming = new Substitution(params, renamed);
  return { params: renamed, renaming };
}
