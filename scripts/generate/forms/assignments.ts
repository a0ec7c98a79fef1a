// Declarations, assignments, and statements that write to slices and maps.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";
import { aggregateTypes, floatTypes, integerTypes, keyTypes, valueTypes } from "../types.ts";
import { bounds, entry, key } from "./values.ts";

export function declaration(s: Scope, type = s.random.pick(valueTypes)): string {
  return s.declare(type, s.of(type, 1));
}

function assignment(s: Scope, types: readonly string[]): string {
  const type = s.random.pick(types);
  return `${s.place(type)} = ${s.operand(type)}`;
}

function operation(s: Scope): string {
  const { random } = s;
  const type = random.pick([...integerTypes, "int", "int", ...floatTypes]);
  const place = type === "int" && random.oneIn(3) ? entry(s) : s.place(type);
  if (random.oneIn(5)) return place + random.pick(["++", "--"]);
  if (floatTypes.includes(type)) return `${place} ${random.pick(["+", "-"])}= ${s.of(type)}`;
  if (random.oneIn(4)) return `${place} ${random.pick(["<<", ">>", "/", "%"])}= 1 + ${type}(${s.of("Small", 1)})`;
  return `${place} ${random.pick(["+", "-", "*", "^", "|", "&^"])}= ${s.operand(type)}`;
}

function rotation(s: Scope): string {
  const type = s.random.pick(valueTypes);
  const places = s.random.some(2, 3, () => s.place(type));
  return `${places.join(", ")} = ${[...places.slice(1), places[0]].join(", ")}`;
}

/** The second place depends on the first, which is assigned at the same time. */
function dependent(s: Scope): string {
  const [type, part] = s.random.pick([
    ["Small", (first: string) => `${s.place(s.random.pick(["[]int", "[4]int"]))}[${first}]`],
    ["Small", (first: string) => `${s.place("map[int]int")}[${first}]`],
    ["[]int", (first: string) => `${first}[1]`],
    ["*int", (first: string) => `*${first}`],
  ] as const);
  const first = s.place(type);
  return `${first}, ${part(first)} = ${s.of(type, 1)}, ${s.of("int", 1)}`;
}

/** A read, a write that may be to the same memory and may not happen, and the read again. */
function reread(s: Scope): string {
  const type = s.random.pick(["int", "int", "int16", "uint8", "int32"]);
  const [place, before] = [s.place(type), s.name()];
  const write = `${s.random.oneIn(3) ? s.place(type) : place.replace(/^g\./, "h.")} += ${s.of(type, 0)}`;
  const between = s.random.weighted([
    [1, () => write],
    [2, () => `if ${s.of("bool", 1)} { ${write} }`],
    [2, () => `for range ${s.of("Small", 0)} { ${write} }`],
  ])();
  return `${before} := ${place}\n${statement(between)}see(${place} - ${before})`;
}

function bytesOfNumber(s: Scope): string {
  const [bytes, number] = [s.place(s.random.pick(["[]byte", "[7]uint8"])), s.place("uint32", false)];
  const order = s.random.pick(["01", "10", "0123", "3210", "0213"]);
  return [...order].map((index, i) => `${bytes}[${index}] = byte(${number} >> ${8 * i})`).join("; ");
}

function deletion(s: Scope): string {
  const type = s.random.pick(keyTypes);
  return `delete(${s.of(`map[${type}]int`, 0)}, ${key(s, type)})`;
}

function concatenation(s: Scope): string {
  const name = s.random.pick(["g.text", ...s.variables.flatMap((v) => (v.type === "string" ? [v.name] : []))]);
  return `${name} += ${s.of("Text")}; ${name} = fit(${name})`;
}

function assertion(s: Scope): string {
  const type = s.random.pick(["int", "int8", "float64", "Pair", "[4]int"]);
  return `${s.place(type)}, ${s.place("bool")} = ${s.of("any", 1)}.(${type})`;
}

export const assignments: Forms = [
  [8, declaration],
  [1, (s) => s.declare("Log", "nil")],
  [5, (s) => assignment(s, valueTypes)],
  [5, (s) => assignment(s, aggregateTypes)],
  [5, operation],
  [2, rotation],
  [2, dependent],
  [6, reread],
  [1, bytesOfNumber],
  [1, deletion],
  [1, concatenation],
  [1, assertion],
  [2, (s) => `${entry(s)} = ${s.of("int")}`],
  [1, (s) => `copy(${s.of("[]byte", 1)}${bounds(s, true)}, ${s.of(s.random.pick(["Text", "Bytes"]))})`],
  [1, (s) => `clear(${s.of("[]int", 1)}${bounds(s, true)})`],
  [4, (s) => `see(${s.of(s.random.pick([...valueTypes, "Text", "Ints", "Ints", "Bytes"]))})`],
  [1, () => "collect()"],
];
