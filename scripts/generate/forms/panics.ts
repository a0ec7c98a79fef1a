// Run-time panics, recovery, and the state that they leave. Each of these statements can panic in only one place, so it
// never matters which of two checks comes first. Any other form that can panic must recover by itself.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";
import { comparableTypes, integerTypes } from "../types.ts";

const index = (s: Scope) =>
  s.random.oneIn(2) ? `2*${s.of("Small", 0)}+2` : s.of(s.random.pick(["int8", "uint8", "int", "uint64"]), 0);
const perhapsNil = (s: Scope, type: string) => `either(${s.of("bool", 0)}, nil, ${s.of(type, 0)})`;

function division(s: Scope): string {
  const type = s.random.pick(integerTypes);
  return `${s.place(type)} ${s.random.pick(["/", "%"])}= ${s.of(type, 0)} & 1`;
}

const risks: Forms = [
  [2, (s) => `see(${s.of(s.random.pick(["[]int", "string", "[4]int", "[]byte"]), 0)}[${index(s)}])`],
  [1, (s) => `_ = ${s.of("[]int", 0)}[${index(s)}]`],
  [2, (s) => `${s.place("int")}, ${s.place("[]int")}[${index(s)}] = ${s.of("int", 0)}, ${s.of("int", 1)}`],
  [1, (s) => `${s.place("[4]int")}[${index(s)}] += ${s.call("int")}`],
  [2, (s) => `see(${s.of(s.random.pick(["[]int", "string"]), 0)}[${index(s)}:${s.random.oneIn(2) ? index(s) : ""}])`],
  [1, (s) => `see(${s.of("[]int", 0)}[:2:${index(s)}])`],
  [1, (s) => `for i := range 12 { ${s.place("int")}++; ${s.place("[]int")}[i] = i }`],
  [1, (s) => `see([4]int(${s.of("Ints", 1)}))`],
  [2, division],
  [1, (s) => `see(${s.of("int", 0)} << ${s.of("int8", 0)})`],
  [1, (s) => `${s.place("int")} = *${perhapsNil(s, "*int")}`],
  [1, (s) => `${perhapsNil(s, "*Pair")}.c = ${s.of("uint8", 1)}`],
  [1, (s) => `_ = *${perhapsNil(s, "*Pair")}`],
  [1, (s) => `see(${perhapsNil(s, "Shape")}.Plus(${s.of("int", 1)}))`],
  [1, (s) => `see(${perhapsNil(s, "func(int) int")}(${s.of("int", 1)}))`],
  [1, (s) => `${perhapsNil(s, "map[int]int")}[1] ${s.random.pick(["=", "+="])} ${s.of("int", 1)}`],
  [1, (s) => `see(${s.of("any", 1)}.(${s.random.pick(["int", "Pair", "Shape"])}))`],
  [1, (s) => `see(any(${s.of("[]int", 0)}) == any(${s.of("[]int", 0)}))`],
  [1, (s) => `see(len(make([]int, ${s.of("int8", 0)})))`],
  [2, (s) => `if ${s.of("bool", 1)} { panic(${s.of(s.random.pick(comparableTypes), 1)}) }`],
];

/** Writes on both sides of the risk, of which only the first may be seen. */
function risky(s: Scope): string {
  const place = s.place("int");
  const risk = s.statement(risks);
  const wrapped = s.random.weighted([
    [5, () => risk],
    [1, () => `for range upTo(2) {\n${statement(`defer see(${s.of("int", 0)})`)}${risk}}\n`],
    [1, () => `func() {\ndefer func() ${s.block([], [])}()\n${risk}}()\n`],
    [1, () => `defer func() {\n${statement("caught(recover())")}${s.inner().statement(risks)}}()\n${risk}`],
  ])();
  return `${statement(`${place} = ${s.operand("int", 1)}`)}${wrapped}${statement(`${place} = ${s.operand("int", 0)}`)}`;
}

function recovered(s: Scope): string {
  const result = { name: s.name(), type: "int" };
  const inner = s.inner([result], ["return"]);
  const before = s.random.oneIn(2) ? inner.statements(1) : "";
  const handler = s.random.oneIn(2)
    ? "catch()"
    : `func() {\ncaught(recover())\n${inner.observe(inner.variables.slice(-2))}${statement(`${result.name}++`)}}()`;
  return `see(func() (${result.name} int) {\n${before}defer ${handler}\n${risky(inner)}return ${inner.of("int", 0)}\n}())`;
}

export const panics: Forms = [[1, recovered]];
