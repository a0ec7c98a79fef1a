// The valid uses of package unsafe, in the order of unsafe.Pointer's documentation. Most are expressions, so the
// pointers that they make go wherever others do, and outlive their frames.

import type { Forms, Scope } from "../scope.ts";

const address = (place: string) => `unsafe.Pointer(&${place})`;
const view = (type: string, place: string) => `(*(*${type})(${address(place)}))`;

function offset(s: Scope, base: string, bytes: string): string {
  return s.random.pick([
    `unsafe.Pointer(uintptr(${base}) + ${bytes})`,
    `unsafe.Pointer(${bytes} + uintptr(${base}))`,
    `unsafe.Add(${base}, ${bytes})`,
  ]);
}

/** No call may stand in such arithmetic, so it has only plain variables. */
const plain = (s: Scope, type: string, fallback: string) =>
  s.random.pick([fallback, ...s.variables.flatMap((each) => (each.type === type && !each.isFixed ? [each.name] : []))]);

const formsByType: Readonly<Record<string, Forms>> = {
  float64: [[1, (s) => view("float64", s.place("uint64"))]],
  uint32: [[1, (s) => `${view("[2]uint32", s.place("int64"))}[${s.random.below(2)}]`]],
  "*int": [
    [
      1,
      (s) =>
        `(*int)(${offset(s, address(plain(s, "[4]int", "g.four")), `8*uintptr(${plain(s, "Small", "g.small")})`)})`,
    ],
    [1, (s) => `(*int)(${offset(s, address(plain(s, "Wide", "g.wide")), "unsafe.Offsetof(g.wide.v)")})`],
    [1, (s) => `(*int)(unsafe.Pointer(reflect.ValueOf(${s.of("*int")}).Pointer()))`],
    [1, (s) => `unsafe.SliceData(${s.of("[]int")})`],
  ],
  "*Pair": [
    [1, (s) => `(*Pair)(unsafe.Pointer(uintptr(${address(`${s.of("*Pair")}.c`)}) - unsafe.Offsetof(g.pair.c)))`],
  ],
  "[]int": [
    [1, (s) => `unsafe.Slice(&${s.place("[4]int")}[0], 4)`],
    [1, (s) => `intsByHeader(${s.of("[]int")})`],
  ],
  "[]byte": [
    [1, (s) => `${view("[8]byte", s.place("int"))}[:]`],
    [1, (s) => `unsafe.Slice((*byte)(${address(s.place("uint32"))}), 4)`],
  ],
  // The bytes of these strings are their own, and never change.
  string: [
    [1, (s) => `unsafe.String(&[]byte(${s.of("string")})[0], 4)`],
    [1, (s) => `${s.random.pick(["textByHeader", "textByCast"])}([]byte{${s.of("uint8")}, 'x', 'y', 'z'})`],
  ],
  Text: [[1, (s) => `string(unsafe.Slice(unsafe.StringData(${s.of("string")}), ${s.of("Small")}))`]],
};

export const unsafeForms = (type: string): Forms => formsByType[type] ?? [];

/** A write through one view, between two reads through another. */
function overlaid(s: Scope): string {
  const [type, as, part] = s.random.pick([
    ["int", "[8]uint8", "[1]"],
    ["uint64", "[2]int32", "[1]"],
    ["int32", "[2]uint16", "[0]"],
    ["[4]int", "[4]uint64", "[2]"],
    ["Pair", "int16", ""],
  ]);
  const [place, before] = [s.place(type), s.name()];
  return `${before} := ${place}; ${view(as, place)}${part} += 77; see(${place} == ${before})`;
}

function throughHeader(s: Scope): string {
  const [array, header] = [s.name(), s.name()];
  const start = `${array} := ${s.of("[4]int", 1)}\n${s.declare("[]int", "nil")}`;
  const slice = s.variables[s.variables.length - 1].name;
  return `${start}\n${header} := (*reflect.SliceHeader)(${address(slice)})
${header}.Data = uintptr(${address(array)}); ${header}.Len, ${header}.Cap = 4, 4
keep(func() { see(${slice}) })`;
}

function outliving(s: Scope): string {
  const type = s.random.pick(["*int", "*Pair", "[]int", "[]byte", "string"]);
  return `${s.place(type)} = ${s.shallow(formsByType[type])}`;
}

export const unsafeStatements: Forms = [
  [2, overlaid],
  [1, throughHeader],
  [3, outliving],
];
