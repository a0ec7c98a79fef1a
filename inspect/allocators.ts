// The runtime's functions that compiled code calls to get memory, in our runtime and in gc's.

/** The allocator itself, in Go or in C. Every heap object comes from one of these. */
export const isAllocator = (symbol: string): boolean =>
  /^(runtime\.(alloc($|[A-Z])|newobject$|mallocgc)|fv_(alloc|refill))/.test(symbol);

export interface AllocatingCall {
  readonly what: string;
  readonly advice: string | null;
}

const rows: readonly (readonly [names: RegExp, what: string, advice: string | null])[] = [
  [/^makeslice/, "the array of a make", "A make with a small constant capacity can stay in the frame."],
  [/^growslice/, "a larger array, if append finds no room", "Give the slice enough capacity beforehand."],
  [/^makemap/, "a map", null],
  [/^mapassign/, "room in a map, if it is full", null],
  [/^makechan/, "a channel", null],
  [/^newproc$/, "a goroutine, unless an idle one is reused", null],
  [/^concat(string|byte)/, "a concatenated string", "Append to a byte slice that is reused."],
  [/^(slice(byte|rune)tostring|intstring)$/, "the string of a conversion", null],
  [/^stringtoslice(byte|rune)/, "the slice of a conversion", null],
  [/^(convT|moveSlice|deferproc$|deferprocat$)/, "a copy on the heap", null],
];

/** What a call of this symbol allocates, if it is one of the runtime's that do. */
export function allocatingCall(symbol: string): AllocatingCall | null {
  if (isAllocator(symbol)) return { what: "an object", advice: null };
  const name = /^runtime\.(\w+)$/.exec(symbol)?.[1];
  const row = name === undefined ? undefined : rows.find(([names]) => names.test(name));
  return row === undefined ? null : { what: row[1], advice: row[2] };
}
