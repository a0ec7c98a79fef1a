// What compiled code, the runtime's Go and its assembly know of each other's records. The Go declarations are compared
// with these when package runtime is checked, and the C compiler gets them as macros.

export const runtimeStructs = {
  g: {
    sp: 0,
    onThread: 8,
    status: 12,
    stackLimit: 16,
    deferFrame: 24,
    call: 32,
    cache: 104,
    m: 112,
    next: 120,
    segment: 128,
    lockedTo: 136,
    panic: 144,
    id: 152,
    race: 160,
    panicOnFault: 168,
    stack: 176,
    createdAt: 336,
    waitingSince: 376,
    restingPC: 504,
  },
  panicRecord: { link: 0, value: 8 },
  hchan: { closed: 4, count: 8, oldest: 16, size: 64, buffer: 80 },
  callRecord: { fp: 0, registers: 8, pc: 64, end: 72 },
  m: { self: 0, current: 8, system: 16, signal: 24, nextIdle: 32 },
  deferFrame: { link: 0, fp: 8, pc: 16, top: 24, end: 32 },
  deferred: { next: 0, fn: 8, end: 16 },
  layout: { size: 0, stride: 8, ptrWords: 16, mask: 24, handle: 32, arrayHandles: 40, end: 48 },
  run: { next: 0, limit: 8, size: 16, end: 24 },
  itabEntry: { inter: 0, typ: 8, tab: 16 },
  functionRecord: {
    entry: 0,
    limit: 4,
    scopeAddress: 8,
    line: 12,
    groupAddress: 16,
    groupCount: 20,
    frameMap: 24,
    end: 28,
  },
  rowGroup: { address: 0, rowsAddress: 4, end: 8 },
  scope: { name: 0, file: 4, flags: 8, call: 12, end: 16 },
} as const;

/** See "The write barrier" in docs/runtime-interface.md. */
export const barrier = {
  cardShift: 9,
  cardSize: 512,
  /** A second table has a byte for each group of cards. */
  groupShift: 6,
  /** A mark also covers the pointers of its object that are up to so many bytes further on. */
  reach: 56,
  /** A longer copy goes in steps of this size, between which the goroutine may yield. */
  copyStep: 256 << 10,
} as const;

/** The word that holds the heap's address, and how many bits an offset in the heap has at most. */
export const heap = { start: "fv_heap_address", addressBits: 38 } as const;

export const entersSystemCall = (symbol: string): boolean =>
  symbol === "runtime.entersyscall" || symbol === "runtime.entersyscallblock";

/** Only an object of at most this size comes from a run. */
export const largestInRun = 512;

export const perturbingTag = "funcval_perturb";
export const lockTimingTag = "funcval_locktimes";

/**
 * The builds that look into the runtime. Each has a folder in runtime-go, with an on.go and an off.go, and one in
 * runtime-c. Its name in capitals is a macro of the C.
 */
export const instrumentedBuilds = [
  { tag: perturbingTag, folder: "perturbed" },
  { tag: lockTimingTag, folder: "locktimes" },
] as const;

/** How many there are under -fuzz. */
export const fuzzCounters = 1 << 15;

/** See "Counting edges" in docs/runtime-interface.md. */
export const edgeRecords = { prefix: "go:edges.", section: "fv_edges", countMark: 1, codeMark: 2 } as const;

/** The room that each function leaves for `.gopclntab`'s tree of its inlined calls, and the name that tools know it by. */
export const inlineTrees = { section: "fv_inlined", entrySize: 16, symbol: "go:func.*" } as const;

export const runtimeConstants = {
  edgeCountMark: edgeRecords.countMark,
  edgeCodeMark: edgeRecords.codeMark,
  scopeIsWrapper: 1,
  scopeIsNoSplit: 2,
  scopeIsRuntime: 4,
  scopeHasNoFrame: 8,
  scopeIsAssembly: 16,
  scopeDistanceUnit: 32,
  scopeLineUnit: 4096,
  cardSize: barrier.cardSize,
  copyStep: barrier.copyStep,
  itabBucketCount: 4096,
  maxProcessors: 1024,
} as const;

const macro = (name: string, value: number): string =>
  `-D${name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toUpperCase()}=${value}`;

/** As `G_STACK_LIMIT` and `SCOPE_IS_WRAPPER`. */
export const cMacros: readonly string[] = [
  ...(["g", "callRecord", "m", "layout", "run"] as const).flatMap((struct) =>
    Object.entries(runtimeStructs[struct]).map(([name, offset]) => macro(`${struct}_${name}`, offset)),
  ),
  ...Object.entries(runtimeConstants).map(([name, value]) => macro(name, value)),
  macro("heapAddressBits", heap.addressBits),
  macro("cardReach", barrier.reach),
  macro("cardGroupShift", barrier.groupShift),
  macro("fuzzCounters", fuzzCounters),
];
