// What the runtime's helpers do with the program's memory, for the passes that must see through a call of one. Arguments
// are counted in words. A helper in Go that is not listed keeps and returns none of its pointers, and any call of Go may
// write anywhere or panic. C that is not listed may write through each of its pointers.

/** The bytes at an argument: `unit` of them, times the argument `count` if there is one. */
export interface Access {
  readonly pointer: number;
  readonly count?: number;
  /** Or the argument that is the layout of an element. */
  readonly unit: number | { readonly layout: number };
  /** The argument points at a record, which has the true pointer at this offset. */
  readonly through?: number;
}

export interface Helper {
  readonly reads: readonly Access[];
  readonly writes: readonly Access[];
  /** Which pointer arguments may come back as its result: the `first`, which is a buffer, or any as `result`. */
  readonly leaks: "none" | "first" | "result";
  /** Its result is an object of the heap: a `new` one, or a `box` that may be shared. */
  readonly allocates: "new" | "box" | null;
  /** It changes only the registers that the target lists as `destroyedByAllocator`. */
  readonly keepsRegisters: boolean;
  /** For those that a pass may replace. */
  readonly operation: "copy" | "copy pointers" | "fill" | "equal" | "order" | "string to bytes" | "make slice" | null;
}

const plain: Helper = { reads: [], writes: [], leaks: "none", allocates: null, keepsRegisters: false, operation: null };

const bytes = (pointer: number, count: number): Access => ({ pointer, count, unit: 1 });
const copying = { writes: [bytes(0, 2)], reads: [bytes(1, 2)] };
/** A map counts as its first word. */
const map: Access = { pointer: 1, unit: 8 };
const leaks = "first";

const inC: readonly (readonly [names: string, effects: Partial<Helper>])[] = [
  ["memmove", copying],
  ["copy", { ...copying, operation: "copy" }],
  ["copy_pointers", { ...copying, operation: "copy pointers" }],
  ["fill", { writes: [bytes(0, 2)], operation: "fill" }],
  ["memequal", { reads: [bytes(1, 2), bytes(0, 2)], operation: "equal" }],
  ["compare", { reads: [bytes(0, 1), bytes(2, 3)], operation: "order" }],
  ["index", { reads: [bytes(0, 1), bytes(2, 3)] }],
  ["index_byte last_index_byte count_byte", { reads: [bytes(0, 1)] }],
];

const inGo: typeof inC = [
  ["alloc", { allocates: "new", keepsRegisters: true }],
  ["allocSlowly", { allocates: "new" }],
  ["allocWord allocString allocSlice", { allocates: "box" }],
  ["makesliceIn", { leaks, operation: "make slice" }],
  ["makesliceExact makemapIn stringtoslicerune intstring concatstringsIn concatbytesIn", { leaks }],
  ["stringtoslicebyte stringtoslicebyteExact", { leaks, operation: "string to bytes" }],
  ["concatstring2 concatstring3 concatstring4", { leaks: "result" }],
  ["slicebytetostring", { leaks, reads: [bytes(1, 2)] }],
  ["slicerunetostring", { leaks, reads: [{ pointer: 1, count: 2, unit: 4 }] }],
  ["growsliceTo", { reads: [{ pointer: 0, count: 1, unit: { layout: 4 } }] }],
  ["growsliceIn", { leaks, reads: [{ pointer: 1, count: 2, unit: { layout: 5 } }] }],
  ["mapFindHalf mapFindWord mapFindPair mapFindString mapaccess1 mapaccess2 mapIterStart", { reads: [map] }],
  ["mapPlaceHalf mapPlaceWord mapPlacePair mapPlaceString mapassign mapclear", { writes: [map] }],
  ["mapdelete mapdelete_fast32 mapdelete_fast64 mapdelete_faststr", { writes: [map] }],
  ["mapIterNext", { reads: [{ pointer: 0, unit: 8, through: 24 }] }],
];

const entriesOf = (prefix: string, rows: typeof inC) =>
  rows.flatMap(([names, effects]) =>
    names.split(" ").map((name) => [prefix + name, { ...plain, ...effects }] as const),
  );

/** By symbol. */
export const helpers: ReadonlyMap<string, Helper> = new Map([...entriesOf("fv_", inC), ...entriesOf("runtime.", inGo)]);
