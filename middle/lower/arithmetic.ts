// Arithmetic, shifts, concatenation and comparison.

import type { ArithmeticOp, BinaryExpr, BinaryOp, Expr, UnaryOp } from "../../frontend/syntax/ast.ts";
import { leftChain } from "../../frontend/syntax/operands.ts";
import { isComplex, isFloat, isInteger, isInterface, isNil, isSigned, isString } from "../metadata/kinds.ts";
import { FuncFlag, type Value } from "../ssa/ir.ts";
import { inGenericCode, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { transientValue } from "./borrowing.ts";
import { type Builder, type Operand, operandOf } from "./builder.ts";
import { concatenate, lowerConcatenation } from "./concatenation.ts";
import { resizeFloat } from "./convert.ts";
import { both, equal, equalsConstantString } from "./equality.ts";
import { readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce, dynamicType, testType } from "./interfaces.ts";

const comparisons: ReadonlySet<BinaryOp> = new Set(["==", "!=", "<", "<=", ">", ">="]);

export const isComparison = ({ op }: BinaryExpr): boolean => comparisons.has(op);

export function unaryOperation(b: Builder, op: UnaryOp, x: Operand): Operand {
  if (op === "+") return x;
  if (op === "!") return operandOf(x.type, b.not(x.parts[0]));
  return b.number(
    x.type,
    x.parts.map((_, i) => b.op(op === "^" ? Op.Not : isInteger(x.type) ? Op.Neg : Op.FNeg, b.numberPart(x, i))),
  );
}

export function lowerBinary(f: Frame, expr: BinaryExpr): Operand {
  const { b } = f;
  const type = f.typeOf(expr);
  if (isComparison(expr)) {
    const [left, right] =
      expr.x.value !== null && (expr.op === "==" || expr.op === "!=") ? [expr.y, expr.x] : [expr.x, expr.y];
    const result = compareWith(f, expr.op, transientValue(f, left), right, expr.pos);
    return operandOf(type, result);
  }
  if (isString(type)) return lowerConcatenation(f, expr);
  const chain = leftChain(expr, (link) => !isComparison(link) && !f.hoisted.has(link));
  return chain.reduce(
    (x, link) => {
      const y = readValue(f, link.y);
      b.at(link.pos);
      return binaryOperation(b, link.op as ArithmeticOp, x, y);
    },
    readValue(f, chain[0].x),
  );
}

const integerOps = { "+": Op.Add, "-": Op.Sub, "*": Op.Mul, "&": Op.And, "|": Op.Or, "^": Op.Xor } as const;
const floatOps: Partial<Record<ArithmeticOp, Op>> = { "+": Op.FAdd, "-": Op.FSub, "*": Op.FMul, "/": Op.FDiv };

export function binaryOperation(b: Builder, op: ArithmeticOp, x: Operand, y: Operand): Operand {
  const { type } = x;
  if (isInteger(type)) return operandOf(type, integerOperation(b, op, x, y));
  if (isString(type)) return concatenate(b, [x, y], type);
  if (isComplex(type) && op === "*") return complexProduct(b, x, y);
  if (isComplex(type) && op === "/") return complexQuotient(b, x, y);
  return b.number(
    type,
    x.parts.map((_, i) => floatOperation(b, floatOps[op] ?? Op.FAdd, b.numberPart(x, i), b.numberPart(y, i))),
  );
}

function floatOperation(b: Builder, op: Op, x: Value, y: Value): Value {
  const isInstance = b.fuses && (b.fn.flags & FuncFlag.Shared) !== 0;
  const isMarked = isInstance && (x.op === Op.Const || x.op === Op.FRound || x.op === Op.FloatToFloat);
  return b.emit(op, x.type, [x, y], isMarked ? inGenericCode : 0);
}

function integerOperation(b: Builder, op: ArithmeticOp, x: Operand, y: Operand): Value {
  const [left, right] = [x.parts[0], y.parts[0]];
  const signed = isSigned(x.type);
  switch (op) {
    case "<<":
    case ">>":
      return shift(b, op === "<<" ? Op.Shl : signed ? Op.ShrS : Op.ShrU, left, y);
    case "/":
    case "%":
      b.emit(Op.Check, Ty.Void, [b.test(Op.Ne, right, b.int(0, right.type))], 0, "runtime.panicdivide");
      return b.op(op === "/" ? (signed ? Op.DivS : Op.DivU) : signed ? Op.ModS : Op.ModU, left, right);
    case "&^":
      return b.op(Op.And, left, b.op(Op.Not, right));
    default:
      return b.op(integerOps[op], left, right);
  }
}

/** Go shifts by any count, and the machine only by one below the width. */
function shift(b: Builder, op: Op, x: Value, { type, parts: [count] }: Operand): Value {
  const width = 8 * sizeOfTy(x.type);
  if (count.op === Op.Const && count.bits >= 0n && count.bits < width) return b.op(op, x, count);
  if (isSigned(type)) b.emit(Op.Check, Ty.Void, [b.test(Op.LeS, b.int(0, count.type), count)], 0, "runtime.panicshift");
  const inRange = b.test(Op.LtU, count, b.int(width, count.type));
  if (op === Op.ShrS) return b.op(op, x, b.select(inRange, count, b.int(width - 1, count.type)));
  return b.select(inRange, b.op(op, x, count), b.int(0, x.type));
}

/** In float64 for both complex types, as gc does. */
function complexProduct(b: Builder, x: Operand, y: Operand): Operand {
  const taken = [0, 1].flatMap((i) => [b.numberPart(x, i), b.numberPart(y, i)]);
  const [p, r, q, s] = taken.map((part) => resizeFloat(b, part, Ty.F64));
  const times = (m: Value, n: Value) => b.op(Op.FMul, m, n);
  const parts = [b.op(Op.FSub, times(p, r), times(q, s)), b.op(Op.FAdd, times(p, s), times(q, r))];
  return b.number(
    x.type,
    parts.map((part) => resizeFloat(b, part, x.parts[0].type)),
  );
}

function complexQuotient(b: Builder, x: Operand, y: Operand): Operand {
  const resize = (z: Operand, to: Ty): Operand =>
    z.parts[0].type === to
      ? z
      : b.number(
          z.type,
          [0, 1].map((i) => resizeFloat(b, b.numberPart(z, i), to)),
        );
  // gc puts a constant together at each mention.
  const whole = (z: Operand) =>
    z.parts[0].op === Op.Const && z.parts[0].type === Ty.F64 ? b.number(z.type, z.parts) : z;
  const wide = [x, y].flatMap((z) => resize(whole(z), Ty.F64).parts);
  return resize({ type: x.type, parts: b.runtime("complex128div", wide, [Ty.F64, Ty.F64]) }, x.parts[0].type);
}

export function compareWith(f: Frame, op: BinaryOp, x: Operand, right: Expr, pos: number): Value {
  const { b } = f;
  if ((op === "==" || op === "!=") && right.value?.kind === "string" && isString(x.type)) {
    const same = equalsConstantString(b, x, right.value.value);
    return op === "==" ? same : b.not(same);
  }
  const y = transientValue(f, right);
  b.at(pos);
  if (op === "==") return equalMixed(b, x, y);
  if (op === "!=") return b.not(equalMixed(b, x, y));
  return op === "<" || op === "<=" ? less(b, x, y, op === "<=") : less(b, y, x, op === ">=");
}

/** One side may be nil, or an interface that the other implements. */
function equalMixed(b: Builder, x: Operand, y: Operand): Value {
  if (isNil(x.type) || isNil(y.type)) return b.test(Op.Eq, x.parts[0], y.parts[0]);
  if (isInterface(x.type) === isInterface(y.type)) return equal(b, x, isInterface(x.type) ? y : coerce(b, y, x.type));
  const [iface, concrete] = isInterface(x.type) ? [x, y] : [y, x];
  const test = testType(b, iface, dynamicType(b, iface), concrete.type);
  return both(b, test.holds, () => equal(b, test.value(), concrete));
}

export function floatExtreme(b: Builder, name: "min" | "max", x: Value, y: Value): Value {
  if (name === "min" || b.symbols.arch === "arm64") return b.op(name === "min" ? Op.FMin : Op.FMax, x, y);
  return b.op(Op.FNeg, b.op(Op.FMin, b.op(Op.FNeg, x), b.op(Op.FNeg, y)));
}

export function less(b: Builder, x: Operand, y: Operand, orEqual: boolean): Value {
  if (isString(x.type)) {
    const [order] = b.callScalars(Op.CallC, "fv_compare", [...x.parts, ...y.parts], [Ty.I64]);
    return b.test(orEqual ? Op.LeS : Op.LtS, order, b.int(0));
  }
  const [strict, loose] = isFloat(x.type) ? [Op.FLt, Op.FLe] : isSigned(x.type) ? [Op.LtS, Op.LeS] : [Op.LtU, Op.LeU];
  return b.test(orEqual ? loose : strict, x.parts[0], y.parts[0]);
}
