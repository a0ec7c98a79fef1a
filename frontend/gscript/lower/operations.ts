// The Go expression for each operation, given its operands. GScript has no constant arithmetic: where Go would work
// a result out exactly, or refuse it while compiling, a literal is first passed through a function that returns it.

import type * as go from "../../syntax/ast.ts";
import * as node from "../../syntax/parser/nodes.ts";
import type { Expr, Operation } from "../typed.ts";
import { floatType, isNumeric } from "../types.ts";
import { call, type Emitter, select } from "./emitter.ts";

export interface Value {
  readonly expr: go.Expr;
  /** A Go constant; something that never changes; something that only reads; or something that may write. */
  readonly nature: "constant" | "fixed" | "reads" | "calls";
}

const isNegative = (x: Expr): boolean => x.kind === "Literal" && typeof x.value === "bigint" && x.value < 0n;
const isZero = (x: Expr): boolean => x.kind === "Literal" && (x.value === 0n || x.value === 0);

/** Whether Go must not see that operand `i`, a constant, is one. */
function mustHide({ operator, operands }: Operation, values: readonly Value[], i: number): boolean {
  if (!isNumeric(operands[i].type)) return false;
  const followsConstant = i > 0 && values[i - 1].nature === "constant";
  switch (operator.op) {
    case "unary":
    case "convert":
      return true;
    case "binary":
      return followsConstant || (i === 1 && isZero(operands[i]) && ["/", "%"].includes(operator.symbol));
    case "index":
    case "slice":
    case "make":
      return followsConstant || isNegative(operands[i]);
    default:
      return false;
  }
}

export function applyOperator(e: Emitter, operation: Operation, values: readonly Value[]): Value {
  const { pos, operator, type } = operation;
  e.nilNames.note(operation);
  const isBoxing = operator.op === "convert" && type.kind === "any";
  const args = values.map(({ expr, nature }, i) => {
    const hides = nature === "constant" && !isBoxing && mustHide(operation, values, i);
    return hides ? call(pos, e.library(pos, "core", "Same"), [expr]) : expr;
  });
  const writes = ["call", "callMethod"].includes(operator.op) || (operator.op === "builtin" && args.length > 1);
  const calls = writes || values.some(({ nature }) => nature === "calls");
  const isBoxedConstant = isBoxing && values[0].nature === "constant";
  return { expr: build(e, operation, args), nature: calls ? "calls" : isBoxedConstant ? "fixed" : "reads" };
}

function build(e: Emitter, { pos, type, operator }: Operation, args: readonly go.Expr[]): go.Expr {
  const [x, y, z] = args;
  switch (operator.op) {
    case "unary":
      return node.unary(pos, operator.symbol, x);
    case "logical":
    case "binary": {
      const result = node.binary(pos, operator.symbol, x, y);
      // Go may fuse a product into a sum, without rounding it, unless it is converted. A quotient may become a product.
      return type === floatType && (operator.symbol === "*" || operator.symbol === "/")
        ? e.conversion(pos, type, result)
        : result;
    }
    case "member":
      return select(pos, x, operator.member.goName);
    case "callMethod":
      return call(pos, select(pos, x, operator.member.goName), args.slice(1));
    case "call":
      return call(pos, x, args.slice(1));
    case "builtin": {
      const spreads = operator.name === "appendAll";
      return node.call(pos, node.ident(pos, spreads ? "append" : operator.name), args, spreads, pos);
    }
    case "helper": {
      const fun = e.library(pos, "core", operator.name);
      return call(pos, operator.generic ? node.index(pos, fun, [e.type(pos, type)]) : fun, args);
    }
    case "index":
      return node.index(pos, x, [y]);
    case "slice":
      return node.slice(pos, x, y, z, null);
    case "convert":
      return e.conversion(pos, type, x);
    case "array": {
      const elements = args.map((arg) => node.element(null, arg));
      return node.compositeLit(pos, e.type(pos, type), elements, pos);
    }
    case "make":
      return call(pos, node.ident(pos, "make"), [e.type(pos, type), ...args]);
  }
}
