// Calls and conversions.

import { type Constant, encodeRune, makeString, toInt } from "../constant/index.ts";
import type { CallExpr, Expr } from "../syntax/ast.ts";
import { isConvertible } from "../types/assignable.ts";
import { Class, defaultType, invalidType, isUntyped } from "../types/basic.ts";
import { BasicKind, type FuncType, type Type } from "../types/model.ts";
import {
  asInterface,
  coreType,
  everyType,
  hasBasicKind,
  hasNil,
  isBasic,
  isInvalid,
  specificTypes,
  typeParamsIn,
} from "../types/predicates.ts";
import { assign, noteConversion, spreadResults, whyUnassignable } from "./assign.ts";
import { checkBuiltin } from "./builtins.ts";
import { anyExpr, asValue, exprFor, isBareLiteral, requireInstance, useAll, valueFor } from "./expr.ts";
import { inferCall } from "./infer.ts";
import { constant, invalid, Mode, Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { requireValueType } from "./type-expr.ts";
import { misfit, representIn, settle } from "./untyped.ts";

export function checkCall(c: Scope, call: CallExpr): Operand {
  const raw = anyExpr(c, call.fun);
  if (raw.mode === Mode.Builtin) return checkBuiltin(c, call);
  const fun = raw.mode === Mode.Type ? requireInstance(c, raw) : raw.isGenericFunction ? raw : asValue(c, raw, null);
  if (fun.mode === Mode.Type) return checkConversion(c, call, fun.type);
  const core = coreType(fun.type);
  if (core?.kind !== "func") {
    useAll(c, call.args);
    return isInvalid(fun.type) ? invalid(call) : c.fail(fun, say`invalid operation: cannot call non-function ${fun}`);
  }
  c.pkg.effects++;
  const type = checkArguments(
    c,
    call,
    fun,
    core,
    argumentValues(c, call.args, (i) => settledParameter(core, i)),
  );
  if (type.typeParams.length > 0) return invalid(call);
  if (type.results.length === 0) return new Operand(Mode.NoValue, call, invalidType);
  const types = type.results.map((result) => result.type);
  return plainValue(call, types.length === 1 ? types[0] : { kind: "tuple", types });
}

/** The type of the parameter that takes an argument, unless it waits for inference. */
function settledParameter(declared: FuncType, index: number): Type | null {
  const { typeParams, params, variadic } = declared;
  const isRest = variadic && index >= params.length - 1;
  const whole = params.at(isRest ? -1 : index)?.type;
  if (whole === undefined) return invalidType;
  const type = isRest && whole.kind === "slice" ? whole.elem : whole;
  if (typeParams.length === 0) return type;
  const isOpen = [...typeParamsIn(type)].some((param) => typeParams.includes(param));
  return isOpen ? null : type;
}

/** `typeOfLiteral` is asked about each bare `{...}`. Generic functions among the arguments are left for inference. */
export function argumentValues(
  c: Scope,
  exprs: readonly Expr[],
  typeOfLiteral: (index: number) => Type | null,
): Operand[] {
  const args = exprs.map((expr, i) => exprFor(c, expr, isBareLiteral(expr) ? typeOfLiteral(i) : null));
  const spread = args.length === 1 ? spreadResults(args[0]) : null;
  // Before Go 1.21, the type arguments that are written must determine the rest by themselves.
  const isLeft = (x: Operand) => x.isGenericFunction && (x.typeArgs === null || c.file.minor >= 21);
  return spread ?? args.map((x) => (isLeft(x) ? x : asValue(c, x, null)));
}

/** The type of the parameter that takes each argument, or null if the counts do not fit. */
export function parameterTypes(type: FuncType, count: number, spread: boolean): Type[] | null {
  const types = type.params.map((param) => param.type);
  const rest = type.variadic && !spread ? types.pop() : undefined;
  while (rest?.kind === "slice" && types.length < count) types.push(rest.elem);
  return types.length === count ? types : null;
}

/** Gives the signature, instantiated unless inference failed. */
export function checkArguments(c: Scope, call: CallExpr, fun: Operand, declared: FuncType, given: Operand[]): FuncType {
  if (given.some((x) => x.isInvalid)) return declared;
  if (call.spread && (!declared.variadic || given.length > call.args.length)) {
    const what = declared.variadic ? "with multi-valued argument in call to" : "in call to non-variadic";
    c.error(call.end, say`cannot use ... ${what} ${call.fun}`);
    return declared;
  }
  if (parameterTypes(declared, given.length, call.spread) === null) {
    const surplus = given[declared.params.length];
    const have: Type = { kind: "tuple", types: given.map((x) => x.type) };
    const wanted: Type = { kind: "tuple", types: declared.params.map((param) => param.type) };
    const want = c.format(say`${wanted}`).replaceAll(invalidType.name, "unknown type");
    const what = surplus === undefined ? "not enough" : "too many";
    c.error(surplus ?? call.end, say`${what} arguments in call to ${call.fun}\n\thave ${have}\n\twant ${want}`);
    return declared;
  }
  const needsInference = declared.typeParams.length > 0 || given.some((x) => x.isGenericFunction);
  const solved = needsInference ? inferCall(c, call, fun, declared, given) : { type: declared, args: given };
  if (solved === null) return declared;
  parameterTypes(solved.type, given.length, call.spread)?.forEach((type, i) => {
    assign(c, solved.args[i], type, () => c.format(say`argument to ${call.fun}`));
  });
  return solved.type;
}

function convertConstant(x: Operand, value: Constant, type: Type): Constant | null {
  const code = isBasic(x.type, Class.Integer) && isBasic(type, Class.String) ? toInt(value) : null;
  return code === null ? representIn(value, type) : makeString(encodeRune(Number(code)));
}

const someType = (type: Type, test: (member: Type) => boolean): boolean =>
  type.kind === "typeParam" ? specificTypes(type).some(test) : test(type);

const characterKinds = [BasicKind.Uint8, BasicKind.Int32, BasicKind.UntypedRune];
const isWideInteger = (type: Type): boolean =>
  isBasic(type, Class.Integer) && !characterKinds.some((kind) => hasBasicKind(type, kind));

function checkConversion(c: Scope, call: CallExpr, type: Type): Operand {
  if (call.args.length !== 1 || call.spread) {
    useAll(c, call.args);
    if (call.args.length === 0) return c.fail(call, say`missing argument in conversion to ${type}`, call.end);
    const what = call.args.length > 1 ? "too many arguments" : "invalid use of ...";
    return c.fail(call.args[call.args.length - 1], say`${what} in conversion to ${type}`);
  }
  const x = valueFor(c, call.args[0], c.release < 27 ? null : type);
  if (x.isInvalid || (isInvalid(type) && (type.kind !== "named" || x.value === null))) return invalid(call);
  requireValueType(c, call.fun, type);
  const refuse = () =>
    c.fail(x, say`cannot convert ${x} to type ${type}${misfit(x, type) || whyUnassignable(c, x.type, type)}`);
  const known = x.value;
  if (x.isNil) return hasNil(type) ? plainValue(call, type) : refuse();
  const isFromNumber = someType(x.type, isWideInteger) && someType(type, (to) => isBasic(to, Class.String));
  if (isFromNumber && c.file.minor >= 28) {
    const what = known === null ? "have" : "be untyped rune constant or have";
    return c.fail(
      x,
      say`cannot convert ${x} to type ${type}: argument must ${what} type byte or rune with go1.28 or later`,
    );
  }
  noteConversion(c, x.type, type);
  if (known !== null && isBasic(type, Class.Constant)) {
    const converted = convertConstant(x, known, type);
    return converted === null ? refuse() : constant(call, type, converted);
  }
  // From Go 1.28 an untyped shift takes any numeric type, so that its left operand may be written as a complex number.
  const isShift = c.release >= 28 && known === null && isUntyped(x.type) && isBasic(x.type, Class.Numeric);
  const convertible = (to: Type) =>
    (isShift && isBasic(to, Class.Integer)) || isConvertible(defaultType(x.type), to, c.file.minor);
  if (known !== null && type.kind === "typeParam") {
    const fits = (to: Type) => (isBasic(to, Class.Constant) ? convertConstant(x, known, to) !== null : convertible(to));
    if (!everyType(type, fits)) return refuse();
    settle(c, x.expr, everyType(type, (to) => isBasic(to, Class.Numeric)) ? type : defaultType(x.type));
    return plainValue(call, type);
  }
  if (!convertible(type)) return refuse();
  if (isUntyped(x.type) && known === null && asInterface(type) === null) settle(c, x.expr, type);
  else assign(c, x, null, "conversion");
  return plainValue(call, type);
}
