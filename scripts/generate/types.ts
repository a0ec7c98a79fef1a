// The types of generated values. Each carries a promise that every expression of it keeps, so that an expression cannot
// panic or depend on the compiler:
//
//   Small                    an int from 0 to 3
//   string, []int, []byte    at least four long. A capacity never comes from growth or from a conversion
//   Text, Ints, Bytes        the same types at any length and capacity. No variable has them
//   Log                      a []int that only grows, and that nothing else refers to
//   any                      holds something comparable
//   the others               never nil

export const signedTypes = ["int8", "int16", "int32", "int64", "int"];
export const integerTypes = [...signedTypes, "uint8", "uint16", "uint32", "uint64"];
export const narrowTypes = ["int8", "int16", "int32", "uint8", "uint16", "uint32"];
export const floatTypes = ["float32", "float64"];
export const closureType = "func(int) int";
export const keyTypes = ["int", "string", "uint8", "Key", "any"];
export const mapTypes = keyTypes.map((key) => `map[${key}]int`);
export const aggregateTypes = ["Pair", "Key", "Wide", "Big", "[4]int", "[7]uint8", "[5]int32"];

export const comparableTypes = [
  ...["int", "int", "int8", "int32", "uint8", "uint16", "uint64", "float32", "float64", "bool", "string"],
  ...aggregateTypes,
];

/** For variables, parameters and results. One that is repeated is likelier. */
export const valueTypes = [
  ...comparableTypes,
  ...["int", "int16", "int64", "uint32", "Small", "Small", "string", "[]int", "[]int", "[]byte", "*int", "*Pair"],
  ...["Shape", "any", "map[int]int", "map[string]int"],
];

export const widthOf = (type: string): number => Number(/\d+/.exec(type)?.[0] ?? 64);

/** The field of each type in the prelude's `State`. */
export const stateFields: Readonly<Record<string, string>> = {
  ...Object.fromEntries([...integerTypes, ...floatTypes].map((type) => [type, type.replace(/^(.)\D*/, "$1")])),
  ...Object.fromEntries(keyTypes.map((key) => [`map[${key}]int`, `by${key[0].toUpperCase()}${key.slice(1)}`])),
  Small: "small",
  bool: "ok",
  string: "text",
  Text: "text",
  "[]int": "ints",
  Ints: "ints",
  "[]byte": "bytes",
  Bytes: "bytes",
  Log: "log",
  "map[int]Log": "logs",
  "*int": "intAt",
  "*Pair": "pairAt",
  "chan int": "pipe",
  Pair: "pair",
  Key: "key",
  Wide: "wide",
  Big: "big",
  "[4]int": "four",
  "[7]uint8": "seven",
  "[5]int32": "five",
  Shape: "shape",
  any: "boxed",
  [closureType]: "fn",
};

const pairFields = { a: "int16", b: "float64", c: "uint8" };

export const structFields: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  Pair: pairFields,
  "*Pair": pairFields,
  Key: { tag: "int8", name: "string", n: "int32" },
  Wide: { key: "Key", x: "float32", pair: "Pair", u: "uint32", v: "int", w: "uint16", ok: "bool", y: "int64" },
  Big: { pair: "Pair", four: "[4]int", seven: "[7]uint8" },
};

/** What a `Small` can index, with the type of its elements. */
export const elementTypes: Readonly<Record<string, string>> = {
  "[]int": "int",
  "[]byte": "uint8",
  "[4]int": "int",
  "[7]uint8": "uint8",
  "[5]int32": "int32",
};
