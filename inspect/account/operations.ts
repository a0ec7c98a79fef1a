// What each operation of the runtime allocates, in gc's and in ours. The search does not go into these: the runtime's own
// records, such as those of waiting goroutines, are reused and are no fault of the caller's.

import { advice } from "../advice.ts";
import { isZero, type Operand } from "./arguments.ts";
import type { Answer, Condition } from "./causes.ts";

/** `buffered`: past a size if the call has room in the frame, and otherwise always. */
type Row = readonly [names: RegExp, kind: string, when: Condition | "buffered", what: string, advice?: string];

const ofRuntime: readonly Row[] = [
  [
    /^(alloc(Word)|convT(16|32|64)$)/,
    "interface",
    "size",
    "a copy for an interface, if it is over 255",
    advice.concreteType(),
  ],
  [/^(alloc(String|Slice)|convT)/, "interface", "always", "a copy for an interface", advice.concreteType()],
  [
    /^(alloc($|[A-Z])|newobject$|newarray$|mallocgc|reflectNew|liteNew)/,
    "object",
    "always",
    "an object",
    advice.reuse(),
  ],
  [/^makeslice/, "make", "buffered", "the array of a make", advice.shrink()],
  [/^(growslice|reflectGrowslice)/, "append", "growth", "a larger array, if append finds no room", advice.reserve()],
  [/^moveSlice/, "append", "growth", "a copy of a slice that began in the frame", advice.reserve()],
  [/^(makemap|reflectMakemap)/, "map", "buffered", "a map", advice.clearMap()],
  [/^(mapassign|mapPlace|reflectMapassign)/, "map", "growth", "room in a map, if it is full", advice.clearMap()],
  [/^(makechan|reflectMakechan)/, "channel", "always", "a channel", advice.reuse()],
  [/^newproc$/, "go", "growth", "a goroutine, unless an idle one is reused"],
  [/^concat(string|byte)/, "concatenation", "buffered", "a concatenated string", advice.appendBytes()],
  [
    /^(slice(byte|rune)tostring|intstring)$/,
    "conversion",
    "buffered",
    "the string of a conversion",
    advice.keepBytes(),
  ],
  [/^stringtoslice(byte|rune)/, "conversion", "buffered", "the slice of a conversion", advice.keepBytes()],
  [/^(deferproc$|deferprocat$|deferrangefunc$)/, "defer", "growth", "the record of a defer", advice.deferOnce()],
];

const ofLibrary: readonly Row[] = [
  [/^sync\.\(\*Pool\)\.Get$/, "sync.Pool", "growth", "whatever the pool's New makes, if the pool is empty"],
  [/^sync\.\(\*Pool\)\.Put$/, "sync.Pool", "growth", "room in a pool, if it is full"],
  [/^(internal\/)?reflect(lite)?\.unsafe_New/, "object", "always", "an object"],
  [/^reflect\.growslice$/, "append", "growth", "a larger array"],
  [/^reflect\.mapassign/, "map", "growth", "room in a map, if it is full"],
  [/^reflect\.make(map|chan)$/, "object", "always", "a map or a channel"],
  [/^internal\/runtime\/maps\.runtime_mapassign/, "map", "growth", "room in a map, if it is full"],
  [/^internal\/bytealg\.MakeNoZero$|^runtime\.\w*MakeNoZero$/i, "make", "always", "the array of a make"],
];

const anyOf = (prefix: string, names: string): RegExp =>
  new RegExp(`^${prefix}(${names.trim().split(/\s+/).join("|")})`);

const harmless: readonly RegExp[] = [
  anyOf(
    "runtime\\.",
    `morestack gcWriteBarrier wb[A-Z] duff mem(move|equal|clr|hash) typed(memmove|memclr|slicecopy) cgoCheck
     (str|type|inter|nilinter|f32|f64|c64|c128)(hash|equal) (e|i)faceeq cmpstring decoderune countrunes slicecopy
     typeAssert interfaceSwitch assertE2I getitab unsafes(lice|tring) complex128div fm(in|ax)(32|64) print
     map(access|Find|Iter|iter|delete|clear|len) chan(send|recv|len|cap) closechan select(go|nb) block$
     deferreturn$ deferprocStack$ KeepAlive$ Gosched$ GOMAXPROCS$ Num(CPU|Goroutine)$ nanotime rand cheaprand proc(Pin|Unpin)
     (enter|exit)syscall time(Now|RuntimeNow|RuntimeNano|IsBubbled) reflect(Typed|Mem|Map(len|access|delete|clear)|Chan|Resolve)
     liteResolve liteTyped (onesCount|floor|ceil|trunc)Slowly floatRemainder`,
  ),
  /^runtime\.(sync|internalSync|bytealg|maps)[A-Z]/,
  /^type:\.(eq|hash)/,
  /^(internal\/)?sync\.(\(\*(Mutex|RWMutex|WaitGroup)\)\.(R?(Unl|L)ock|Try|lockSlow|unlockSlow|rUnlockSlow|Add|Done|Wait)|runtime_|throw|fatal)/,
  /^time\.(now|runtimeNow|runtimeNano|runtimeIsBubbled)$/,
  /^reflect\.(typed|memmove|map(access|len|delete|clear)|chan|resolve)/,
  /^(internal\/runtime\/maps\.runtime_map(access|delete)|internal\/reflectlite\.(resolve|typed))/,
];

/** The assembly and the C of these packages only compute, or call the system. */
const leafPackages =
  /^(math|math\/big|hash\/crc32|sync\/atomic|syscall|crypto\/[\w/]+|vendor\/[\w./]+|internal\/(bytealg|chacha8rand|cpu|runtime\/[\w/]+))\.[^/]*$/;

export const isHarmlessAssembly = (symbol: string): boolean => leafPackages.test(symbol);

export const raisesPanic = (symbol: string): boolean => /^runtime\.(gopanic$|goPanic|panic|throw$|fatal$)/.test(symbol);

export const appendToNothing = "the array of an append to nothing";

/** Null if it never allocates, and undefined if it is no operation of the runtime's, so that its code must tell. */
export function answerFor(symbol: string, hasRoom: boolean, args: readonly Operand[] = []): Answer | null | undefined {
  // The third operand of both is the old capacity.
  if (/^runtime\.growslice(To)?$/.test(symbol) && isZero(args[2]))
    return { kind: "make", when: "always", what: appendToNothing, advice: [advice.reserve()] };
  // A rune always fits its room.
  if (symbol === "runtime.intstring" && hasRoom) return null;
  const name = /^runtime\.([^/]+)$/.exec(symbol)?.[1];
  const row = ofLibrary.find(([names]) => names.test(symbol)) ?? ofRuntime.find(([names]) => names.test(name ?? ""));
  if (row !== undefined) {
    const [, kind, when, what, remedy] = row;
    const condition = when !== "buffered" ? when : hasRoom ? "size" : "always";
    return { kind, when: condition, what, advice: remedy === undefined ? [] : [remedy] };
  }
  if (raisesPanic(symbol) || harmless.some((names) => names.test(symbol))) return null;
  if (name === undefined) return undefined;
  return /^(gorecover|recoverablePanic|recoverIfCurrent)$/.test(name)
    ? { kind: "recover", when: "unknown", what: "recovers from a panic, and a panic can allocate", advice: [] }
    : { kind: "unknown", when: "unknown", what: `calls ${symbol}, which may allocate`, advice: [] };
}
