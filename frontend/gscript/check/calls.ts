// Calls: choosing among overloads, scope by scope, and the built-in functions on arrays.

import type { Pos } from "../../syntax/source.ts";
import type * as syntax from "../syntax.ts";
import { type Expr, helper, operation } from "../typed.ts";
import {
  anyType,
  byteType,
  type Entity,
  type FuncType,
  identical,
  intType,
  invalidType,
  type Type,
  typeText,
  voidType,
} from "../types.ts";
import { conversionCost, convert, describe, impossible, type Operand } from "./conversions.ts";
import { assignment, checkOperand, checkValue, membersNamed, settle } from "./expressions.ts";
import { invalid, type Scope } from "./scope.ts";
import { suggestion } from "./suggestions.ts";

interface Signature {
  readonly type: Type;
  readonly variadic: boolean;
}

export const arrayFunctions: ReadonlyMap<string, number> = new Map(
  Object.entries({ len: 1, cap: 1, copy: 2, append: 2 }),
);

const isInvalid = (x: Operand): boolean => x.kind !== "Overloads" && x.type === invalidType;

export function checkCall(c: Scope, { pos, callee, args }: syntax.Call): Expr {
  const checkArguments = () => args.map((arg) => checkOperand(c, arg));
  if (callee.kind === "Name") return callByName(c, callee, checkArguments());
  if (callee.kind === "Member") {
    const object = checkValue(c, callee.x);
    const members = membersNamed(c, object, callee);
    const operands = checkArguments();
    const member = choose(c, pos, callee.name, members, operands);
    if (member === null) return members.length === 0 ? invalid(pos) : refuse(c, pos, callee.name, members, operands);
    return call(c, pos, operation(callee.pos, member.type, { op: "member", member }, [object]), member, operands);
  }
  const value = checkValue(c, callee);
  const signature = { type: value.type, variadic: false };
  const operands = checkArguments();
  if (costOf(signature, operands) === impossible) return refuse(c, pos, "the value", [signature], operands);
  return call(c, pos, value, signature, operands);
}

function callByName(c: Scope, { pos, name }: syntax.Name, args: readonly Operand[]): Expr {
  const seen: Entity[] = [];
  const found = callFirstMatch(c, pos, name, args, seen);
  if (found !== null) return found;
  if (arrayFunctions.has(name)) return callArrayFunction(c, pos, name, args);
  return seen.length === 0
    ? c.error(pos, `undefined: ${name}${suggestion(name, [...c.visibleNames(), ...arrayFunctions.keys()])}`)
    : refuse(c, pos, name, seen, args);
}

/** Searches outwards for a function, variable or class of this name that takes the arguments. */
export function callFirstMatch(c: Scope, pos: Pos, name: string, args: readonly Operand[], seen: Entity[] = []) {
  for (let scope: Scope | null = c; scope !== null; scope = scope.parent) {
    const candidates = [...scope.own(name), ...(scope.classes.get(name)?.constructors ?? [])];
    const chosen = choose(c, pos, name, candidates, args);
    if (chosen !== null) {
      // In the Go tree, those that were passed over must not hide the one that was chosen.
      if (chosen.library === null) for (const passed of seen) c.findings.names.distinguish(passed);
      return call(c, pos, scope.use(pos, chosen), chosen, args);
    }
    for (const candidate of candidates) seen.push(candidate);
  }
  return null;
}

function parameterType({ params }: FuncType, variadic: boolean, index: number): Type {
  const last = params[params.length - 1];
  return variadic && index >= params.length - 1 && last.kind === "array" ? last.elem : params[index];
}

function costOf({ type, variadic }: Signature, args: readonly Operand[]): number {
  if (type.kind !== "func") return impossible;
  if (variadic ? args.length < type.params.length - 1 : args.length !== type.params.length) return impossible;
  return args.reduce((sum, arg, i) => sum + conversionCost(arg, parameterType(type, variadic, i)), variadic ? 1 : 0);
}

function choose(c: Scope, pos: Pos, name: string, candidates: readonly Entity[], args: readonly Operand[]) {
  const costs = candidates.map((candidate) => costOf(candidate, args));
  const least = costs.reduce((a, b) => Math.min(a, b), impossible);
  if (least === impossible) return null;
  const [best, rival] = candidates.filter((_, i) => costs[i] === least);
  if (rival !== undefined && !args.some(isInvalid)) {
    c.error(pos, `ambiguous call of ${name}: both ${signatureText(best)} and ${signatureText(rival)} fit`);
  }
  return best;
}

function signatureText({ type, variadic }: Signature): string {
  if (type.kind !== "func") return typeText(type);
  const params = type.params.map((_, i) => typeText(parameterType(type, variadic, i)));
  return `(${params.join(", ")}${variadic ? " ..." : ""})`;
}

function refuse(c: Scope, pos: Pos, name: string, candidates: readonly Signature[], args: readonly Operand[]): Expr {
  if (candidates.some(({ type }) => type === invalidType) || args.some(isInvalid)) return invalid(pos);
  const wanted = candidates.filter(({ type }) => type.kind === "func").map(signatureText);
  if (wanted.length === 0) return c.error(pos, `cannot call ${name}, which has type ${typeText(candidates[0].type)}`);
  return c.error(pos, `cannot call ${name} with (${args.map(describe).join(", ")}): it takes ${wanted.join(" or ")}`);
}

function call(c: Scope, pos: Pos, callee: Expr, { type, variadic }: Signature, args: readonly Operand[]): Expr {
  if (type.kind !== "func") throw new Error("only a function can match a call");
  const values = args.map((arg, i) => convert(c, arg, parameterType(type, variadic, i), "in argument"));
  const last = type.params.length - 1;
  if (variadic) values.push(operation(pos, type.params[last], { op: "array" }, values.splice(last)));
  if (callee.kind === "Operation" && callee.operator.op === "member" && callee.operator.member.kind === "method") {
    const { member } = callee.operator;
    return operation(pos, type.result, { op: "callMethod", member }, [callee.operands[0], ...values]);
  }
  return operation(pos, type.result, { op: "call" }, [callee, ...values]);
}

function callArrayFunction(c: Scope, pos: Pos, name: string, args: readonly Operand[]): Expr {
  const count = arrayFunctions.get(name);
  if (args.length !== count) return c.error(pos, `${name} takes ${count === 1 ? "one argument" : "two arguments"}`);
  const array = settle(c, args[0]);
  const { type } = array;
  if (type === invalidType) return array;
  if (name === "len" && type === anyType) return helper(pos, intType, "Len", [array]);
  if (type.kind !== "array") return c.error(array.pos, `${name} needs an array, not ${typeText(type)}`);
  if (name === "len" || name === "cap") return operation(pos, intType, { op: "builtin", name }, [array]);
  const [, second] = args;
  if (name === "copy") {
    return operation(pos, intType, { op: "builtin", name }, [array, convert(c, second, type, "in argument")]);
  }
  const isBytes = type.elem === byteType && second.kind !== "Overloads" && identical(second.type, type);
  const added = convert(c, second, isBytes ? type : type.elem, "in argument");
  const longer = operation(pos, type, { op: "builtin", name: isBytes ? "appendAll" : "append" }, [array, added]);
  return { ...assignment(c, pos, array, longer, true), type: voidType };
}
