// Integers of every width, floats and conditions. Each float result is converted, which forbids fusing a product into a
// sum, and only a float in range becomes an integer.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";
import { comparableTypes, floatTypes, integerTypes, narrowTypes, signedTypes, widthOf } from "../types.ts";

const relations = ["==", "!=", "<", "<=", ">", ">="];
const operators = ["+", "-", "*", "+", "-", "&", "|", "^", "&^"];

/** Small, or next to a power of two. */
export function constant({ random }: Scope, type: string): string {
  const width = widthOf(type);
  const edge = (1n << BigInt(random.below(width + 1))) + BigInt(random.below(3) - 1);
  const size = random.oneIn(2) ? BigInt(random.below(12)) : edge;
  const bits = random.oneIn(3) ? -size : size;
  return String(type.startsWith("u") ? BigInt.asUintN(width, bits) : BigInt.asIntN(width, bits));
}

const binary = (s: Scope, type: string, depth?: number) =>
  `(${s.of(type, depth)} ${s.random.pick(operators)} ${s.operand(type, depth)})`;

/** Often a result that has overflowed, so that its register holds more than its own bits. */
const overflowed = (s: Scope, type: string) =>
  s.random.oneIn(3)
    ? s.of(type)
    : s.random.oneIn(2)
      ? `${type}(${s.of(s.random.pick(["int", "int64", "uint64"]), 0)})`
      : `(${s.of(type, 0)} ${s.random.pick(["+", "-", "*"])} ${s.of(type, 0)})`;

function division(s: Scope, type: string): string {
  const dividend = overflowed(s, type);
  const divisor = s.random.oneIn(3) ? `(${s.of(type)} | 1)` : constant(s, type).replace(/^[01]$/, "7");
  return `(${dividend} ${s.random.pick(["/", "%"])} ${divisor})`;
}

function shift(s: Scope, type: string): string {
  const { random } = s;
  const shifted = overflowed(s, type);
  const count = random.weighted<() => string | number>([
    [4, () => random.below(widthOf(type) + 2)],
    [1, () => s.of("Small")],
    [1, () => `(${s.of(random.pick(integerTypes))} & ${random.pick([7, 15, 31, 63, 127])})`],
    [1, () => s.of(random.pick(["uint8", "uint32", "uint64"]))],
  ])();
  return `(${shifted} ${random.pick(["<<", ">>", ">>"])} ${count})`;
}

/** Through a type at least as wide as both ends, or through any. */
function conversions(s: Scope, type: string): string {
  const { random } = s;
  const narrower = integerTypes.filter((each) => widthOf(each) < widthOf(type));
  const from = random.pick(narrower.length === 0 || random.oneIn(4) ? integerTypes : narrower);
  const wider = integerTypes.filter((each) => widthOf(each) > widthOf(type));
  const through = random.pick(wider.length === 0 || random.oneIn(4) ? integerTypes : wider);
  return `${type}(${through}(${s.of(from)}))`;
}

function rotation(s: Scope, type: string): string {
  const [x, count] = [s.place(type, false), 1 + s.random.below(widthOf(type) - 1)];
  return `(${x}<<${count} ${s.random.pick(["|", "^", "+"])} ${x}>>${widthOf(type) - count})`;
}

/** A number put together from bytes, as encoding/binary does it, or nearly so. */
function fromBytes(s: Scope, type: string): string {
  const bytes = s.place(s.random.pick(["[]byte", "[7]uint8"]), false);
  const order = s.random.pick(["01", "10", "12", "0123", "3210", "0132"]);
  return `(${[...order].map((index, i) => `${type}(${bytes}[${index}])<<${8 * i}`).join(" | ")})`;
}

const integerForms = (type: string): Forms => [
  [8, (s) => binary(s, type)],
  [3, (s) => division(s, type)],
  [3, (s) => shift(s, type)],
  [3, (s) => `${type}(${s.of(s.random.pick(integerTypes))})`],
  [3, (s) => conversions(s, type)],
  [2, (s) => `id[${type}](${constant(s, type)})`],
  [1, (s) => `(${s.random.pick(["-", "^"])} ${s.of(type)})`],
  [1, (s) => `(${constant(s, type)} - ${s.of(type)})`],
  [2, (s) => `${s.random.pick(["min", "max", "larger"])}(${s.of(type)}, ${s.operand(type)})`],
  [1, (s) => `either(${s.of("bool")}, ${s.of(type)}, ${s.operand(type)})`],
  [1, (s) => rotation(s, type)],
  [1, (s) => fromBytes(s, type)],
  [1, (s) => `${type}(${signedTypes.includes(type) ? "" : "-"}belowZero(${s.of(s.random.pick(floatTypes))}))`],
];

const floatForms = (type: string): Forms => [
  [6, (s) => `${type}(${s.of(type)} ${s.random.pick(["+", "-", "*", "/"])} ${s.of(type)})`],
  [2, (s) => `${type}(${s.of(type)} ${s.random.pick(["+", "*", "/"])} ${s.random.pick([2, 0.1, -1, 3, 0.25, 1e30])})`],
  [3, (s) => `${type}(${s.of(s.random.pick([...integerTypes, ...floatTypes, ...floatTypes]))})`],
  [1, (s) => `(- ${s.of(type)})`],
  [1, (s) => `id[${type}](${s.random.below(2000) / 8 - 100})`],
  [1, (s) => `${type}(special[${s.of("Small")}])`],
  [1, (s) => `${s.random.pick(["min", "max"])}(${s.of(type)}, ${s.of(type)})`],
];

function comparison(s: Scope, type: string): string {
  const [x, relation] = [overflowed(s, type), s.random.pick([...relations, "<", ">"])];
  return s.random.oneIn(6) ? `(${constant(s, type)} ${relation} ${x})` : `(${x} ${relation} ${s.operand(type)})`;
}

const compared = (s: Scope, types: readonly string[], by: readonly string[]) => {
  const type = s.random.pick(types);
  return `(${s.of(type)} ${s.random.pick(by)} ${s.of(type)})`;
};

/** Two tests of one variable, of which the first says something about the second. */
function interval(s: Scope): string {
  const type = s.random.pick(integerTypes);
  const x = s.place(type, false);
  const test = () =>
    `${x}${s.random.oneIn(3) ? ` + ${constant(s, type)}` : ""} ${s.random.pick(relations)} ${s.operand(type, 0)}`;
  return `(${test()} ${s.random.pick(["&&", "||"])} ${test()})`;
}

const conditionForms: Forms = [
  [6, (s) => comparison(s, s.random.pick(integerTypes))],
  [2, (s) => compared(s, [...floatTypes, "Text", "Small"], relations)],
  [2, (s) => compared(s, [...comparableTypes, "any", "Shape", "*int"], ["==", "!="])],
  [2, (s) => compared(s, ["bool"], ["&&", "||"])],
  [2, interval],
  [1, (s) => `(!${s.of("bool")})`],
  [1, (s) => `(${s.of(s.random.pick(integerTypes))} ${s.random.pick(["%", "&"])} ${2 + s.random.below(7)} == 0)`],
];

export function numberForms(type: string): Forms {
  if (integerTypes.includes(type)) return integerForms(type);
  if (floatTypes.includes(type)) return floatForms(type);
  return type === "bool" ? conditionForms : [];
}

const anyWidth = (s: Scope) => s.random.pick(s.random.oneIn(4) ? integerTypes : narrowTypes);

const results: Forms = [
  [3, (s) => division(s, anyWidth(s))],
  [3, (s) => shift(s, anyWidth(s))],
  [4, (s) => conversions(s, anyWidth(s))],
  [3, (s) => comparison(s, anyWidth(s))],
  [2, (s) => compared(s, ["int8", "int16", "int8", "int16", "uint8", "uint16"], relations.slice(2))],
  [2, (s) => s.of(s.random.pick([...integerTypes, ...floatTypes, ...floatTypes, "bool"]), 3)],
];

/** Results that are seen at once, where nothing can mask a wrong bit. They are cheap to compile, so they come in runs. */
export const arithmetic: Forms = [
  [1, (s) => s.random.some(2, 5, () => statement(`see(${s.shallow(results)})`)).join("")],
];
