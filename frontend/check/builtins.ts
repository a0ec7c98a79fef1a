// The built-in functions, and those of package unsafe. Each is a row of one table.

import { compare, imag, makeComplex, makeInt, real, sign, toFloat } from "../constant/index.ts";
import { builtinName, type CallExpr, type Expr, unparen } from "../syntax/ast.ts";
import {
  basicType,
  byteType,
  Class,
  defaultType,
  intType,
  invalidType,
  isUntyped,
  stringType,
  uintptrType,
  untypedFloat,
} from "../types/basic.ts";
import { funcOf, pointerTo, sliceOf } from "../types/construct.ts";
import { identical } from "../types/identical.ts";
import { BasicKind, type Type, type UnderlyingType } from "../types/model.ts";
import { emptyInterface } from "../types/predeclared.ts";
import { allBasic, coreType, everyUnderlying, hasBasicKind, isBasic, isSliceOf, under } from "../types/predicates.ts";
import { alignOf, fieldOffsets, hasVariableSize, sizeOf } from "../types/sizes.ts";
import { assign } from "./assign.ts";
import { argumentValues, checkArguments } from "./call.ts";
import { asValue, useAll, valueOrType } from "./expr.ts";
import { isByteString, requireIndex, requireInteger } from "./index.ts";
import { constant, invalid, Mode, Operand, plainValue } from "./operand.ts";
import { matchTypes } from "./operators.ts";
import { type Scope, say } from "./scope.ts";
import { requireValueType } from "./type-expr.ts";
import { checkFinite, isTooLarge } from "./type-validity.ts";
import { adopt, settle } from "./untyped.ts";

interface Use {
  readonly c: Scope;
  readonly call: CallExpr;
  readonly name: string;
  readonly args: Operand[];
  /** The arguments contain a call or a receive. */
  readonly hasEffects: boolean;
}

interface Builtin {
  readonly least: number;
  readonly most: number;
  readonly since: number;
  readonly check: (use: Use) => Operand;
}

const row = (least: number, most: number, check: Builtin["check"], since = 0): Builtin => ({
  least,
  most,
  since,
  check,
});
const many = Number.POSITIVE_INFINITY;
const rawPointer = basicType(BasicKind.UnsafePointer);

const builtins: Readonly<Record<string, Builtin>> = {
  append: row(1, many, checkAppend),
  cap: row(1, 1, checkLength),
  clear: row(
    1,
    1,
    (use) => requireKind(use, "a map or slice", (type) => type.kind === "map" || type.kind === "slice"),
    21,
  ),
  close: row(1, 1, (use) =>
    requireKind(use, "a channel for sending", (type) => type.kind === "chan" && type.dir !== "recv"),
  ),
  complex: row(2, 2, checkComplex),
  copy: row(2, 2, checkCopy),
  delete: row(2, 2, checkDelete),
  imag: row(1, 1, checkComplexPart),
  len: row(1, 1, checkLength),
  make: row(1, 3, checkMake),
  max: row(1, many, checkExtreme, 21),
  min: row(1, many, checkExtreme, 21),
  new: row(1, 1, checkNew),
  panic: row(1, 1, (use) => assignAll(use, emptyInterface)),
  print: row(0, many, (use) => assignAll(use, null)),
  println: row(0, many, (use) => assignAll(use, null)),
  real: row(1, 1, checkComplexPart),
  recover: row(0, 0, ({ call }) => plainValue(call, emptyInterface)),
  Add: row(2, 2, checkAdd, 17),
  Alignof: row(1, 1, (use) => measure(use, alignOf)),
  Offsetof: row(1, 1, checkOffsetof),
  Sizeof: row(1, 1, (use) => measure(use, sizeOf)),
  Slice: row(2, 2, checkUnsafeSlice, 17),
  SliceData: row(1, 1, checkSliceData, 20),
  String: row(2, 2, checkUnsafeString, 20),
  StringData: row(1, 1, (use) => then(assignAll(use, stringType), use, pointerTo(byteType)), 20),
};

export function checkBuiltin(c: Scope, call: CallExpr): Operand {
  const name = builtinName(call) ?? "";
  const builtin = builtins[name];
  if (call.spread && name !== "append") {
    useAll(c, call.args);
    return c.fail(call, `invalid operation: invalid use of ... with built-in ${name}`, call.end);
  }
  const effects = c.pkg.effects;
  const args =
    name === "make" || name === "new"
      ? call.args.map((arg, i) => (i === 0 ? valueOrType(c, arg) : asValue(c, valueOrType(c, arg), null)))
      : builtinArguments(c, call, name);
  if (args.some((x) => x.isInvalid)) return invalid(call);
  if (args.length < builtin.least || args.length > builtin.most) {
    const what = args.length < builtin.least ? "not enough" : "too many";
    return c.fail(
      call,
      say`invalid operation: ${what} arguments for ${call}`,
      args.length < builtin.least ? call.end : undefined,
    );
  }
  c.requireVersion(builtin.since, call.fun, `built-in ${name}`);
  const result = builtin.check({ c, call, name, args, hasEffects: c.pkg.effects !== effects });
  c.pkg.effects = result.mode === Mode.Constant ? effects : c.pkg.effects + 1;
  return result;
}

/** From Go 1.28 the first argument of `append`, `copy` and `delete` tells the others which type they should have. */
function builtinArguments(c: Scope, call: CallExpr, name: string): Operand[] {
  const target = (index: number): Type | null => {
    const first = call.args[0].type;
    if (index === 0 || first === null || c.release < 28) return null;
    const core = coreType(first);
    if (name === "delete") return core?.kind === "map" ? core.key : invalidType;
    if (name !== "append" && name !== "copy") return null;
    if (core?.kind !== "slice") return invalidType;
    return name === "copy" || call.spread ? first : core.elem;
  };
  return argumentValues(c, call.args, target).map((x, i) => asValue(c, x, x.isGenericFunction ? target(i) : null));
}

const noValue = (call: Expr) => new Operand(Mode.NoValue, call, invalidType);
const refuse = ({ c, name }: Use, x: Operand, why: string) =>
  c.fail(x, say`invalid argument: ${x} for built-in ${name} ${why}`);
const then = (x: Operand, { call }: Use, type: Type) => (x.isInvalid ? x : plainValue(call, type));

function assignAll({ c, call, name, args }: Use, type: Type | null): Operand {
  const valid = args.every((x) => !assign(c, x, type, `argument to built-in ${name}`).isInvalid);
  return valid ? noValue(call) : invalid(call);
}

function requireKind(use: Use, what: string, test: (type: UnderlyingType) => boolean): Operand {
  return everyUnderlying(use.args[0].type, test) ? noValue(use.call) : refuse(use, use.args[0], `must be ${what}`);
}

function checkAppend(use: Use): Operand {
  const { c, call, args } = use;
  const slice = coreType(args[0].type);
  if (slice?.kind !== "slice") return refuse(use, args[0], "must be a slice");
  if (call.spread && args.length === 2 && isSliceOf(slice, BasicKind.Uint8) && slice.elem.kind === "basic") {
    const source = defaultType(args[1].type);
    if (isByteString(source) && coreType(source)?.kind !== "slice") {
      settle(c, args[1].expr, source);
      return plainValue(call, args[0].type);
    }
  }
  checkArguments(c, call, args[0], funcOf([args[0].type, sliceOf(slice.elem)], [], true), args);
  return plainValue(call, args[0].type);
}

function checkLength(use: Use): Operand {
  const { c, call, name, args } = use;
  const [x] = args;
  const arrayIn = (type: UnderlyingType) => {
    const target = type.kind === "pointer" ? under(type.elem) : type;
    return target.kind === "array" ? target : null;
  };
  const measurable = (type: UnderlyingType) =>
    type === invalidType ||
    arrayIn(type) !== null ||
    type.kind === "slice" ||
    type.kind === "chan" ||
    (name === "len" && (type.kind === "map" || isBasic(type, Class.String)));
  if (!everyUnderlying(x.type, measurable)) return refuse(use, x, "has no length of that kind");
  if (x.value?.kind === "string") return constant(call, intType, makeInt(BigInt(x.value.value.length)));
  const array = arrayIn(under(x.type));
  if (array !== null && !use.hasEffects) return constant(call, intType, makeInt(BigInt(array.length)));
  settle(c, x.expr, stringType);
  return under(x.type) === invalidType ? invalid(call) : plainValue(call, intType);
}

function checkComplex(use: Use): Operand {
  const { c, call, args } = use;
  let [x, y] = args;
  const isReal = ({ type, value }: Operand) =>
    isBasic(type, Class.Numeric) && value !== null && sign(imag(value)) === 0 && isUntyped(type);
  if (isReal(x) && isReal(y) && x.value !== null && y.value !== null) {
    const [re, im] = [x.value, y.value].map((part) => toFloat(part) ?? part);
    return constant(call, basicType(BasicKind.UntypedComplex), makeComplex(re, im));
  }
  if (isUntyped(x.type) && isUntyped(y.type)) {
    [x, y] = args.map((part) => assign(c, part, basicType(BasicKind.Float64), "argument to complex"));
  } else {
    [x, y] = matchTypes(c, call, x, y);
  }
  if (x.isInvalid || y.isInvalid) return invalid(call);
  if (!identical(x.type, y.type))
    return c.fail(x, say`invalid operation: ${call} (mismatched types ${x.type} and ${y.type})`);
  if (!isBasic(x.type, Class.Float)) return refuse(use, x, "must be a floating-point number");
  const type = basicType(hasBasicKind(x.type, BasicKind.Float32) ? BasicKind.Complex64 : BasicKind.Complex128);
  return x.value === null || y.value === null
    ? plainValue(call, type)
    : constant(call, type, makeComplex(x.value, y.value));
}

function checkComplexPart(use: Use): Operand {
  const { c, call, name, args } = use;
  let [x] = args;
  const part = name === "real" ? real : imag;
  if (isUntyped(x.type) && isBasic(x.type, Class.Numeric)) {
    if (x.value !== null) return constant(call, untypedFloat, toFloat(part(x.value)) ?? x.value);
    x = adopt(c, x, basicType(BasicKind.Complex128)) ?? x;
  }
  if (!isBasic(x.type, Class.Complex)) return refuse(use, x, "must be a complex number");
  const type = basicType(hasBasicKind(x.type, BasicKind.Complex64) ? BasicKind.Float32 : BasicKind.Float64);
  return x.value === null ? plainValue(call, type) : constant(call, type, part(x.value));
}

function checkCopy(use: Use): Operand {
  const { c, call, args } = use;
  const [to, from] = args;
  const target = coreType(to.type);
  const core = coreType(from.type);
  const source = core?.kind !== "slice" && isByteString(from.type) ? sliceOf(byteType) : core;
  if (target?.kind !== "slice") return refuse(use, to, "must be a slice");
  if (source?.kind !== "slice") return refuse(use, from, "must be a slice or string");
  if (!identical(target.elem, source.elem)) {
    return c.fail(to, say`invalid argument: arguments to copy ${to} and ${from} have different element types`);
  }
  settle(c, from.expr, stringType);
  return plainValue(call, intType);
}

function checkDelete(use: Use): Operand {
  const [map, key] = use.args;
  const keys: Type[] = [];
  const sameKey = (type: UnderlyingType) =>
    type.kind === "map" && keys.push(type.key) > 0 && identical(keys[0], type.key);
  if (!everyUnderlying(map.type, sameKey)) return refuse(use, map, "must be a map");
  assign(use.c, key, keys[0], "argument to delete");
  return noValue(use.call);
}

function checkMake(use: Use): Operand {
  const { c, call } = use;
  const [made, ...sizes] = use.args;
  if (made.mode !== Mode.Type) return c.fail(made, say`${made.expr} is not a type`);
  const kind = coreType(made.type)?.kind;
  if (kind !== "slice" && kind !== "map" && kind !== "chan")
    return refuse(use, made, "must be a slice, map or channel");
  const least = kind === "slice" ? 1 : 0;
  if (sizes.length < least || sizes.length > least + 1) {
    return c.fail(
      call,
      say`invalid operation: ${call} expects ${least + 1} or ${least + 2} arguments; found ${sizes.length + 1}`,
    );
  }
  const [length = null, capacity = null] = sizes.map((size) => requireIndex(c, size, null, "size"));
  if (length !== null && capacity !== null && length > capacity) {
    c.error(sizes[0], "invalid argument: length and capacity swapped");
  }
  return plainValue(call, made.type);
}

function checkExtreme(use: Use): Operand {
  const { c, call, name, args } = use;
  const unordered = args.find((x) => !allBasic(x.type, Class.Ordered));
  if (unordered !== undefined) return refuse(use, unordered, "cannot be ordered");
  let best = args[0];
  for (const next of args.slice(1)) {
    const [x, y] = matchTypes(c, call, best, next);
    if (x.isInvalid || y.isInvalid) return invalid(call);
    if (!identical(x.type, y.type))
      return c.fail(next, say`invalid argument: mismatched types ${x.type} and ${y.type}`);
    if (x.value === null || y.value === null) best = x.value === null ? x : y;
    else best = compare(y.value, name === "min" ? "<" : ">", x.value) ? y : x;
  }
  if (best.value !== null) return constant(call, best.type, best.value);
  const type = defaultType(best.type);
  for (const x of args) settle(c, x.expr, type);
  return plainValue(call, type);
}

function checkNew({ c, call, args: [x] }: Use): Operand {
  if (x.mode === Mode.Type) return plainValue(call, pointerTo(requireValueType(c, x.expr, x.type)));
  c.requireVersion(26, x, "new with a value");
  const typed = assign(c, x, null, "argument to new");
  return typed.isInvalid ? typed : plainValue(call, pointerTo(typed.type));
}

function checkAdd(use: Use): Operand {
  assign(use.c, use.args[0], rawPointer, "argument to unsafe.Add");
  return then(requireInteger(use.c, use.args[1], "length"), use, rawPointer);
}

function sizeConstant({ c, call }: Use, of: Type, size: () => number): Operand {
  if (of.kind === "named" && c.pkg.aliasCycles.has(of.obj)) return plainValue(call, uintptrType);
  if (!checkFinite(c, of)) return invalid(call);
  if (hasVariableSize(of)) return plainValue(call, uintptrType);
  if (isTooLarge(of)) return c.fail(call, say`invalid argument: type ${of} is too large`);
  return constant(call, uintptrType, makeInt(BigInt(size())));
}

function measure(use: Use, measured: (type: Type) => number): Operand {
  const x = assign(use.c, use.args[0], null, `argument to unsafe.${use.name}`);
  return x.isInvalid ? x : sizeConstant(use, x.type, () => measured(x.type));
}

function checkOffsetof(use: Use): Operand {
  const [x] = use.args;
  const selector = unparen(x.expr);
  if (selector.kind !== "Selector" || selector.selection?.obj.kind !== "var" || selector.x.type === null) {
    return refuse(use, x, "must select a field");
  }
  const outer = under(selector.x.type);
  const base = outer.kind === "pointer" ? outer.elem : selector.x.type;
  const steps: (() => number)[] = [];
  let type = base;
  for (const index of selector.selection.path) {
    const struct = under(type);
    if (struct.kind !== "struct") return refuse(use, x, "is embedded through a pointer");
    steps.push(() => fieldOffsets(struct)[index]);
    type = struct.fields[index].type;
  }
  return sizeConstant(use, base, () => steps.reduce((sum, step) => sum + step(), 0));
}

function checkUnsafeSlice(use: Use): Operand {
  const pointer = coreType(use.args[0].type);
  if (pointer?.kind !== "pointer") return refuse(use, use.args[0], "must be a pointer");
  requireIndex(use.c, use.args[1], null, "length");
  return plainValue(use.call, sliceOf(pointer.elem));
}

function checkSliceData(use: Use): Operand {
  const slice = coreType(use.args[0].type);
  return slice?.kind === "slice"
    ? plainValue(use.call, pointerTo(slice.elem))
    : refuse(use, use.args[0], "must be a slice");
}

function checkUnsafeString(use: Use): Operand {
  requireIndex(use.c, use.args[1], null, "length");
  return then(assign(use.c, use.args[0], pointerTo(byteType), "argument to unsafe.String"), use, stringType);
}
