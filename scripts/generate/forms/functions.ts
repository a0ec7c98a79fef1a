// Functions of a program's own: signatures that fill the argument registers and overflow them, and generic code.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";
import { integerTypes, valueTypes } from "../types.ts";

/** In the name of a declaration, it stands for what tells apart the programs of one file. */
export const programMark = "§";

const declare = (s: Scope, text: string) =>
  s.draft.declarations.push(statement(`${s.random.oneIn(3) ? "" : "//go:noinline\n"}func ${text}`));

function withSignature(s: Scope): string {
  const { random } = s;
  const name = s.name("f") + programMark;
  const params = random.some(1, 7, () => ({ name: s.name(), type: random.pick(valueTypes) }));
  const results = random.some(1, 3, () => random.pick(params).type);
  const inner = s.apart(params);
  const body = `${inner.statements(1)}${inner.observe(params)}return ${results.map((type) => inner.of(type, 0)).join(", ")}`;
  declare(s, `${name}(${params.map((p) => `${p.name} ${p.type}`).join(", ")}) (${results.join(", ")}) {\n${body}\n}`);
  const callee = random.oneIn(4) ? `opaque(${name})` : name;
  const places = results.map((type) => s.place(type)).join(", ");
  return `${places} = ${callee}(${params.map(({ type }) => s.of(type, 0)).join(", ")})`;
}

function generic(s: Scope): string {
  const { random } = s;
  const name = s.name("f") + programMark;
  const term = (depth: number): string =>
    depth === 0
      ? random.pick(["x", "y", "x", "y", `T(g.${random.pick(["i8", "u16", "i64"])})`])
      : random.pick([
          () => `(${term(depth - 1)} ${random.pick(["+", "-", "*", "^"])} ${term(0)})`,
          () => `(${term(depth - 1)} ${random.pick([">>", "<<", "/", "%"])} ${2 + random.below(9)})`,
          () => `T(${random.pick(integerTypes)}(${term(depth - 1)}))`,
          () => `larger(${term(depth - 1)}, ${term(0)})`,
          () => `func() T { y++; return ${term(depth - 1)} }()`,
          () => `T(Boxed[T]{${term(depth - 1)}}.Plus(1))`,
        ])();
  const test = statement(`if _, ok := any(x).(${random.pick(integerTypes)}); ok || ${term(0)} < ${term(1)} { x++ }`);
  declare(s, `${name}[T Integer](x, y T) T {\n${test}return ${term(2)}\n}`);
  const call = (type: string) => statement(`see(${name}(${s.of(type, 0)}, ${s.operand(type, 0)}))`);
  return random.some(1, 2, () => call(random.pick(integerTypes))).join("");
}

/** Only its first test is inlined, and the rest is called, with that test again. It may call itself twice. */
function withHead(s: Scope): string {
  const { random } = s;
  const [name, n, list] = [s.name("f") + programMark, s.name(), s.name()];
  const inner = s.apart([{ name: n, type: "int" }]);
  const test = random.pick([`${n} >= 0`, `${n} < 300`, `${list}[${n}&3] != 7`, `${n} != 1 && 100/(${n}|1) != 3`]);
  const again = random.oneIn(2) ? `if !spend() { see(${name}(${n}>>1, ${list}) + ${name}(-${n}, ${list})) }\n` : "";
  const rest = `${`see(${n}); ${list}[0]++\n`.repeat(16)}${inner.statements(1)}${again}`;
  s.draft.declarations.push(
    statement(
      `func ${name}(${n} int, ${list} []int) int {\nif ${test} { ${list}[1]++; return ${n} + 1 }\n${rest}return ${n}\n}`,
    ),
  );
  return random.some(1, 2, () => statement(`see(${name}(${s.of("int", 1)}, ${s.of("[]int", 0)}))`)).join("");
}

export const functions: Forms = [
  [2, withSignature],
  [1, generic],
  [1, withHead],
];
