// Branches and loops. Every loop has a small bound that its body cannot change.

import { statement } from "../marks.ts";
import type { Forms, Scope, Variable } from "../scope.ts";
import { aggregateTypes, integerTypes } from "../types.ts";
import { constant } from "./numbers.ts";

/** What outlives an iteration shows whose variables it has. */
function keep(s: Scope, { name, type, isFixed }: Variable): string {
  const isPointer = type === "int" && !isFixed && s.random.oneIn(3);
  return statement(isPointer ? `keepAt(&${name})` : `keep(func() { see(${name}) })`);
}

function loop(s: Scope, head: string, declared: readonly Variable[]): string {
  const label = s.name("loop");
  const uses = declared.map(({ name }) => `_ = ${name}\n`).join("");
  const kept = declared.map((each) => (s.random.oneIn(3) ? s.observe([each]) : keep(s, each))).join("");
  const inner = s.inner(declared, [...s.exits, `break ${label}`, `continue ${label}`, "continue"]);
  const body = inner.statements();
  // A label must be used, even after shrinking.
  const isLabelled = new RegExp(`${label}\\b`).test(body);
  return `${isLabelled ? `${label}: ` : ""}for ${head} {\n${isLabelled ? `if false { break ${label} }\n` : ""}${uses}${kept}${body}}`;
}

function counted(s: Scope): string {
  const { random } = s;
  const name = s.name();
  if (random.oneIn(2)) {
    const head = random.pick([
      () => `${name} := 0; ${name} ${random.pick(["<", "<="])} ${s.of("Small", 0)}; ${name}++`,
      () => `${name} := ${s.of("Small", 1)}; ${name} >= 0; ${name}--`,
    ])();
    return loop(s, head, [{ name, type: "Small", isFixed: true }]);
  }
  // The counter may wrap round.
  const type = random.pick(integerTypes);
  const [start, step] = [BigInt(constant(s, type)), random.pick(["+", "-"])];
  const head = `${name} := ${type}(${start}); ${name} != id[${type}](${start})${step}6; ${name} ${step}= ${random.pick([2, 3])}`;
  return loop(s, head, [{ name, type, isFixed: true }]);
}

function ranged(s: Scope): string {
  const [over, ...types] = s.random.pick([
    () => [s.of("Small", 1), "Small"],
    () => [s.of("[4]int", 1), "Small", "int"],
    () => [`&${s.place("[4]int")}`, "Small", "int"],
    () => [`${s.of("[]int", 1)}[:3]`, "Small", "int"],
    () => [`${s.of("string", 1)}[:4]`, "Small", "int32"],
    () => [`[]byte(${s.of("string", 0)}[:3])`, "Small", "uint8"],
    () => [`([2]Pair{${s.of("Pair", 0)}, ${s.of("Pair", 0)}})`, "Small", "Pair"],
    () => [`upTo(${s.of("Small", 0)})`, "Small"],
    () => [`mapped(upTo(3), ${s.of("func(int) int", 1)})`, "int"],
    () => [`indexed(${s.of("[]int", 0)}[:2])`, "Small", "int"],
  ])();
  const declared = types.map((type) => ({ name: s.name(), type }));
  return loop(s, `${declared.map(({ name }) => name).join(", ")} := range ${over}`, declared);
}

/** Long enough for vector instructions, over slices that may overlap. */
function elementwise(s: Scope): string {
  const { random } = s;
  const [array, type] = random.pick([
    ["octets", "uint8"],
    ["words", "int32"],
  ]);
  const length = 100 + random.below(40);
  const part = () => `${array}[${random.oneIn(2) ? s.of("Small", 0) : random.below(40)}:][:${length}]`;
  const operator = () => random.pick(["+", "-", "^", "&", "|"]);
  const body = random.oneIn(3)
    ? `x ${operator()}= b[i]`
    : `a[i] = ${random.pick(["a[i]", "x", "b[i]>>3"])} ${operator()} b[i]`;
  return `{\na, b, x := ${part()}, ${part()}, ${s.of(type, 0)}\nfor i := range a { ${body} }\nsee(x); see(a)\n}`;
}

function valueSwitch(s: Scope): string {
  const { random } = s;
  const type = random.pick(integerTypes);
  const [tag, values] = random.pick([
    () => [`${s.of(type, 1)} & 7`, ["0", "1, 7", "2", "3", "5", "6"]] as const,
    () => [s.of(type, 1), [...new Set(random.some(2, 5, () => constant(s, type)))]] as const,
    () => [s.of("Text", 1), ['""', '"abcd", "a"', '"héllo"', '"bcda"']] as const,
    () => ["", [s.of("bool", 1), s.of("bool", 1)]] as const,
  ])();
  const clause = (value: string, i: number) =>
    `case ${value}:\n${random.oneIn(3) ? s.inner().statements(1) : `see(${i})\n`}${random.oneIn(4) ? "fallthrough\n" : ""}`;
  return `switch ${tag} {\n${values.map(clause).join("")}default:\n}`;
}

function typeSwitch(s: Scope): string {
  const { random } = s;
  const name = s.name();
  const held = random.pick([...aggregateTypes, "int", "string", "*Pair", "float32"]);
  const types = new Set([random.pick(["Shape", "int", "Pair", "uint8"]), held]);
  const subject = random.oneIn(3) ? s.of("any", 1) : `any(${s.of(held, 1)})`;
  const clause = (type: string) =>
    `case ${type}:\nsee(${name})\n${random.oneIn(2) ? s.inner([{ name, type }]).statements(1) : ""}`;
  return `switch ${name} := ${subject}.(type) {\n${[...types].map(clause).join("")}case nil, bool:\ndefault:\nsee(${name})\n}`;
}

function guardedIndex(s: Scope): string {
  const index = `${s.of("int8", 1)} >> 4`;
  const [low, high] = s.random.pick([
    ["i >= 0 && i < len(a)", "i"],
    ["uint(i) < uint(len(a))", "len(a)-1-i"],
    ["i > 0 && i <= len(a)", "i-1"],
    ["i >= -1 && i+1 < len(a)", "i+1"],
  ]);
  return `if a, i := ${s.of("Ints", 1)}, int(${index}); ${low} { see(a[${high}]) }`;
}

function backwardJump(s: Scope): string {
  const [label, count] = [s.name("again"), s.name()];
  return `{\n${count} := 0\n${label}:\n${s.inner().statements()}if ${count}++; ${count} < 2 { goto ${label} }\n}`;
}

export const control: Forms = [
  [3, (s) => `if ${s.of("bool")} ${s.block()}`],
  [2, (s) => `if ${s.of("bool")} ${s.block()} else ${s.block()}`],
  [3, (s) => (s.exits.length === 0 ? guardedIndex(s) : `if ${s.of("bool")} { ${s.random.pick(s.exits)} }`)],
  [3, counted],
  [9, ranged],
  [1, elementwise],
  [2, valueSwitch],
  [2, typeSwitch],
  [1, guardedIndex],
  [1, backwardJump],
];
