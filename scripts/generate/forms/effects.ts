// Calls that change the other operands of their statement. The specification leaves open when those are read, but
// programs depend on what gc does, which differs from one kind of operand to the next.

import { statement } from "../marks.ts";
import type { Forms, Scope, Variable } from "../scope.ts";
import { closureType, comparableTypes, elementTypes, integerTypes, mapTypes, valueTypes } from "../types.ts";
import { bounds, entry, key } from "./values.ts";

/** A statement that gives the variable, or what it refers to, another value. */
export function change(s: Scope, { name, type }: Variable): string {
  if (type === "Small") return `${name} = (${name} + 1) & 3`;
  if (type === "bool") return `${name} = !${name}`;
  if (type === "Log") return `${name} = append(${name}, 1)`;
  if (type === "string") return `${name} = turned(${name})`;
  if (type === "chan int") return `${name} = otherPipe(${name})`;
  if (type === "map[int]Log") return `${name} = ${type}{}`;
  if (integerTypes.includes(type) || type.startsWith("float")) return `${name}++`;
  if (s.random.oneIn(2)) {
    if (type in elementTypes) return `raise(${name}[:])`;
    if (mapTypes.includes(type)) return `clear(${name})`;
    if (type === "*int") return `*${name}++`;
    if (type.endsWith("Pair")) return `${name}.a++`;
  }
  return `${name} = ${s.inner().of(type, 1)}`;
}

export function changingCall(s: Scope, type: string): string {
  const { random } = s;
  const victims = [...new Map(s.operands.map((each) => [each.name, each])).values()].slice(-3);
  const result = () => s.inner().of(type, 0);
  const inState = victims.filter(({ name }) => /^[gh]\./.test(name)).length;
  const integers = victims.filter((each) => integerTypes.includes(each.type));
  const changes = () => victims.map((each) => statement(change(s, each))).join("");
  return random.weighted([
    [inState === victims.length ? 12 : inState, () => `${random.pick(["stirred", "stirredInline"])}(${result()})`],
    [3, () => `func() ${type} {\n${changes()}return ${result()}\n}()`],
    [1, () => `after(func() {\n${changes()}}, ${result()})`],
    [type === "int" ? integers.length : 0, () => `bump(&${random.pick(integers).name})`],
  ])();
}

const anyType = (s: Scope) => s.random.pick([...valueTypes, "Text", "Text", "Ints", "Bytes"]);
const called = (s: Scope) => (type: string) => s.call(type);
const update = (s: Scope) => s.random.pick(["=", "=", "+=", "-=", "^=", "*="]);

const withType = (types: readonly string[], write: (s: Scope, type: string) => string) => (s: Scope) =>
  write(s, s.random.pick(types));

const sliced = withType(
  ["string", "[]int", "[]byte"],
  (s, type) => `see(${s.of(type, 0)}${bounds(s, type !== "string", () => s.call("Small"))})`,
);

function results(s: Scope): string {
  const type = s.random.pick(valueTypes);
  return `seeWith(func() (${type}, int) { return ${s.of(type, 1)}, ${s.call("int")} }())`;
}

function selectedSend(s: Scope): string {
  const send = `${s.place("chan int")} <- ${s.random.oneIn(3) ? "" : `${s.of("int", 0)} + `}${s.call("int")}`;
  return `select {\ncase ${send}:\n${s.random.pick(["", "default:\n", "case <-chan int(nil):\n"])}}\ndrain()`;
}

function logged(s: Scope): string {
  const log = s.random.oneIn(2) ? s.place("Log") : `${s.place("map[int]Log")}[${s.place("Small")}]`;
  return `${log} = append(${log}, ${s.random.oneIn(2) ? `${s.of("int", 1)}, ` : ""}${s.call("int")})`;
}

function literal(s: Scope): string {
  const [int, call] = [() => s.of("int", 1), () => s.call("int")];
  return s.random.pick([
    () => `[]int{${int()}, ${call()}, ${int()}}`,
    () => `[4]int{2: ${int()}, 0: ${call()}}`,
    () => `${s.random.pick(["", "&"])}Pair{${s.of("int16", 1)}, ${s.of("float64", 0)}, ${s.call("uint8")}}`,
    () => `Big{four: ${s.of("[4]int", 1)}, pair: ${s.call("Pair")}}`,
    () => `map[int]int{${key(s, "int")}: ${call()}, 9: ${int()}}`,
    () => `[]any{${s.of(anyType(s), 1)}, ${call()}}`,
  ])();
}

export const orderings: Forms = [
  [7, sliced],
  [4, (s) => `${s.random.pick(["seeWith", "seeWithInline"])}(${s.of(anyType(s))}, ${s.call("int")})`],
  [2, (s) => `seeAll(${s.of(anyType(s), 1)}, ${s.of(anyType(s), 0)}, ${s.call("int")})`],
  [2, withType([...integerTypes, "Text"], (s, type) => `see(${s.of(type)} + ${s.call(type)})`)],
  [1, withType([...comparableTypes, "any"], (s, type) => `see(${s.of(type, 1)} == ${s.call(type)})`)],
  [2, withType(["string", ...Object.keys(elementTypes)], (s, type) => `see(${s.of(type, 1)}[${s.call("Small")}])`)],
  [1, (s) => `see(${entry(s, called(s))})`],
  [3, (s) => `${entry(s)} ${update(s)} ${s.call("int")}`],
  [3, withType(integerTypes, (s, type) => `${s.place(type)} ${update(s)} ${s.call(type)}`)],
  [2, (s) => `${s.of("[]int", 1)}[${s.of("Small", 1)}] ${update(s)} ${s.call("int")}`],
  [
    3,
    withType(
      valueTypes,
      (s, type) =>
        `${s.place(type)}, ${s.random.oneIn(3) ? entry(s) : s.place("int")} = ${s.of(type, 1)}, ${s.call("int")}`,
    ),
  ],
  [1, (s) => `${s.place("int")}, ${s.place("bool")} = ${entry(s, called(s))}`],
  [1, (s) => `${s.place("int")}, ${s.place("int")} = both(${s.of("int", 1)}, ${s.call("int")})`],
  [2, (s) => `see(${s.of(s.random.pick(["Pair", "*Pair", "Shape", "Big"]), 1)}.Plus(${s.call("int")}))`],
  [1, (s) => `see(${s.of(closureType, 1)}(${s.call("int")}))`],
  [3, (s) => `see(${literal(s)})`],
  [2, logged],
  [1, (s) => `see(append(${s.of("[]int", 0)}[:${s.of("Small", 0)}], ${s.of("int", 0)}, ${s.call("int")}))`],
  [1, (s) => `see(copy(${s.of("[]int", 1)}, ${s.call("Ints")}))`],
  [1, (s) => `delete(${s.of("map[int]int", 0)}, ${s.call("Small")})`],
  [1, (s) => `see(${s.random.pick(["min", "max"])}(${s.of("int", 1)}, ${s.call("int")}))`],
  [1, (s) => `see(len(make([]int, ${s.of("Small", 1)}, 3+${s.call("Small")})))`],
  [1, (s) => `${s.place("chan int")} <- ${s.random.oneIn(2) ? `${s.of("int", 0)} + ` : ""}${s.call("int")}; drain()`],
  [2, selectedSend],
  [2, results],
  [1, (s) => `defer seeWith(${s.of(s.random.pick(comparableTypes), 1)}, ${s.call("int")})`],
  [1, (s) => `switch ${s.of("Small", 0)} {\ncase ${s.call("Small")}: see(1)\ncase ${s.of("Small", 0)}: see(2)\n}`],
  [
    1,
    (s) => `for _, ${s.place("int")} = range ${s.of(s.random.pick(["[]int", "[4]int"]), 0)} { see(${s.call("int")}) }`,
  ],
];
