// Expressions of strings, slices, maps, structs, arrays, pointers and interfaces, and the numbers taken from them.

import type { Forms, Scope } from "../scope.ts";
import { closureType, comparableTypes, elementTypes, keyTypes, mapTypes, structFields } from "../types.ts";

/** Few enough that lookups find something. */
export function key(s: Scope, type: string, write = (of: string) => s.of(of)): string {
  if (type === "int") return write("Small");
  if (type === "any") return write(s.random.pick(["Small", "string", "Key", "any"]));
  return write(type === "string" && s.random.oneIn(2) ? "Text" : type);
}

export function entry(s: Scope, write?: (type: string) => string): string {
  const type = s.random.pick(keyTypes);
  return `${s.of(`map[${type}]int`, 0)}[${key(s, type, write)}]`;
}

/** Bounds that suit anything four long. `last` writes the rightmost operand. */
export function bounds(s: Scope, hasCapacity: boolean, last = () => s.of("Small")): string {
  return s.random.weighted([
    [1, () => `[${last()}:]`],
    [1, () => `[:${last()}]`],
    [4, () => `[${s.of("Small")} : 3+${last()}&1]`],
    [hasCapacity ? 1 : 0, () => `[:${s.of("Small")} : 3+${last()}&1]`],
    [hasCapacity ? 1 : 0, () => `[${s.of("Small")} : 3 : 3+${last()}&1]`],
  ])();
}

/** Mostly leaves, as a literal has many operands. */
const member = (s: Scope, type: string) => s.operand(type, s.random.oneIn(3) ? undefined : 0);

function structLiteral(s: Scope, type: string): string {
  const fields = Object.entries(structFields[type]);
  if (["Pair", "Key"].includes(type) && s.random.oneIn(2))
    return `${type}{${fields.map(([, its]) => member(s, its)).join(", ")}}`;
  // A string may not be left empty.
  const given = fields.filter(([, its]) => its === "string" || its === "Key" || s.random.below(fields.length) < 2);
  if (s.random.oneIn(3)) given.reverse();
  return `${type}{${given.map(([name, its]) => `${name}: ${member(s, its)}`).join(", ")}}`;
}

function listLiteral(s: Scope, type: string): string {
  const element = () => member(s, elementTypes[type]);
  return s.random.oneIn(2)
    ? `(${type}{${element()}, 3: ${element()}})`
    : `(${type}{${s.random.some(4, 4, element).join(", ")}})`;
}

function appended(s: Scope, loose: string, element: string): string {
  const head = `${s.of(loose === "Ints" ? "[]int" : "[]byte", 0)}${bounds(s, true)}`;
  if (s.random.oneIn(2)) return `append(${head}, ${s.random.some(1, 3, () => member(s, element)).join(", ")})`;
  return `append(${head}, ${s.of(loose === "Bytes" && s.random.oneIn(2) ? "Text" : loose)}...)`;
}

const words = ['"abcd"', '"héllo"', '"a\\xffb\\xc3"', '"世界"', '"abcdefghi"'];

const formsByType: Readonly<Record<string, Forms>> = {
  Small: [
    [3, (s) => `(${s.of("int")} & 3)`],
    [1, (s) => `int(${s.of(s.random.pick(["uint8", "uint32"]))} % 4)`],
    [1, (s) => `(3 - ${s.of("Small")})`],
  ],
  int: [
    [2, (s) => s.of("Small")],
    [3, entry],
    [2, (s) => `len(${s.of(s.random.pick(["Text", "Ints", "Bytes", "Log", ...mapTypes.slice(0, 2)]))})`],
    [1, (s) => `cap(${s.of("[]int")}${bounds(s, true)})`],
    [2, (s) => `${s.of(s.random.pick(["[]int", "[4]int"]))}[${s.of("Small")}]`],
    [2, (s) => `${s.of(s.random.pick(["Shape", "Pair", "*Pair"]))}.Plus(${s.operand("int")})`],
    [1, (s) => `${s.random.pick(["Pair.Plus", "Shape.Plus", "plusOf"])}(${s.of("Pair")}, ${s.operand("int")})`],
    [2, (s) => `${s.of(closureType)}(${s.operand("int")})`],
    [1, (s) => `twice(${s.of(closureType)}, ${s.of("int")})`],
    [1, (s) => `copy(${s.of("[]int")}${bounds(s, true)}, ${s.of("Ints")})`],
    [1, (s) => `sum(${s.random.oneIn(2) ? `${s.of("Ints")}...` : `${s.of("int")}, ${s.of("int")}`})`],
    [1, (s) => `any(${s.of("int")}).(int)`],
  ],
  uint8: [[3, (s) => `${s.of(s.random.pick(["string", "[]byte", "[7]uint8"]))}[${s.of("Small")}]`]],
  int16: [[2, (s) => `${s.of(s.random.pick(["Pair", "*Pair"]))}.a`]],
  string: [
    [2, (s) => `id(${s.random.pick(words)})`],
    [3, (s) => `fit(${s.of("Text")})`],
    [1, (s) => `string(${s.of("[]byte")})`],
  ],
  Text: [
    [3, (s) => `${s.of("string")}${bounds(s, false)}`],
    [3, (s) => `(${s.random.some(2, 3, () => s.of("Text")).join(" + ")})`],
    [1, (s) => `(${s.of("Text")} + ${s.random.pick(words)})`],
    [3, (s) => `string(${s.of("Bytes")})`],
    [1, (s) => `string(rune(${s.of(s.random.pick(["uint8", "uint16", "int32"]))}))`],
    [1, (s) => `string([]rune(${s.of("Text")}))`],
  ],
  "[]int": [
    [3, (s) => listLiteral(s, "[]int")],
    [2, (s) => `${s.place("[4]int")}[:]`],
    [1, (s) => `make([]int, 4+${s.of("Small")}, 8)`],
    [1, (s) => `${s.of("[]int")}[:4]`],
    [2, (s) => `clip(append(${s.of("[]int")}, ${s.of("int")}))`],
  ],
  Ints: [
    [3, (s) => `${s.of("[]int")}${bounds(s, true)}`],
    [1, (s) => `${s.place("[4]int")}${bounds(s, true)}`],
    [2, (s) => appended(s, "Ints", "int")],
  ],
  "[]byte": [
    [1, (s) => listLiteral(s, "[]byte")],
    [2, (s) => `${s.place("[7]uint8")}[${s.of("Small")}:]`],
    [3, (s) => `clip([]byte(${s.of("string")}))`],
  ],
  Bytes: [
    [2, (s) => `${s.of("[]byte")}${bounds(s, true)}`],
    [2, (s) => `[]byte(${s.of("Text")})`],
    [2, (s) => appended(s, "Bytes", "uint8")],
  ],
  "*int": [
    [4, (s) => `(&${s.place("int")})`],
    [1, (s) => `new(${s.of("int")})`],
  ],
  "*Pair": [
    [2, (s) => `(&${s.place("Pair")})`],
    [1, (s) => `(&${structLiteral(s, "Pair")})`],
  ],
  "[4]int": [[1, (s) => `[4]int(${s.of("[]int")})`]],
  Shape: [
    [3, (s) => `Shape(${s.of(s.random.pick(["Pair", "*Pair", "Big"]))})`],
    [1, (s) => `Shape(Count(${s.of("int")}))`],
    [1, (s) => `Shape(Boxed[int8]{${s.of("int8")}})`],
    [1, (s) => `any(${s.of("Shape")}).(Shape)`],
  ],
  any: [[1, (s) => `any(${s.of(s.random.pick([...comparableTypes, "Shape", "*Pair"]))})`]],
  [closureType]: [
    [2, (s) => `${s.of(s.random.pick(["Pair", "*Pair", "Shape", "Big"]))}.Plus`],
    [1, (s) => `${s.place("Pair")}.Grow`],
    [1, (s) => `adder(${s.of("int")})`],
  ],
};

export function valueForms(type: string): Forms {
  const own = formsByType[type] ?? [];
  const passed: Forms = [[1, (s) => `${s.random.pick(["id", "opaque"])}(${s.of(type)})`]];
  if (/^[A-Z]/.test(type) && type in structFields) return [[3, (s) => `(${structLiteral(s, type)})`], ...passed];
  if (/^\[\d/.test(type)) return [[3, (s) => listLiteral(s, type)], ...own, ...passed];
  if (!mapTypes.includes(type)) return own;
  const keyType = keyTypes[mapTypes.indexOf(type)];
  return [[1, (s) => `(${type}{${s.random.some(1, 2, () => `${key(s, keyType)}: ${member(s, "int")}`).join(", ")}})`]];
}
