// Parses types, variables, functions and classes, and looks ahead to tell them from expressions.

import type { Token } from "../scanner.ts";
import {
  type ClassDecl,
  type Declarator,
  type FunctionDecl,
  overloadable,
  type TypeExpr,
  type Variables,
} from "../syntax.ts";
import type { Cursor } from "./cursor.ts";
import { parseInitialiser } from "./expressions.ts";
import { parseBlock } from "./statements.ts";

const basicTypes = new Set(["any", "bool", "byte", "float", "int", "string"]);

export function startsDeclaration(p: Cursor): boolean {
  if (p.peek().kind !== "name") return basicTypes.has(p.symbol()) || ["func", "void", "final"].includes(p.symbol());
  return p.peek(1).kind === "name" || (p.symbol(1) === "[" && p.symbol(2) === "]") || startsProcedure(p);
}

/** `name(...) {`, where a call would have no brace. */
function startsProcedure(p: Cursor): boolean {
  if (p.peek().kind !== "name" || p.symbol(1) !== "(") return false;
  let ahead = 2;
  for (let open = 1; open > 0 && p.peek(ahead).kind !== "end"; ahead++) {
    if (p.symbol(ahead) === "(") open++;
    if (p.symbol(ahead) === ")") open--;
  }
  return p.symbol(ahead) === "{";
}

// Type = ( basic_type | name | "func" [ Result ] "(" [ Types ] ")" ) { "[" "]" } .
function parseType(p: Cursor): TypeExpr {
  return p.nested(() => {
    const { pos, kind } = p.peek();
    if (kind === "name" || basicTypes.has(p.symbol())) {
      return parseBrackets(p, { kind: "Named", pos, name: p.next().text });
    }
    if (!p.accept("func")) p.unexpected("type");
    const result = p.symbol() === "(" || p.accept("void") ? null : parseType(p);
    p.expect("(");
    return parseBrackets(p, { kind: "Func", pos, params: p.list(")", parseType), result });
  });
}

function parseBrackets(p: Cursor, elem: TypeExpr): TypeExpr {
  if (!p.accept("[")) return elem;
  p.expect("]");
  return p.nested(() => parseBrackets(p, { kind: "Array", pos: elem.pos, elem }));
}

// Declaration = Variables ";" | [ Result ] name Parameters Block | Type "operator" op Parameters Block .
export function parseDeclaration(p: Cursor): Variables | FunctionDecl {
  if (p.accept("void") || startsProcedure(p)) return parseFunction(p, null, p.name());
  if (p.symbol() === "final") p.fail(p.pos, "only a parameter can be final");
  const type = parseType(p);
  if (p.symbol(1) === "(") return parseFunction(p, type, p.name());
  if (p.peek().kind === "name" && p.peek().text === "operator" && p.symbol(2) === "(" && p.symbol(1) !== "=") {
    p.next();
    if (!overloadable.has(p.symbol())) p.unexpected(`one of ${[...overloadable.keys()].join(" ")}`);
    return parseFunction(p, type, p.next());
  }
  const declarators: Declarator[] = [];
  do {
    const { pos, text } = p.name();
    const own = parseBrackets(p, type);
    declarators.push({ pos, name: text, type: own, value: p.accept("=") ? parseInitialiser(p) : null });
  } while (p.accept(","));
  p.expect(";");
  return { kind: "Variables", pos: type.pos, declarators };
}

// Parameter = [ "final" ] Type [ "..." ] name { "[" "]" } .
function parseFunction(p: Cursor, result: TypeExpr | null, { pos, text }: Token): FunctionDecl {
  let variadic = false;
  p.expect("(");
  const params = p.list(")", (): Declarator => {
    if (variadic) p.fail(p.pos, "only the last parameter can have ...");
    p.accept("final");
    const written = parseType(p);
    variadic = p.accept("...");
    const name = p.name();
    const elem = parseBrackets(p, written);
    return { pos: name.pos, name: name.text, type: variadic ? { kind: "Array", pos, elem } : elem, value: null };
  });
  const outer = p.returnsValue;
  p.returnsValue = false;
  const body = parseBlock(p);
  const { returnsValue } = p;
  p.returnsValue = outer;
  return { kind: "Function", pos, name: text, params, variadic, result, returnsValue, body };
}

// Class = "class" name "{" { Declaration | ";" } "}" .
export function parseClass(p: Cursor): ClassDecl {
  p.expect("class");
  const { pos, text } = p.name();
  const fields: Declarator[] = [];
  const functions: FunctionDecl[] = [];
  p.expect("{");
  while (!p.accept("}")) {
    if (p.accept(";")) continue;
    if (!startsDeclaration(p)) p.unexpected("field, method or }");
    const member = parseDeclaration(p);
    if (member.kind === "Variables") for (const field of member.declarators) fields.push(field);
    else if (overloadable.has(member.name)) p.fail(member.pos, "an operator is declared outside its class");
    else functions.push(member);
  }
  return { kind: "Class", pos, name: text, fields, functions };
}
