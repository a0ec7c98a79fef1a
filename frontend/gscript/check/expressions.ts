// Checks expressions and initialisers, and gives their typed form.

import type { Pos } from "../../syntax/source.ts";
import type * as syntax from "../syntax.ts";
import { type Expr, helper, literal, operation } from "../typed.ts";
import {
  anyType,
  boolType,
  type Entity,
  floatType,
  intType,
  invalidType,
  isNumeric,
  nilType,
  stringType,
  type Type,
  typeText,
  voidType,
} from "../types.ts";
import { arrayFunctions, checkCall } from "./calls.ts";
import { convert, type Operand } from "./conversions.ts";
import { checkBinary, checkUnary } from "./operators.ts";
import { invalid, isStorage, type Scope } from "./scope.ts";
import { suggestion } from "./suggestions.ts";

/** For a statement: the expression need not have a value. */
export const checkEffect = (c: Scope, x: syntax.Expr): Expr => settle(c, checkExpression(c, x));

export const checkValue = (c: Scope, x: syntax.Expr): Expr => settle(c, checkOperand(c, x));

export const checkAs = (c: Scope, x: syntax.Expr, type: Type, context: string): Expr =>
  convert(c, checkOperand(c, x), type, context);

export function checkOperand(c: Scope, x: syntax.Expr): Operand {
  const operand = checkExpression(c, x);
  if (operand.kind === "Overloads" || operand.type !== voidType) return operand;
  const isAppend =
    x.kind === "Call" && x.callee.kind === "Name" && x.callee.name === "append" && operand.kind === "Assignment";
  return c.error(
    operand.pos,
    isAppend ? "append changes its array and has no value: write append(a, x); by itself" : "a procedure has no value",
  );
}

export function settle(c: Scope, x: Operand): Expr {
  return x.kind === "Overloads" ? c.error(x.pos, `${x.name} is overloaded: only a function type can pick one`) : x;
}

function checkExpression(c: Scope, x: syntax.Expr): Operand {
  const { pos } = x;
  switch (x.kind) {
    case "Literal":
      return checkLiteral(c, pos, x.literal, x.text);
    case "Name":
      return checkName(c, x);
    case "Member": {
      const object = checkValue(c, x.x);
      const select = (member: Entity) => operation(pos, member.type, { op: "member", member }, [object]);
      return amongNamesakes(x, membersNamed(c, object, x), select);
    }
    case "Call":
      return checkCall(c, x);
    case "Index":
      return checkIndex(c, pos, checkValue(c, x.x), [x.index]);
    case "Slice":
      return checkIndex(c, pos, checkValue(c, x.x), [x.low, x.high]);
    case "Step":
      return checkStep(c, pos, x.op, checkValue(c, x.x));
    case "Unary":
      // The least integer can be written only with its sign.
      if (x.op === "-" && x.x.kind === "Literal" && x.x.literal === "int") {
        return checkLiteral(c, pos, "int", `-${x.x.text}`);
      }
      return checkUnary(c, pos, x.op, checkValue(c, x.x));
    case "Chain":
      return x.links.reduce(
        (left, link) => checkBinary(c, link.pos, link.op, left, checkValue(c, link.y)),
        checkValue(c, x.first),
      );
    case "Assign": {
      const target = checkValue(c, x.target);
      if (x.op === null) return assignment(c, pos, target, checkOperand(c, x.value), false);
      return assignment(c, pos, target, checkBinary(c, pos, x.op, target, checkValue(c, x.value)), true);
    }
  }
}

function checkLiteral(c: Scope, pos: Pos, kind: "int" | "float" | "string" | "bool" | "nil", text: string): Expr {
  switch (kind) {
    case "int": {
      const fits = text.length <= 20 && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
      return fits ? literal(pos, intType, BigInt(text)) : c.error(pos, "the number is too large for an int");
    }
    case "float": {
      const value = Number(text);
      return Number.isFinite(value)
        ? literal(pos, floatType, value)
        : c.error(pos, "the number is too large for a float");
    }
    case "string":
      return literal(pos, stringType, text);
    case "bool":
      return literal(pos, boolType, text === "true");
    case "nil":
      return literal(pos, nilType, null);
  }
}

function checkName(c: Scope, x: syntax.Name): Operand {
  const { pos, name } = x;
  const holder = c.holderOf(name);
  if (holder !== null) return amongNamesakes(x, holder.own(name), (entity) => holder.use(pos, entity));
  if (arrayFunctions.has(name)) return c.error(pos, `${name} is built in and must be called`);
  return c.error(
    pos,
    c.findClass(name) === null
      ? `undefined: ${name}${suggestion(name, c.visibleNames())}`
      : `${name} is a class, not a value`,
  );
}

/** Where it is not called, a name means the variable or field rather than a function. */
function amongNamesakes(
  { pos, name }: syntax.Name | syntax.Member,
  entities: readonly Entity[],
  use: (entity: Entity) => Expr,
): Operand {
  if (entities.length === 0) return invalid(pos);
  const only = entities.length === 1 ? entities[0] : entities.find(isStorage);
  return only === undefined ? { kind: "Overloads", pos, name, choices: entities.map(use) } : use(only);
}

/** Empty after a mistake. */
export function membersNamed(c: Scope, { type }: Expr, { pos, name }: syntax.Member): readonly Entity[] {
  const members = type.kind === "class" ? type.members.filter((member) => member.name === name) : [];
  if (members.length > 0 || type === invalidType) return members;
  const isLength = type.kind === "array" && /^(length|size)$/.test(name);
  const advice = isLength
    ? " (write len(a))"
    : suggestion(name, type.kind === "class" ? type.members.map((member) => member.name) : []);
  c.error(pos, `${typeText(type)} has no field or method ${name}${advice}`);
  return members;
}

function checkIndex(c: Scope, pos: Pos, array: Expr, written: readonly syntax.Expr[]): Expr {
  const operands = [array, ...written.map((index) => checkAs(c, index, intType, "in index"))];
  const isSlice = written.length === 2;
  const { type } = array;
  if (type.kind === "array")
    return operation(pos, isSlice ? type : type.elem, { op: isSlice ? "slice" : "index" }, operands);
  if (type === anyType && !isSlice) return helper(pos, anyType, "Index", operands);
  return type === invalidType ? array : c.error(pos, `cannot ${isSlice ? "slice" : "index"} ${typeText(type)}`);
}

function checkStep(c: Scope, pos: Pos, op: "+" | "-", target: Expr): Expr {
  const { type } = target;
  if (type === anyType) {
    const stepped = helper(pos, type, "Step", [target, literal(pos, intType, op === "+" ? 1n : -1n)]);
    return assignment(c, pos, target, stepped, true);
  }
  if (!isNumeric(type) && type !== invalidType) {
    return c.error(pos, `operator ${op}${op} is not defined on ${typeText(type)}`);
  }
  return assignment(c, pos, target, checkBinary(c, pos, op, target, literal(pos, intType, 1n)), true);
}

function isPlace(x: Expr): boolean {
  if (x.kind !== "Operation") return x.kind === "Reference" && isStorage(x.entity);
  return x.operator.op === "index" || (x.operator.op === "member" && isStorage(x.operator.member));
}

export function assignment(c: Scope, pos: Pos, target: Expr, value: Operand, updates: boolean): Expr {
  const { type } = target;
  if (type === invalidType) return target;
  if (target.kind === "Literal" || target.kind === "Assignment" || !isPlace(target)) {
    return c.error(target.pos, "only a variable, a field or an element of an array can be changed");
  }
  return { kind: "Assignment", pos, type, target, value: convert(c, value, type, "in assignment"), updates };
}

export function checkInitialiser(c: Scope, x: syntax.Initialiser, type: Type): Expr {
  if (x.kind !== "Elements") return checkAs(c, x, type, "in declaration");
  const { pos } = x;
  if (type === invalidType) return invalid(pos);
  if (type.kind !== "array") return c.error(pos, `cannot use an array initialiser for ${typeText(type)}`);
  const sizes = [x.length, x.capacity].flatMap((size) => (size === null ? [] : checkAs(c, size, intType, "in size")));
  const elements = x.elements.map((element) => checkInitialiser(c, element, type.elem));
  const given = operation(pos, type, { op: "array" }, elements);
  if (sizes.length === 0) return given;
  const made = operation(pos, type, { op: "make" }, sizes);
  if (elements.length === 0) return made;
  const [length] = sizes;
  if (length.kind === "Literal" && typeof length.value === "bigint" && length.value < elements.length) {
    return c.error(pos, `${elements.length} elements are too many for an array of length ${length.value}`);
  }
  return helper(pos, type, "Fill", [made, given]);
}
