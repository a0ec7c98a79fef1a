// Function literals and deferred calls. A literal that may be called again spends fuel, so every program ends.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";
import { closureType } from "../types.ts";
import { change } from "./effects.ts";

function literal(s: Scope): string {
  const own = [s.name(), s.name()].map((name) => ({ name, type: "int" }));
  const inner = s.inner(own, ["return"]);
  const head = `func(${own[0].name} int) (${own[1].name} int)`;
  return `${head} {\nif spend() { return }\n${inner.statements()}return ${inner.of("int", 1)}\n}`;
}

function recursive(s: Scope): string {
  const name = s.name();
  s.variables.push({ name, type: closureType });
  return `var ${name} ${closureType}; ${name} = ${literal(s)}; see(${name}(2))`;
}

/** A variable is captured, and then changes in just one of the ways that a copy would miss. */
function changedAfterCapture(s: Scope): string {
  const { random } = s;
  const [name, other] = [s.name(), s.name()];
  const [type, before, after] = random.pick([
    () => ["int", `${other} := &${name}`, `*${other}++`],
    () => ["int", "", `bump(&${name})`],
    () => ["Pair", "", `${name}.Grow(1)`],
    () => ["Pair", `${other} := ${name}.Grow`, `${other}(1)`],
    () => ["Key", `${other} := &${name}.n`, `*${other}--`],
    () => ["[4]int", `${other} := ${name}[1:]`, `${other}[0]++`],
    () => ["int", "", `for ${name} = range 2 {}`],
    () => ["[7]uint8", "", `${name}[2]++`],
    () => ["string", "", `func() { ${change(s, { name, type: "string" })} }()`],
  ])();
  const reader = `func() { see(${name}) }`;
  const closure = s.name();
  const [capture, use] = random.pick([
    [`keep(${reader})`, ""],
    [`defer ${reader}()`, ""],
    [`${closure} := ${reader}`, `${closure}()`],
  ]);
  return `{\n${name} := ${s.of(type, 0)}\n${before}\n${capture}\n${statement(after)}${use}\n}`;
}

/** A loop over a list of functions is unrolled. */
function listed(s: Scope): string {
  const [name, sum] = [s.name(), s.name()];
  const list = s.random.some(1, 3, () => (s.random.oneIn(2) ? literal(s) : s.of(closureType, 1)));
  const leave = `if ${sum}&3 == 1 { ${s.random.pick(["break", "continue"])} }`;
  return `{\n${sum} := ${s.of("int", 0)}\nfor _, ${name} := range []${closureType}{${list.join(", ")}} { ${leave}; ${sum} += ${name}(${sum}) }\nsee(${sum})\n}`;
}

const mayPanic = (value: string) => `func() { defer catch(); see(${value}) }()`;

/** It is small enough to be inlined into itself. */
function smallRecursion(s: Scope): string {
  const [name, depth, value, total] = [s.name(), s.name(), s.name(), s.name()];
  const call = () =>
    `${name}(${depth}-${s.random.pick([1, 2])}, ${s.random.pick([`${value}+1`, total, `${value}*3`])})`;
  const step = s.random.pick([
    () => `${total} += ${value}; return ${call()} + ${depth}`,
    () => `return ${call()} - ${call()}`,
    () => `for range ${value} & 3 { ${total} ^= ${call()} }; return ${total}`,
    () => `if ${value}&1 == 0 { ${total}++; return ${call()} }; return ${call()} / (${total} & 15)`,
  ])();
  const body = `func(${depth}, ${value} int) int { if ${depth} <= 0 { return ${value} }; ${step} }`;
  return `{\n${total} := ${s.of("int", 0)}\nvar ${name} func(int, int) int; ${name} = ${body}\n${mayPanic(`${name}(5, ${s.of("int", 1)})`)}; see(${total})\n}`;
}

/** The inner closures of a tree choose their code by their children. */
function tree(s: Scope): string {
  const [build, n, left, right, x] = [s.name(), s.name(), s.name(), s.name(), s.name()];
  const closure = (result: string) => `return func(${x} int) int { return ${result} }`;
  const leaves = s.random.some(1, 4, () => s.random.pick([x, n, `${x} + ${n}`, `${x} * 3`, `^${x}`, `7 / (${x} & 7)`]));
  const inner = s.random.some(1, 3, () =>
    s.random.pick([`${left}(${x}) - ${right}(${x})`, `${left}(${right}(${x}))`, `${right}(${x}+1) ^ ${n}`]),
  );
  const choice = (results: string[]) =>
    `switch ${n} % ${results.length} {\n${results.map((result, at) => `${at === 0 ? "default" : `case ${at}`}: ${closure(result)}\n`).join("")}}`;
  const children = `${left}, ${right} := ${build}(${n}/2), ${build}(${n}/5); _, _ = ${left}, ${right}`;
  const body = `func(${n} int) func(int) int {\nif ${n} == 23 { return nil }\nif ${n} < 12 { ${choice(leaves)} }\n${children}\n${choice(inner)}\n}`;
  return `{\nvar ${build} func(int) func(int) int; ${build} = ${body}\n${mayPanic(`${build}(${s.of("int", 1)} & 127)(${s.of("int", 1)})`)}\n}`;
}

/** The closure is copied for the interface's type, unless the variable changes. */
function capturedInterface(s: Scope): string {
  const [shape, call, x] = [s.name(), s.name(), s.name()];
  const change = s.random.oneIn(4) ? `${shape} = ${s.of("Shape", 1)}\n` : "";
  const use = s.random.pick([`see(opaque(${call})(${s.of("int", 0)}))`, `keep(func() { see(${call}(1)) })`]);
  return `{\n${shape} := ${s.of("Shape", 1)}\n${call} := func(${x} int) int { return ${shape}.Plus(${x}) }\n${change}${use}\n}`;
}

export const closures: Forms = [
  [2, (s) => s.declare(closureType, literal(s))],
  [1, (s) => s.declare(closureType, s.of(closureType, 2))],
  [1, (s) => `${s.place(closureType)} = ${literal(s)}`],
  [1, (s) => `see(${literal(s)}(${s.of("int", 1)}))`],
  [1, (s) => `see(twice(${literal(s)}, ${s.of("int", 1)}))`],
  [1, recursive],
  [1, smallRecursion],
  [1, tree],
  [1, capturedInterface],
  [1, listed],
  [1, (s) => `keep(func() ${s.block([], ["return"])})`],
  [1, (s) => `defer func() ${s.block([], ["return"])}()`],
  [1, (s) => `defer ${s.of(closureType, 1)}(${s.of("int", 1)})`],
  [8, changedAfterCapture],
];
