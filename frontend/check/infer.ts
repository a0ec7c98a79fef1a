// Type inference, as the specification describes it: equations from typed operands and from constraints come
// first, and untyped constants decide only what those leave open.

import type { CallExpr } from "../syntax/ast.ts";
import type { Pos } from "../syntax/source.ts";
import { defaultType, invalidType, isUntyped, joinUntyped } from "../types/basic.ts";
import type { FuncType, Type, TypeParam } from "../types/model.ts";
import { renameTypeParams } from "../types/named.ts";
import { asInterface, coreType, isInvalid, typeParamsIn, under } from "../types/predicates.ts";
import { Substitution } from "../types/substitute.ts";
import { Matching, Unifier } from "../types/unify.ts";
import { parameterTypes } from "./call.ts";
import { finishInstance } from "./instantiate.ts";
import { invalid, type Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";

/** A generic function with type parameters of its own, since it may be passed to itself or be calling itself. */
class Unknowns {
  readonly params: readonly TypeParam[];
  readonly known: readonly (Type | null)[];
  readonly type: FuncType;

  constructor(
    readonly x: Operand,
    readonly declared: FuncType,
  ) {
    const { params, renaming } = renameTypeParams(declared.typeParams);
    this.params = params;
    this.known = params.map((_, i) => x.typeArgs?.[i] ?? null);
    this.type = renaming.applySignature(declared);
  }
}

interface Equation {
  readonly param: Type;
  readonly arg: Operand;
}

export function inferCall(
  c: Scope,
  call: CallExpr,
  fun: Operand,
  declared: FuncType,
  given: readonly Operand[],
): { type: FuncType; args: Operand[] } | null {
  const callee = new Unknowns(fun, declared);
  const generic = given.map((x) => (x.type.kind === "func" && x.isGenericFunction ? new Unknowns(x, x.type) : null));
  const passed = generic.filter((unknowns) => unknowns !== null);
  if (callee.params.length > 0) c.requireVersion(18, call.pos, "implicit function instantiation");
  if (passed.length > 0) c.requireVersion(21, passed[0].x, "a generic function as an argument");
  const equations = (parameterTypes(callee.type, given.length, call.spread) ?? []).map((param, i) => ({
    param,
    arg: generic[i] === null ? given[i] : plainValue(given[i].expr, generic[i].type),
  }));
  const solution = solve(c, [callee, ...passed], equations, call.end, c.format(say`in call to ${call.fun}, `));
  if (solution === null) return null;
  const finish = ({ x, declared, params }: Unknowns) => finishInstance(c, x.expr, declared, solution.applyAll(params));
  return {
    type: callee.params.length > 0 ? finish(callee) : declared,
    args: given.map((x, i) => (generic[i] === null ? x : plainValue(x.expr, finish(generic[i])))),
  };
}

/** Instantiates a generic function that is not being called, from the type that it is assigned to if there is one. */
export function instantiateValue(c: Scope, x: Operand, target: Type | null): Operand {
  if (x.type.kind !== "func") return x;
  if (target !== null && isInvalid(target)) return invalid(x.expr);
  const wanted = target === null ? null : c.release < 27 ? under(target) : coreType(target);
  if (wanted?.kind !== "func" && x.typeArgs === null) {
    return c.fail(x, say`cannot use generic function ${x.expr} without instantiation`);
  }
  const unknowns = new Unknowns(x, x.type);
  const equations = wanted?.kind === "func" ? [{ param: unknowns.type, arg: plainValue(x.expr, wanted) }] : [];
  if (equations.length > 0) c.requireVersion(21, x, "a generic function in an assignment");
  const solution = solve(c, [unknowns], equations, x.expr.pos, "");
  if (solution === null) return invalid(x.expr);
  return plainValue(x.expr, finishInstance(c, x.expr, x.type, solution.applyAll(unknowns.params)));
}

function solve(c: Scope, all: readonly Unknowns[], equations: readonly Equation[], pos: Pos, prefix: string) {
  const params = all.flatMap((unknowns) => unknowns.params);
  const known = all.flatMap((unknowns) => unknowns.known);
  const unifier = new Unifier(params, known, c.file.minor >= 21);
  const isOpen = (type: Type) => [...typeParamsIn(type)].some((param) => unifier.isBound(param));
  const written = new Substitution(
    params,
    known.map((type, i) => type ?? params[i]),
  );
  const untyped: Equation[] = [];
  for (const equation of equations) {
    const { arg } = equation;
    const param = written.apply(equation.param);
    if (arg.type === invalidType) return null;
    if (!isOpen(param) && !isOpen(arg.type)) continue;
    if (isUntyped(arg.type)) {
      if (!arg.isNil) untyped.push({ param, arg });
    } else if (!unifier.unify(param, arg.type, Matching.Assignable)) {
      const partial = new Substitution(
        params,
        params.map((other) => unifier.typeOf(other) ?? other),
      );
      c.error(arg, say`${prefix}type ${arg.type} of ${arg.expr} does not match ${partial.apply(param)}`);
      return null;
    }
  }
  const failed = applyConstraints(unifier, params, isOpen);
  if (failed !== null) {
    c.error(
      pos,
      say`${prefix}${failed} (type ${unifier.typeOf(failed) ?? failed}) does not satisfy ${failed.constraint}`,
    );
    return null;
  }
  if (!applyConstants(c, unifier, untyped, prefix)) return null;
  const types = eliminate(
    params,
    params.map((param) => unifier.typeOf(param) ?? param),
    isOpen,
  );
  const open = types.findIndex(isOpen);
  if (open < 0) return new Substitution(params, types);
  c.error(pos, say`${prefix}cannot infer ${params[open]}`);
  return null;
}

/** Gives the first parameter that contradicts its constraint. */
function applyConstraints(
  unifier: Unifier,
  params: readonly TypeParam[],
  isOpen: (type: Type) => boolean,
): TypeParam | null {
  const countOpen = () => params.filter((param) => unifier.typeOf(param) === null).length;
  for (let open = -1; open !== countOpen(); ) {
    open = countOpen();
    for (const param of params) {
      const iface = asInterface(param.constraint);
      if (iface === null) continue;
      const type = unifier.typeOf(param);
      const exact = iface.terms?.length === 1 && !iface.terms[0].tilde ? iface.terms[0].type : null;
      const core = exact ?? coreType(param);
      if (type === null) {
        if (exact !== null) unifier.solve(param, exact);
      } else if (core !== null && !unifier.unify(type, core, Matching.Loose)) {
        return param;
      } else {
        const solved = new Substitution(
          params,
          params.map((other) => unifier.typeOf(other) ?? other),
        ).apply(type);
        if (!isOpen(solved) && !unifier.hasMethods(solved, iface)) return param;
      }
    }
  }
  return null;
}

function applyConstants(c: Scope, unifier: Unifier, untyped: readonly Equation[], prefix: string): boolean {
  const widest = new Map<TypeParam, Type>();
  for (const { param, arg } of untyped) {
    if (!unifier.isBound(param) || unifier.typeOf(param) !== null) continue;
    const earlier = widest.get(param) ?? arg.type;
    const joined = joinUntyped(earlier, arg.type);
    if (joined === null) {
      c.error(arg, say`${prefix}mismatched types ${earlier} and ${arg.type} (cannot infer ${param})`);
      return false;
    }
    widest.set(param, joined);
  }
  for (const [param, type] of widest) unifier.solve(param, defaultType(type));
  return true;
}

/** Substitutes finished solutions into the others. Those that depend on themselves stay open. */
function eliminate(params: readonly TypeParam[], initial: readonly Type[], isOpen: (type: Type) => boolean) {
  for (let types = initial; ; ) {
    const finished = new Substitution(
      params,
      types.map((type, i) => (isOpen(type) ? params[i] : type)),
    );
    const next = finished.applyAll(types);
    if (next === types) return types;
    types = next;
  }
}
