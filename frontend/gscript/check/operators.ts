// The unary and binary operators: on basic types, on `any`, and as a class overloads them.

import type { Pos } from "../../syntax/source.ts";
import { type ArithmeticOp, type BinaryOp, type ComparisonOp, isComparison, type UnaryOp } from "../syntax.ts";
import { type Expr, helper, literal, operation } from "../typed.ts";
import {
  anyType,
  boolType,
  floatType,
  intType,
  invalidType,
  isInteger,
  isNumeric,
  isReference,
  nilType,
  stringType,
  type Type,
  typeText,
} from "../types.ts";
import { callFirstMatch } from "./calls.ts";
import { coerce, convert, textOf } from "./conversions.ts";
import { invalid, type Scope } from "./scope.ts";

const dynamicHelpers = {
  "+": "Add",
  "-": "Subtract",
  "*": "Multiply",
  "/": "Divide",
  "%": "Remainder",
  "<": "Less",
  "<=": "LessOrEqual",
  ">": "Greater",
  ">=": "GreaterOrEqual",
};

const not = (x: Expr): Expr => operation(x.pos, boolType, { op: "unary", symbol: "!" }, [x]);

export function checkUnary(c: Scope, pos: Pos, op: UnaryOp, x: Expr): Expr {
  if (x.type === invalidType) return x;
  if (op === "!") return not(convert(c, x, boolType, "after !"));
  if (x.type === anyType) return helper(pos, anyType, { "-": "Negate", "+": "Plus", "~": "Complement" }[op], [x]);
  if (!(op === "~" ? isInteger(x.type) : isNumeric(x.type))) {
    return c.error(pos, `operator ${op} is not defined on ${typeText(x.type)}`);
  }
  return operation(pos, x.type, op === "+" ? { op: "convert" } : { op: "unary", symbol: op === "~" ? "^" : "-" }, [x]);
}

export function checkBinary(c: Scope, pos: Pos, op: BinaryOp, x: Expr, y: Expr): Expr {
  if (x.type === invalidType || y.type === invalidType) return invalid(pos);
  if (op === "&&" || op === "||") {
    const operands = [x, y].map((operand) => convert(c, operand, boolType, `beside ${op}`));
    return operation(pos, boolType, { op: "logical", symbol: op }, operands);
  }
  const overloaded = x.type.kind === "class" && x.type === y.type ? callFirstMatch(c, pos, op, [x, y]) : null;
  const found = overloaded ?? builtIn(pos, op, x, y);
  return found ?? c.error(pos, `operator ${op} is not defined on ${typeText(x.type)} and ${typeText(y.type)}`);
}

function builtIn(pos: Pos, op: ArithmeticOp | ComparisonOp, x: Expr, y: Expr): Expr | null {
  const either = (type: Type) => x.type === type || y.type === type;
  const on = (type: Type, operands = [coerce(x, type), coerce(y, type)]) =>
    operation(pos, isComparison(op) ? boolType : type, { op: "binary", symbol: op }, operands);

  if (op === "+" && either(stringType)) return on(stringType, [textOf(x), textOf(y)]);
  if (either(anyType)) return dynamic(pos, op, x, y);
  if (isNumeric(x.type) && isNumeric(y.type)) {
    if (either(floatType)) return op === "%" ? null : on(floatType);
    return on(x.type === y.type ? x.type : intType);
  }
  if (isComparison(op) && x.type === stringType && y.type === stringType) return on(stringType);
  if (op !== "==" && op !== "!=") return null;
  if (x.type === nilType && y.type === nilType) return literal(pos, boolType, op === "==");
  // The nil keeps its own type: Go compares an array or a function only with a bare nil.
  if (either(nilType)) return isReference(x.type) || isReference(y.type) ? on(nilType, [x, y]) : null;
  return x.type === y.type && (x.type === boolType || x.type.kind === "class") ? on(x.type) : null;
}

function dynamic(pos: Pos, op: ArithmeticOp | ComparisonOp, x: Expr, y: Expr): Expr {
  const operands = [coerce(x, anyType), coerce(y, anyType)];
  if (op !== "==" && op !== "!=")
    return helper(pos, isComparison(op) ? boolType : anyType, dynamicHelpers[op], operands);
  // Beside a plain number, a number held is compared as a number, whatever its type.
  const equal = helper(pos, boolType, isNumeric(x.type) || isNumeric(y.type) ? "EqualNumber" : "Equal", operands);
  return op === "==" ? equal : not(equal);
}
