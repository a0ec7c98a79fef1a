// Expressions. A type may stand wherever an operand may, as in `[]byte(s)` or `make(chan int)`.

import type { ChanTypeExpr, Element, Expr, UnaryOp } from "../ast.ts";
import { Token } from "../scanner/tokens.ts";
import type { Pos } from "../source.ts";
import type { Cursor } from "./cursor.ts";
import * as node from "./nodes.ts";
import { parseSignature } from "./signatures.ts";
import { parseFunctionBody } from "./statements.ts";
import { parseType, parseTypeIfAny } from "./types.ts";

// Expression = UnaryExpr | Expression binary_op Expression .
export function parseExpression(p: Cursor): Expr {
  return parseOperators(p, parseUnary(p), 0);
}

// ExpressionList = Expression { "," Expression } .
export function parseExpressionList(p: Cursor): Expr[] {
  const list = [parseExpression(p)];
  while (p.accept(Token.Comma)) list.push(parseExpression(p));
  return list;
}

/** An expression inside brackets, where a composite literal is never taken for a block. */
export function parseBracketed(p: Cursor): Expr {
  const inHeader = p.leaveHeader();
  const x = parseExpression(p);
  p.inHeader = inHeader;
  return x;
}

/** The rest of an expression whose first operand is already read. */
export function continueExpression(p: Cursor, operand: Expr): Expr {
  return parseOperators(p, parseSuffixes(p, operand), 0);
}

/** Precedence climbing: it recurses only to a tighter level, so a long `a + b + c` is a loop. */
function parseOperators(p: Cursor, first: Expr, above: number): Expr {
  let x = first;
  while (p.lexeme.precedence > above) {
    const { pos, lexeme } = p;
    p.next();
    x = node.binary(pos, lexeme.op, x, parseOperators(p, parseUnary(p), lexeme.precedence));
  }
  return x;
}

function unaryOperator(p: Cursor): UnaryOp | null {
  switch (p.token) {
    case Token.Not:
      return "!";
    case Token.Tilde:
      return "~";
    case Token.Arrow:
      return "<-";
    case Token.Operator: {
      const { op } = p.lexeme;
      return op === "+" || op === "-" || op === "^" || op === "&" || op === "*" ? op : null;
    }
    default:
      return null;
  }
}

// UnaryExpr = PrimaryExpr | unary_op UnaryExpr .
function parseUnary(p: Cursor): Expr {
  const depth = p.descend();
  const { pos } = p;
  const op = unaryOperator(p);
  let x: Expr;
  if (op === null) {
    x = parseSuffixes(p, parseOperand(p));
  } else {
    p.next();
    const operand = parseUnary(p);
    x = op === "<-" && operand.kind === "ChanType" ? receiveOnly(p, pos, operand) : node.unary(pos, op, operand);
  }
  p.depth = depth;
  return x;
}

/** Joins an arrow to the channel type after it. In `<-chan<- chan T`, the second arrow moves on to the next `chan`. */
function receiveOnly(p: Cursor, pos: Pos, type: ChanTypeExpr): Expr {
  if (type.dir === "both") return node.chanType(pos, "recv", type.elem);
  if (type.dir === "send" && type.elem.kind === "ChanType") {
    return node.chanType(pos, "recv", receiveOnly(p, type.elem.pos, type.elem));
  }
  p.syntaxError(p.pos, "unexpected <- in channel type, expected chan after it");
  return node.bad(pos);
}

// Operand = Literal | OperandName | "(" Expression ")" .
function parseOperand(p: Cursor): Expr {
  const { pos } = p;
  switch (p.token) {
    case Token.Name:
      return p.name();
    case Token.Literal:
      return parseBasicLit(p);
    case Token.OpenParen: {
      p.next();
      const x = parseBracketed(p);
      p.expect(Token.CloseParen);
      return node.paren(pos, x);
    }
    case Token.OpenBrace:
      if (p.file.release >= 28) return parseLiteralValue(p, null);
      break;
    case Token.Func: {
      p.next();
      const signature = parseSignature(p, "function type");
      return p.at(Token.OpenBrace) ? node.funcLit(pos, signature, parseFunctionBody(p)) : signature;
    }
  }
  const type = parseTypeIfAny(p);
  if (type !== null) return type;
  p.expected("expression");
  p.skipTo(Token.CloseParen, Token.CloseBracket, Token.CloseBrace);
  return node.bad(pos);
}

export function parseBasicLit(p: Cursor): Expr {
  const { pos, literalKind, literalText } = p;
  p.next();
  return literalKind === null ? node.bad(pos) : node.basicLit(pos, literalKind, literalText);
}

// PrimaryExpr = Operand | PrimaryExpr ( Selector | Index | Slice | TypeAssertion | Arguments | LiteralValue ) .
function parseSuffixes(p: Cursor, operand: Expr): Expr {
  const { depth } = p;
  for (let x = operand; ; p.descend()) {
    if (p.at(Token.Dot)) x = parseSelectorOrAssertion(p, x);
    else if (p.at(Token.OpenParen)) x = parseCall(p, x);
    else if (p.at(Token.OpenBracket)) x = parseIndexOrSlice(p, x);
    else if (p.at(Token.OpenBrace) && startsLiteral(p, x)) {
      if (x.kind === "Paren") p.syntaxError(p.pos, "cannot parenthesize type in composite literal");
      x = parseLiteralValue(p, x);
    } else {
      p.depth = depth;
      return x;
    }
  }
}

/** Whether the `{` after `x` opens a composite literal of that type. */
function startsLiteral(p: Cursor, x: Expr): boolean {
  switch (x.kind) {
    case "Paren":
      return startsLiteral(p, x.x);
    case "Ident":
    case "Selector":
      return !p.inHeader;
    case "Index":
      return !p.inHeader && !cannotBeType(x);
    case "ArrayType":
    case "SliceType":
    case "StructType":
    case "MapType":
      return true;
    default:
      return false;
  }
}

function cannotBeType(x: Expr): boolean {
  switch (x.kind) {
    case "BasicLit":
    case "CompositeLit":
    case "FuncLit":
    case "Slice":
    case "Assert":
    case "Call":
    case "Binary":
      return true;
    case "Unary":
      return x.op !== "*" || cannotBeType(x.x);
    case "Paren":
      return cannotBeType(x.x);
    case "Index":
      return cannotBeType(x.x) || x.indices.some(cannotBeType);
    default:
      return false;
  }
}

// Selector = "." identifier .  TypeAssertion = "." "(" Type ")" .
function parseSelectorOrAssertion(p: Cursor, x: Expr): Expr {
  const { pos } = p;
  p.next();
  if (p.at(Token.Name)) return node.selector(pos, x, p.name());
  if (!p.accept(Token.OpenParen)) {
    p.expected("name or (");
    p.skipTo(Token.Semicolon, Token.CloseParen);
    return x;
  }
  const type = p.accept(Token.Type) ? null : parseType(p);
  p.expect(Token.CloseParen);
  return node.assertion(pos, x, type);
}

// Arguments = "(" [ ExpressionList [ "..." ] [ "," ] ] ")" .
function parseCall(p: Cursor, fun: Expr): Expr {
  const { pos } = p;
  p.next();
  const args: Expr[] = [];
  let spread = false;
  while (!spread && p.before(Token.CloseParen)) {
    args.push(parseBracketed(p));
    spread = p.accept(Token.Ellipsis);
    if (!p.separator(Token.Comma, Token.CloseParen, "argument list")) return node.call(pos, fun, args, spread, p.pos);
  }
  const end = p.pos;
  p.expect(Token.CloseParen);
  return node.call(pos, fun, args, spread, end);
}

// Index = "[" Expression [ "," ] "]" | TypeArgs .
function parseIndexOrSlice(p: Cursor, x: Expr): Expr {
  const { pos } = p;
  p.next();
  if (p.at(Token.Colon)) return parseSliceBounds(p, pos, x, null);
  if (p.at(Token.CloseBracket)) {
    p.expected("operand");
    p.next();
    return node.index(pos, x, [node.bad(pos)]);
  }
  const first = parseBracketed(p);
  if (!p.at(Token.Comma) && !p.at(Token.CloseBracket)) return parseSliceBounds(p, pos, x, first);
  return node.index(pos, x, parseTypeArgumentsAfter(p, first));
}

// TypeArgs = "[" TypeList [ "," ] "]" .
export function parseTypeArgumentsAfter(p: Cursor, first: Expr): Expr[] {
  const list = [first];
  while (p.accept(Token.Comma)) {
    const type = parseTypeIfAny(p);
    if (type === null) break;
    list.push(type);
  }
  p.expect(Token.CloseBracket);
  return list;
}

// Slice = "[" [ Expression ] ":" [ Expression ] "]" | "[" [ Expression ] ":" Expression ":" Expression "]" .
function parseSliceBounds(p: Cursor, pos: Pos, x: Expr, low: Expr | null): Expr {
  if (!p.accept(Token.Colon)) {
    p.expected("comma, : or ]");
    p.skipTo(Token.Comma, Token.Colon, Token.CloseBracket);
  }
  const high = p.at(Token.Colon) || p.at(Token.CloseBracket) ? null : parseBracketed(p);
  let max: Expr | null = null;
  if (p.at(Token.Colon)) {
    if (high === null) p.report(p.pos, "middle index required in 3-index slice");
    p.next();
    if (p.at(Token.CloseBracket)) p.report(p.pos, "final index required in 3-index slice");
    else max = parseBracketed(p);
  }
  p.expect(Token.CloseBracket);
  return node.slice(pos, x, low, high, max);
}

// LiteralValue = "{" [ KeyedElement { "," KeyedElement } [ "," ] ] "}" .  KeyedElement = [ Key ":" ] Element .
function parseLiteralValue(p: Cursor, type: Expr | null): Expr {
  const { pos } = p;
  p.next();
  const elements: Element[] = [];
  const end = p.list(Token.Comma, Token.CloseBrace, "composite literal", () => {
    const first = parseElement(p);
    elements.push(p.accept(Token.Colon) ? node.element(first, parseElement(p)) : node.element(null, first));
  });
  return node.compositeLit(pos, type, elements, end);
}

// Element = Expression | LiteralValue .
function parseElement(p: Cursor): Expr {
  if (!p.at(Token.OpenBrace) || p.file.release >= 28) return parseBracketed(p);
  const depth = p.descend();
  const literal = parseLiteralValue(p, null);
  p.depth = depth;
  return literal;
}
