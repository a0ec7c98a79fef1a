// Unary and binary operators.

import { binaryOp, compare, makeBool, makeInt, shift, sign, toInt, unaryOp } from "../constant/index.ts";
import {
  type BinaryExpr,
  type BinaryOp,
  type ComparisonOp,
  type Expr,
  type UnaryExpr,
  unparen,
} from "../syntax/ast.ts";
import { isAssignable } from "../types/assignable.ts";
import { basicType, Class, defaultType, isUntyped, untypedBool, untypedInt } from "../types/basic.ts";
import { pointerTo } from "../types/construct.ts";
import { identical } from "../types/identical.ts";
import { BasicKind, type ChanType, type Type } from "../types/model.ts";
import { allBasic, asInterface, coreType, hasNil, isBasic, isComparable, isInvalid } from "../types/predicates.ts";
import { sizeOf } from "../types/sizes.ts";
import { isBareLiteral, typeOperand, value, valueBeside, valueOrType } from "./expr.ts";
import { constant, invalid, Mode, Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { requireValueType } from "./type-expr.ts";
import { adopt, foldedConstant, isComparison, misfit, representIn, settle } from "./untyped.ts";

const unaryClasses = { "+": Class.Numeric, "-": Class.Numeric, "^": Class.Integer, "!": Class.Boolean } as const;

export function checkUnary(c: Scope, expr: UnaryExpr): Operand {
  const { op } = expr;
  if (op === "*") return checkStar(c, expr);
  const x = value(c, expr.x);
  if (x.isInvalid) return x;
  if (op === "~")
    return c.fail(expr, "cannot use ~ outside of interface or type constraint (use ^ for bitwise complement)");
  if (op === "&") {
    if (x.mode === Mode.Variable || unparen(expr.x).kind === "CompositeLit") return plainValue(expr, pointerTo(x.type));
    return c.fail(x, say`invalid operation: cannot take address of ${x}`);
  }
  if (op === "<-") {
    const chan = requireChannel(c, x, "receive from", "send");
    c.pkg.effects++;
    return chan === null ? invalid(expr) : new Operand(Mode.CommaOk, expr, chan.elem);
  }
  if (!allBasic(x.type, unaryClasses[op])) return c.fail(x, say`invalid operation: operator ${op} not defined on ${x}`);
  if (x.value === null) return plainValue(expr, x.type);
  const unsignedBits = isBasic(x.type, Class.Unsigned) ? sizeOf(x.type) * 8 : 0;
  return foldedConstant(c, expr, x.type, unaryOp(op, x.value, unsignedBits));
}

export function requireChannel(c: Scope, x: Operand, action: string, forbidden: "send" | "recv"): ChanType | null {
  const chan = coreType(x.type);
  if (chan?.kind === "chan" && chan.dir !== forbidden) return chan;
  const what = chan?.kind !== "chan" ? "non-channel" : `${forbidden === "send" ? "send" : "receive"}-only channel`;
  if (!isInvalid(x.type)) c.error(x, say`invalid operation: cannot ${action} ${what} ${x}`);
  return null;
}

function checkStar(c: Scope, expr: UnaryExpr): Operand {
  const x = valueOrType(c, expr.x);
  if (x.isInvalid) return x;
  if (x.mode === Mode.Type) return typeOperand(expr, pointerTo(requireValueType(c, expr.x, x.type)));
  const pointer = coreType(x.type);
  if (pointer?.kind !== "pointer") return c.fail(x, say`invalid operation: cannot indirect ${x}`);
  return isInvalid(pointer.elem) ? invalid(expr) : new Operand(Mode.Variable, expr, pointer.elem);
}

export function checkBinary(c: Scope, expr: BinaryExpr): Operand {
  const { op, x, y } = expr;
  if (!isComparison(op) || isBareLiteral(x) === isBareLiteral(y))
    return applyBinary(c, expr, op, value(c, x), value(c, y));
  const typed = value(c, isBareLiteral(x) ? y : x);
  return isBareLiteral(x)
    ? applyBinary(c, expr, op, valueBeside(c, x, typed), typed)
    : applyBinary(c, expr, op, typed, valueBeside(c, y, typed));
}

function operandClass(op: BinaryOp): Class {
  if (op === "&&" || op === "||") return Class.Boolean;
  if (op === "+") return Class.Numeric | Class.String;
  return op === "-" || op === "*" || op === "/" ? Class.Numeric : Class.Integer;
}

export function applyBinary(c: Scope, expr: Expr, op: BinaryOp, left: Operand, right: Operand): Operand {
  if (isInvalid(left.type) || isInvalid(right.type)) return invalid(expr);
  const isShift = op === "<<" || op === ">>";
  if (left.isInvalid || right.isInvalid) {
    // A constant whose value had an error still has the type that it was declared with.
    const mustMatch = !isShift && !isComparison(op) && !isUntyped(left.type) && !isUntyped(right.type);
    return mustMatch && !identical(left.type, right.type) ? mismatch(c, expr, left, right) : invalid(expr);
  }
  if (isShift) return applyShift(c, expr, op, left, right);
  const [x, y] = matchTypes(c, expr, left, right);
  if (x.isInvalid || y.isInvalid) return invalid(expr);
  if (isComparison(op)) return applyComparison(c, expr, op as ComparisonOp, x, y);
  if (!identical(x.type, y.type)) return mismatch(c, expr, x, y);
  if (!allBasic(x.type, operandClass(op))) return c.fail(x, say`invalid operation: operator ${op} not defined on ${x}`);
  const isInteger = allBasic(x.type, Class.Integer);
  const divisor = op === "/" || op === "%" ? y.expr.value : null;
  if (divisor !== null && sign(divisor) === 0 && (isInteger || x.value !== null)) {
    return c.fail(y, "invalid operation: division by zero");
  }
  if (x.value === null || y.value === null) return plainValue(expr, x.type);
  return foldedConstant(c, expr, x.type, binaryOp(x.value, op, y.value, isInteger));
}

function mismatch(c: Scope, expr: Expr, x: Operand, y: Operand): Operand {
  return c.fail(x, say`invalid operation: ${expr} (mismatched types ${x.type} and ${y.type})`);
}

/** Converts whichever operand is untyped to the type of the other. */
export function matchTypes(c: Scope, expr: Expr, x: Operand, y: Operand): [Operand, Operand] {
  const convert = (from: Operand, other: Operand) => {
    if (!isUntyped(from.type) || (from.isNil && other.isNil)) return from;
    const converted = other.isNil ? null : adopt(c, from, other.type);
    if (converted !== null) return converted;
    const why = misfit(from, other.type);
    return why === "" ? mismatch(c, expr, x, y) : c.fail(from, say`cannot use ${from} as ${other.type} value${why}`);
  };
  const first = convert(x, y);
  return [first, first.isInvalid ? y : convert(y, first)];
}

export function applyComparison(c: Scope, expr: Expr, op: ComparisonOp, x: Operand, y: Operand): Operand {
  const refuse = (at: Operand, why: string) => c.fail(at, say`invalid operation: ${expr} (${why})`);
  const undefinedOn = (at: Operand) => refuse(at, c.format(say`operator ${op} not defined on ${at.type}`));
  if (x.isNil || y.isNil) {
    const other = x.isNil ? y : x;
    if (other.isNil || !hasNil(other.type) || (op !== "==" && op !== "!=")) return undefinedOn(other);
    return plainValue(expr, untypedBool);
  }
  if (!isAssignable(x.type, y.type) && !isAssignable(y.type, x.type)) return mismatch(c, expr, x, y);
  for (const side of [x, y]) {
    if (op !== "==" && op !== "!=") {
      if (!allBasic(side.type, Class.Ordered)) return undefinedOn(side);
    } else if (!isComparable(side.type)) {
      const onlyNil = hasNil(side.type) && asInterface(side.type) === null;
      return refuse(
        side,
        c.format(say`${side.type} ${onlyNil ? "can only be compared to nil" : "cannot be compared"}`),
      );
    }
  }
  if (x.value !== null && y.value !== null) return constant(expr, untypedBool, makeBool(compare(x.value, op, y.value)));
  settle(c, x.expr, defaultType(x.type));
  settle(c, y.expr, defaultType(y.type));
  return plainValue(expr, untypedBool);
}

/** Enough to write the smallest float64 as a fraction. */
const largestConstantShift = 1074n;
const uintType: Type = basicType(BasicKind.Uint);

function applyShift(c: Scope, expr: Expr, op: "<<" | ">>", x: Operand, y: Operand): Operand {
  const shifted = x.value === null ? null : toInt(x.value);
  // From Go 1.28 it may be another untyped shift, whose type is not known yet.
  const isPending = c.release >= 28 && x.value === null && isBasic(x.type, Class.Numeric);
  if (!allBasic(x.type, Class.Integer) && !(isUntyped(x.type) && (shifted !== null || isPending))) {
    return c.fail(x, say`invalid operation: shifted operand ${x} must be integer`);
  }
  const count = y.value === null ? null : toInt(y.value);
  if (count !== null && count < 0n) return c.fail(y, say`invalid operation: negative shift count ${y}`);
  // Between two constants, gc takes a whole number of any type as the count.
  const isWhole = allBasic(y.type, Class.Integer) || (shifted !== null && count !== null);
  if (isUntyped(y.type)) {
    const fits =
      y.value === null ? !y.isNil && adopt(c, y, uintType) !== null : representIn(y.value, uintType) !== null;
    if (!fits) return c.fail(y, say`invalid operation: invalid shift count ${y}`);
    settle(c, y.expr, uintType);
  } else if (!isWhole) {
    return c.fail(y, say`invalid operation: shift count ${y} must be integer`);
  } else if (!allBasic(y.type, Class.Unsigned) && !c.requireVersion(13, y, "a signed shift count")) {
    return invalid(expr);
  }
  if (shifted === null || count === null) return plainValue(expr, x.type);
  if (count > largestConstantShift) return c.fail(y, say`invalid operation: invalid shift count ${y}`);
  const type = isBasic(x.type, Class.Integer) ? x.type : untypedInt;
  return foldedConstant(c, expr, type, shift(makeInt(shifted), op, Number(count)));
}
