// The SSA form that both targets share. A block lists its values in the order they run, so memory needs no tokens.
// It holds no Go types: everything outside a function is named by its symbol.

import type { FlowFacts } from "./cfg.ts";
import type { Op, Ty } from "./ops.ts";
import type { Signature } from "./signature.ts";

/** Immutable, and shared between values. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Null for the function's own code. */
  readonly inlined: InlineSite | null;
}

export interface InlineSite {
  /** The symbol of the function that the code came from. */
  readonly callee: string;
  readonly wrapper: boolean;
  /** The line of that function's declaration. */
  readonly firstLine: number;
  readonly call: Position;
}

/** What the collector needs to know of an object. */
export interface Layout {
  readonly size: number;
  readonly align: number;
  /** The ascending indexes of the words that hold pointers, within each `stride` bytes. Empty when there are none. */
  readonly pointers: readonly number[];
  /** The size of an array's innermost element; `size` for anything else. */
  readonly stride: number;
}

export interface AllocInfo {
  readonly layout: Layout;
  /** A `buffer` is room for a result of the runtime, and becomes nil instead of going to the heap. */
  readonly kind:
    | "variable"
    | "temporary"
    | "closure"
    | "new"
    | "literal"
    | "make"
    | "variadic"
    | "box"
    | "defer"
    | "buffer";
  /** A variable's name, a closure's function symbol, else a short description. */
  readonly name: string;
  /** False when lowering writes all of it before any read. */
  readonly zeroed: boolean;
  /** A panic may read it at any point: it stays in memory, and no store to it is dropped or delayed. */
  readonly pinned: boolean;
  /** gc keeps this variable in memory, and so follows a product through it only a little way. */
  readonly isInMemoryForGc?: boolean;
}

/** The name of a defer's node that may be in the frame, and yet be reached only through a node on the heap. */
export const looseDefer = "loose defer";

/** What a profile says of a call. */
export enum Heat {
  Unknown,
  Hot,
  Cold,
}

/** A function that an indirect call may well reach. */
export interface Guess {
  /** The first of these that fits the call is meant. They need not exist. */
  readonly symbols: readonly string[];
  readonly isSure: boolean;
}

export interface CallInfo {
  readonly signature: Signature;
  /** Empty for an indirect call. */
  readonly callee: string;
  /** A direct call of a closure's code, whose first operand is the funcval. */
  readonly context: boolean;
  /**
   * What becomes of pointer arguments. `summary`: what the callee's summary says, or the heap if there is none.
   * `all`: the heap, whatever is known of the callee.
   * `none`: nothing beyond what `Leak` values say. `result`: they may also be returned as they are.
   * `first`: only the first may be. In these three, the program's own data is only read. `writes`: as `none`, but
   * what they point to may be written.
   */
  readonly leaks: "summary" | "all" | "none" | "result" | "first" | "writes";
  readonly heat?: Heat;
  /** Only until inlining begins. */
  readonly guesses?: readonly Guess[];
}

export type Payload = bigint | string | Layout | AllocInfo | CallInfo | null;

export class Value {
  constructor(
    readonly id: number,
    public op: Op,
    public type: Ty,
    public args: Value[],
    public aux: number,
    public payload: Payload,
    public pos: Position,
    public block: Block,
  ) {}

  get bits(): bigint {
    return this.payload as bigint;
  }
  get symbol(): string {
    return this.payload as string;
  }
  get layout(): Layout {
    return this.payload as Layout;
  }
  get alloc(): AllocInfo {
    return this.payload as AllocInfo;
  }
  get call(): CallInfo {
    return this.payload as CallInfo;
  }

  /** Turns the value into another operation in place, so that its users need no change. */
  become(op: Op, args: Value[], aux = 0, payload: Payload = null): void {
    this.op = op;
    this.args = args;
    this.aux = aux;
    this.payload = payload;
  }
}

/** How a block ends. */
export enum Exit {
  Jump,
  /** To the first successor if `controls[0]` is true, else to the second. */
  If,
  /** To `succs[table[controls[0]]]`. The index is an I64 known to be in range. */
  Switch,
  /** `controls` has a value for each result: the source address for a block. */
  Return,
  /** After a call that does not return. */
  Unreachable,
  /**
   * Stores the frame pointer and a resumption address at offsets 8 and 16 of the defer frame `controls[0]`, and goes
   * to the first successor. A recovered panic later arrives at the second with only the frame pointer and g valid.
   * That block has no other predecessor, and the blocks that it reaches are reached from nowhere else. By code
   * generation they use no value defined outside them. A function has at most one such exit.
   */
  Guard,
}

export class Block {
  values: Value[] = [];
  /** Two blocks have at most one edge from one to the other. */
  preds: Block[] = [];
  succs: Block[] = [];
  exit: Exit = Exit.Unreachable;
  controls: Value[] = [];
  table: number[] | null = null;
  /** For `If`: how much likelier the first successor is than the second. See bias.ts. */
  bias = 0;

  constructor(
    readonly id: number,
    /** The position of the exit. */
    public pos: Position,
  ) {}

  end(exit: Exit, controls: Value[], succs: Block[]): void {
    this.exit = exit;
    this.controls = controls;
    this.succs = succs;
    // Most blocks have one predecessor, and a first push would make room for 17.
    for (const succ of succs) {
      if (succ.preds.length === 0) succ.preds = [this];
      else succ.preds.push(this);
    }
  }
}

export enum FuncFlag {
  None = 0,
  /** Made by the compiler: tracebacks and `recover` see through it. */
  Wrapper = 1,
  /** Has no stack check, and is not preempted. */
  NoSplit = 2,
  /** Part of the runtime: a signal does not preempt it. Its code must not be inlined outside the runtime. */
  Runtime = 4,
  /** Asked for, or it defers, recovers or looks at its own frame. */
  NoInline = 8,
  /** Other packages may define the same symbol; one is linked. */
  Shared = 16,
  /** A function literal or the body of a range over a function. */
  Literal = 32,
  /** Looks methods up by index or by a computed name, so exported methods stay linked. */
  ReflectsMethods = 64,
  /** The runtime asks for it to be inlined, whatever the usual budget. */
  Inline = 128,
  /** Its package is compiled with -N, or with -l. */
  Unoptimised = 256,
  WithoutInlining = 512,
  /** The link step looks for it by name, so it is not specialised either. */
  NoCopy = 1024,
  /** Its package is compiled for -fuzz. */
  Fuzzed = 2048,
  /** Under -race: the detector hears of its calls and atomic operations, and with `Watched` of all its use of memory. */
  Racing = 4096,
  Watched = 8192,
  /** A profile shows a hot call of it. */
  Hot = 16384,
  /** Written in the standard library. */
  Standard = 32768,
  /** It is compiled for -edgeprofile. */
  Counted = 65536,
  /** Its last result is an `error`. */
  ReturnsError = 131072,
}

export interface StackSlot {
  readonly size: number;
  readonly align: number;
}

export interface DebugVariable {
  readonly name: string;
  /** The symbol of its type's entry. */
  readonly type: string;
  /** The word of the frame that holds its address. */
  readonly handle: Value;
  readonly isParameter: boolean;
  /** The lines on which it is visible. */
  readonly firstLine: number;
  lastLine: number;
}

export interface FuncDebugging {
  readonly bodyStart: Position;
  /** By their first lines. */
  readonly variables: DebugVariable[];
  /** The symbols of the entries that must be linked with it. */
  readonly entries: Set<string>;
}

export class Func {
  /** The entry comes first, and has no predecessors. */
  blocks: Block[] = [];
  slots: StackSlot[] = [];
  /** By symbol, for the variables that its source names. Those of other packages need not have been compiled. */
  globalSizes = new Map<string, number>();
  /** In a specialised copy: the code of some parameters and captures, by `callbackSlot`. */
  boundCode: ReadonlyMap<number, string> | null = null;
  /** On arm64: what gc's inliner makes of its source, without the calls. */
  sourceWeight = 0;
  /** On arm64: the `Param`s that are a whole float, and no field of a struct. They stay behind when it is copied. */
  readonly floatParams = new Set<Value>();
  /** Under -N. It stays behind when the function is exported or copied. */
  debugging: FuncDebugging | null = null;
  /** Read it through `FlowFacts.of`, which knows when it is stale. */
  flow: FlowFacts | null = null;
  /** Ids are below these counts, so they can index flat tables. */
  valueCount = 0;
  blockCount = 0;

  constructor(
    readonly name: string,
    readonly signature: Signature,
    public flags: number,
    readonly pos: Position,
  ) {}

  newBlock(pos: Position): Block {
    const block = new Block(this.blockCount++, pos);
    this.blocks.push(block);
    return block;
  }

  /** Makes a value that belongs to `block`; the caller puts it in the block's list. */
  newValue(block: Block, op: Op, type: Ty, args: Value[], pos: Position, aux = 0, payload: Payload = null): Value {
    return new Value(this.valueCount++, op, type, args, aux, payload, pos, block);
  }

  append(block: Block, op: Op, type: Ty, args: Value[], pos: Position, aux = 0, payload: Payload = null): Value {
    const value = this.newValue(block, op, type, args, pos, aux, payload);
    block.values.push(value);
    return value;
  }
}
