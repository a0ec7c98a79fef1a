// Parses expressions by precedence climbing, and the initialisers of variables.

import type { ArithmeticOp, BinaryOp, Expr, Initialiser, Link } from "../syntax.ts";
import type { Cursor } from "./cursor.ts";

/** From loosest to tightest. `%` has a level of its own. */
const levels: readonly (readonly BinaryOp[])[] = [
  ["||"],
  ["&&"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["%"],
  ["*", "/"],
];
const binaryOperators = new Map(levels.flatMap((ops, level) => ops.map((op) => [String(op), { op, level }])));
const assignments = new Map<string, ArithmeticOp | null>([
  ["=", null],
  ["+=", "+"],
  ["-=", "-"],
  ["*=", "*"],
  ["/=", "/"],
]);

export const parseExpression = (p: Cursor): Expr => p.nested(parseAssignment);

// Expression = Binary [ assign_op Expression ] .
function parseAssignment(p: Cursor): Expr {
  const target = parseBinary(p, 0);
  const op = assignments.get(p.symbol());
  return op === undefined ? target : { kind: "Assign", pos: p.next().pos, op, target, value: parseExpression(p) };
}

// Binary = Unary { binary_op Binary } .
function parseBinary(p: Cursor, loosest: number): Expr {
  const first = parseUnary(p);
  const links: Link[] = [];
  for (;;) {
    const found = binaryOperators.get(p.symbol());
    if (found === undefined || found.level < loosest) break;
    links.push({ pos: p.next().pos, op: found.op, y: parseBinary(p, found.level + 1) });
  }
  return links.length === 0 ? first : { kind: "Chain", pos: first.pos, first, links };
}

// Unary = ( "-" | "+" | "!" | "~" ) Unary | Operand { Suffix } .
function parseUnary(p: Cursor): Expr {
  const op = p.symbol();
  if (op === "-" || op === "+" || op === "!" || op === "~") {
    return { kind: "Unary", pos: p.next().pos, op, x: p.nested(parseUnary) };
  }
  const { depth } = p;
  let x = parseOperand(p);
  for (let longer = parseSuffix(p, x); longer !== null; longer = parseSuffix(p, x)) {
    x = longer;
    p.descend();
  }
  p.depth = depth;
  return x;
}

// Suffix = "(" [ Expressions ] ")" | "." name | "[" Expression [ ":" Expression ] "]" | "++" | "--" .
function parseSuffix(p: Cursor, x: Expr): Expr | null {
  const { pos } = p;
  if (p.accept("(")) return { kind: "Call", pos, callee: x, args: p.list(")", parseExpression) };
  if (p.accept(".")) return { kind: "Member", pos: p.pos, x, name: p.name().text };
  if (p.accept("++")) return { kind: "Step", pos, op: "+", x };
  if (p.accept("--")) return { kind: "Step", pos, op: "-", x };
  if (!p.accept("[")) return null;
  const index = parseExpression(p);
  const high = p.accept(":") ? parseExpression(p) : null;
  p.expect("]");
  return high === null ? { kind: "Index", pos, x, index } : { kind: "Slice", pos, x, low: index, high };
}

// Operand = literal | name | "(" Expression ")" .
function parseOperand(p: Cursor): Expr {
  const { kind, pos, text } = p.peek();
  if (kind === "name") return { kind: "Name", pos, name: p.next().text };
  if (kind !== "symbol" && kind !== "end") return { kind: "Literal", pos, literal: kind, text: p.next().text };
  if (p.accept("true") || p.accept("false")) return { kind: "Literal", pos, literal: "bool", text };
  if (p.accept("nil")) return { kind: "Literal", pos, literal: "nil", text };
  if (!p.accept("(")) p.unexpected("expression");
  const x = parseExpression(p);
  p.expect(")");
  return x;
}

// Initialiser = Expression | [ "[" Expression [ "," Expression ] "]" ] "{" [ Initialisers [ "," ] ] "}" .
export function parseInitialiser(p: Cursor): Initialiser {
  const { pos } = p;
  if (p.symbol() !== "[" && p.symbol() !== "{") return parseExpression(p);
  const length = p.accept("[") ? parseExpression(p) : null;
  const capacity = length !== null && p.accept(",") ? parseExpression(p) : null;
  if (length !== null) p.expect("]");
  p.expect("{");
  return { kind: "Elements", pos, length, capacity, elements: p.nested(() => p.list("}", parseInitialiser)) };
}
