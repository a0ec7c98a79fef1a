// What is kept of one package's compilation for inspection. It is plain data, which outlives the compiler's own
// structures and is cached. Everything else in inspect/ reads only this.

import type { Line } from "../../backend/emit/lines.ts";
import type { Position as Place } from "../../frontend/syntax/source.ts";
import { originalName } from "../../middle/analysis/calls.ts";
import type { Access, ClosurePlan } from "../../middle/closures/rewrite.ts";
import type { Step } from "../../middle/escape/record.ts";
import type { CaptureLeak } from "../../middle/escape/summary.ts";
import type { Refusal } from "../../middle/inline/cost.ts";
import { type AllocInfo, FuncFlag, type InlineSite, type Position } from "../../middle/ssa/ir.ts";
import type { Guard, Operand } from "../account/arguments.ts";

export type { Place };

/** The parts that cost something are recorded only on request. */
export interface RecordRequest {
  readonly code: boolean;
  readonly rewritten: boolean;
  /** The step after which to keep the SSA. */
  readonly ssa: string | null;
}

export const decisionsOnly: RecordRequest = { code: false, rewritten: false, ssa: null };

export interface CaptureFacts {
  readonly name: string;
  readonly type: string;
  /** The variable's size. */
  readonly width: number;
  readonly declared: Place;
  /** The function that declares it. */
  readonly owner: string;
  readonly firstUse: Place;
  readonly access: Access;
  /** Of what the funcval holds: the value, or a pointer to it. */
  readonly offset: number;
  readonly size: number;
  readonly addressTaken: Place | null;
  readonly reassigned: Place | null;
  /** That assignment is in a closure, not in the variable's own function. */
  readonly assignedByClosure: boolean;
}

export interface ClosureFacts {
  readonly symbol: string;
  readonly kind: "func literal" | "range body" | "method value" | "go statement" | "defer statement";
  readonly pos: Place;
  /** The function whose code makes it. */
  readonly parent: string;
  readonly form: ClosurePlan["form"];
  /** It is in the initial value of a global, so no code makes it. */
  readonly isData: boolean;
  /** Of the funcval; 0 when there is none. */
  readonly size: number;
  /** Empty for the last three kinds, which hold values and not variables. */
  readonly captures: readonly CaptureFacts[];
}

export interface ObjectFacts {
  readonly kind: AllocInfo["kind"];
  readonly name: string;
  readonly size: number;
  readonly pos: Position;
  /** Why it is on the heap; null if it is in the frame. */
  readonly escape: readonly Step[] | null;
  /** Every path from it ends in a panic. */
  readonly leadsToPanic: boolean;
  readonly guards: readonly Guard[];
  /** The runtime has a box ready if the number is small. */
  readonly isSmallWhenBoxed: boolean;
  /** The source that makes it, as gc would print that. */
  readonly expression: string | null;
}

export interface CallFacts {
  /** `deferred` is a `defer` statement, whose call a panic can make as well as a return. */
  readonly kind: "direct" | "closure" | "interface" | "c" | "deferred";
  /** Empty when unknown. */
  readonly callee: string;
  /** For an unknown callee: the interface's method or the parameter that is called, if it is one of those. */
  readonly through: string;
  readonly pos: Position;
  readonly leadsToPanic: boolean;
  /** Its first argument is in the frame, which for the runtime is room for a small result. */
  readonly hasRoom: boolean;
  /** The funcval of a `closure` call. */
  readonly target: Operand;
  readonly args: readonly Operand[];
  readonly guards: readonly Guard[];
}

/** A call through an interface, as it was written. */
export interface MethodCall {
  readonly method: string;
  readonly pos: Place;
}

export interface VectorLoop {
  /** Of its first operation on vectors, or of the call that this was inlined at. */
  readonly pos: Place;
  readonly bits: number;
  /** On vectors, in one round. */
  readonly operations: number;
}

export interface ParamFacts {
  readonly name: string;
  readonly pos: Place;
  readonly hasPointers: boolean;
}

export interface LeakFacts {
  /** An index into the machine's parameters. */
  readonly word: number;
  /** An index into `results`, or `toHeap`. */
  readonly result: number;
  /** The same, among the machine's results. */
  readonly resultWord: number;
  readonly derefs: number;
  readonly steps: readonly Step[];
}

export interface Code {
  readonly lines: readonly Line[];
  readonly frameSize: number;
  readonly startsFramed: boolean;
}

export interface FuncFacts {
  readonly name: string;
  readonly pos: Position;
  /** Of its source. */
  readonly lastLine: number;
  /** Those that run only on the way to returning an error. */
  readonly failingLines: readonly number[];
  readonly flags: number;
  /** The declaration that it is, or is written in. */
  readonly declaration: string;
  /** If that is an instance: its type arguments' underlying types, as symbols spell them. */
  readonly underlyingTypeArgs: readonly string[];
  readonly usesContext: boolean;
  readonly inlinable: boolean;
  /** Why it is not inlinable; undefined if inlining is off. */
  readonly refusal: Refusal | null | undefined;
  readonly inlined: readonly InlineSite[];
  /** For a specialised copy: the code of the function values that it was made for. */
  readonly specialisedFor: readonly string[];
  /** For each of the machine's parameters, the source's parameter that it is part of. Null for the compiler's own. */
  readonly words: readonly (ParamFacts | null)[];
  readonly results: readonly string[];
  /** Those that optimisation left in memory. */
  readonly objects: readonly ObjectFacts[];
  readonly leaks: readonly LeakFacts[];
  readonly captureLeaks: readonly (CaptureLeak & { readonly steps: readonly Step[] })[];
  readonly contextLeak: readonly Step[];
  /** Those left after optimisation, less the allocator's calls for `objects`. */
  readonly calls: readonly CallFacts[];
  readonly methodCalls: readonly MethodCall[];
  readonly vectorLoops: readonly VectorLoop[];
  readonly code: Code | null;
  readonly ssa: string | null;
}

export interface RewrittenLine {
  readonly text: string;
  /** The line of the source that it came from, or 0. */
  readonly line: number;
  /** The function that it belongs to, without type arguments. Empty outside functions. */
  readonly func: string;
}

export interface RewrittenFile {
  readonly file: string;
  readonly lines: readonly RewrittenLine[];
}

export interface PackageRecord {
  /** What its symbols start with. */
  readonly prefix: string;
  /** Each comes before those inside it. */
  readonly closures: readonly ClosureFacts[];
  readonly funcs: readonly FuncFacts[];
  readonly rewritten: readonly RewrittenFile[];
}

/** As opposed to a wrapper, a specialised copy, or an instance of another package's generic function. */
export const isWrittenIn = ({ prefix }: PackageRecord, { name, flags }: FuncFacts): boolean =>
  name.startsWith(`${prefix}.`) && (flags & FuncFlag.Wrapper) === 0 && originalName(name) === name;
