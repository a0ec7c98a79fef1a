// Builds the graph of where a function's pointers flow, without regard to order. The nodes are the pointer values, the
// heap, the results, and one that stands for all that is written to. An `Alloc` stands for the object's address, so storing into the object is a flow of -1
// dereferences. A store through any other pointer goes to the heap, which is why a load needs to consider only the
// direct stores. The fields of an object are not told apart, except for a closure's captures, which never change.

import { firstArgument, helperOf, isClosureObject, sameSignature } from "../analysis/calls.ts";
import { type AllocInfo, type Block, Exit, type Func, type Position, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import type { Passed } from "../ssa/signature.ts";
import type { Reason, Step } from "./record.ts";
import { type EscapeSummary, type SummaryLookup, toHeap, unreached } from "./summary.ts";

export class Flow implements Step {
  callee = "";
  operand = -1;
  holder: AllocInfo | null = null;
  /** Another flow into the same node. */
  next: Flow | null = null;

  constructor(
    readonly source: number,
    readonly derefs: number,
    readonly reason: Reason,
    readonly pos: Position,
  ) {}

  through(callee: string, operand: number): Flow {
    this.callee = callee;
    this.operand = operand;
    return this;
  }
}

/** The node holds the pointers in these bytes of an object. */
export interface Extent {
  readonly node: number;
  readonly start: number;
  readonly end: number;
}

interface Closure {
  readonly object: Value;
  readonly writes: Extent[];
  readonly reads: (Extent & { readonly pos: Position })[];
}

const wordSize = 8;
const unknownOffset = Number.NaN;

/** True when an offset is unknown, since every comparison with NaN fails. */
const mayOverlap = (a: Extent, start: number, end: number): boolean => !(a.end <= start || end <= a.start);

const carriesPointers = ({ type, block }: Passed): boolean =>
  block === null ? type === Ty.Ptr : block.pointers.length > 0;

/** What is passed of a block is its contents, not its address. */
const ownDerefs = ({ block }: Passed): number => (block === null ? 0 : 1);

export class FlowGraph {
  /** Values are the nodes below it, by id. */
  readonly heap: number;
  /** Holds every pointer that memory is written through, unless it is plainly that of a local object or a global. */
  readonly written: number;
  /** By node: the list of the flows into it. */
  readonly incoming: (Flow | null)[];
  readonly allocs: Value[] = [];
  readonly params: Value[] = [];
  readonly contexts: Value[] = [];
  /** What the function reads from its own funcval. */
  readonly captures: Extent[] = [];

  /** By value id: the pointer that an `AddPtr` or `Copy` derives from, and the distance from it. */
  private readonly bases: (Value | undefined)[];
  private readonly offsets: number[];
  private readonly closures = new Map<Value, Closure>();

  /** `order` has the reachable blocks, each after its dominators. */
  constructor(
    private readonly fn: Func,
    order: readonly Block[],
    private readonly summaryOf: SummaryLookup,
  ) {
    this.heap = fn.valueCount;
    this.written = this.heap + 1;
    this.incoming = new Array<Flow | null>(this.written + 1 + fn.signature.results.length).fill(null);
    this.bases = new Array(fn.valueCount);
    this.offsets = new Array(fn.valueCount);
    for (const block of order) for (const value of block.values) if (value.type === Ty.Ptr) this.findBase(value);
    for (const block of order) {
      for (const value of block.values) this.visit(value);
      if (block.exit === Exit.Return) this.visitReturn(block);
    }
    for (const closure of this.closures.values()) this.connectCaptures(closure);
  }

  resultNode(index: number): number {
    return this.written + 1 + index;
  }

  private findBase(value: Value): void {
    const { op, args } = value;
    if (op === Op.Copy || op === Op.View || op === Op.AddPtr) {
      const distance = op !== Op.AddPtr ? 0 : args[1].op === Op.Const ? Number(args[1].bits) : unknownOffset;
      this.bases[value.id] = this.base(args[0]);
      this.offsets[value.id] = this.offset(args[0]) + distance;
    } else if (op === Op.Select && this.base(args[1]) === this.base(args[2])) {
      this.bases[value.id] = this.base(args[1]);
      this.offsets[value.id] = unknownOffset;
    }
  }

  private base(pointer: Value): Value {
    return this.bases[pointer.id] ?? pointer;
  }

  private offset(pointer: Value): number {
    return this.offsets[pointer.id] ?? 0;
  }

  private link(target: number, flow: Flow): Flow {
    flow.next = this.incoming[target];
    this.incoming[target] = flow;
    return flow;
  }

  private flow(target: number, pointer: Value, derefs: number, reason: Reason, pos: Position): Flow {
    return this.link(target, new Flow(this.base(pointer).id, derefs, reason, pos));
  }

  private visit(value: Value): void {
    const { args, pos } = value;
    const isPointer = value.type === Ty.Ptr;
    switch (value.op) {
      case Op.Alloc:
        this.allocs.push(value);
        if (!isClosureObject(value)) break;
        this.closures.set(value, { object: value, writes: [], reads: [] });
        // Summaries do not say which captures their code writes through.
        this.mayWrite(value, 0, pos);
        break;
      case Op.Param:
        if (isPointer) this.params.push(value);
        break;
      case Op.Context:
        this.contexts.push(value);
        break;
      case Op.Phi:
      case Op.Select:
        if (isPointer) for (const arg of args) if (arg.type === Ty.Ptr) this.flow(value.id, arg, 0, "merged", pos);
        break;
      case Op.Load:
      case Op.AtomicLoad:
        if (isPointer) this.read(value, args[0], wordSize);
        break;
      case Op.Store:
      case Op.AtomicStore:
      case Op.AtomicAdd:
      case Op.AtomicSwap:
      case Op.AtomicAnd:
      case Op.AtomicOr:
      case Op.AtomicCas:
        if (isPointer) this.read(value, args[0], wordSize);
        this.visitStore(value, args[args.length - 1]);
        this.overwrite(args[0], pos);
        break;
      case Op.Zero:
      case Op.MaskedStore:
        this.overwrite(args[0], pos);
        break;
      case Op.PtrToInt:
        this.mayWrite(args[0], 0, pos);
        break;
      case Op.Move:
        this.overwrite(args[0], pos);
        this.visitMove(value);
        break;
      case Op.Leak:
        this.flow(this.heap, args[0], value.aux, "kept by the runtime", pos);
        break;
      case Op.Call:
      case Op.CallClosure:
      case Op.CallCode:
      case Op.CallC:
        this.visitCall(value);
        break;
      case Op.Result:
        if (isPointer) this.returnArguments(args[0], value.aux, value.id);
        break;
    }
  }

  /** For code that may write to whatever the pointer leads to, from that many dereferences on. */
  private mayWrite(pointer: Value, derefs: number, pos: Position): void {
    this.flow(this.written, pointer, derefs, "stored through a pointer", pos);
  }

  private overwrite(address: Value, pos: Position): void {
    const { op, id } = this.base(address);
    if (op !== Op.Alloc && op !== Op.Addr && this.incoming[this.written]?.source !== id) this.mayWrite(address, 0, pos);
  }

  /** The node of `access` gets the pointers that it reads at `address`. */
  private read(access: Value, address: Value, size: number): void {
    const object = this.base(address);
    const start = this.offset(address) + access.aux;
    const { id: node, pos } = access;
    const closure = object.op === Op.Alloc ? this.closures.get(object) : undefined;
    if (closure !== undefined) closure.reads.push({ node, start, end: start + size, pos });
    else if (object.op === Op.Context && !Number.isNaN(start)) this.captures.push({ node, start, end: start + size });
    else this.flow(node, address, 1, "loaded", pos);
  }

  private write(address: Value, offset: number, size: number, node: number, pos: Position): void {
    const object = this.base(address);
    if (object.op !== Op.Alloc) {
      const reason = object.op === Op.Addr ? "stored in a global" : "stored through a pointer";
      this.link(this.heap, new Flow(node, 0, reason, pos));
      return;
    }
    this.link(object.id, new Flow(node, -1, "stored", pos)).holder = object.alloc;
    const start = this.offset(address) + offset;
    this.closures.get(object)?.writes.push({ node, start, end: start + size });
  }

  /** As in `b.buf = b.buf[n:]`, an object gains nothing by being given what it already holds. */
  private staysWithin(destination: Value, source: Value): boolean {
    const object = this.base(destination);
    return object === this.base(source) && object.op !== Op.Alloc;
  }

  private visitStore(store: Value, stored: Value): void {
    if (stored.type !== Ty.Ptr) return;
    const address = store.args[0];
    const origin = this.base(stored);
    if (origin.op === Op.Const || origin.op === Op.Addr) return;
    if (origin.op === Op.Load && this.staysWithin(address, origin.args[0])) return;
    this.write(address, store.aux, wordSize, origin.id, store.pos);
  }

  /** The node of the `Move` stands for the bytes in transit. */
  private visitMove(move: Value): void {
    const [destination, source] = move.args;
    const { size, pointers } = move.layout;
    if (pointers.length === 0 || this.staysWithin(destination, source)) return;
    this.read(move, source, size);
    this.write(destination, 0, size, move.id, move.pos);
  }

  private visitReturn(block: Block): void {
    for (const [index, result] of this.fn.signature.results.entries()) {
      if (!carriesPointers(result)) continue;
      this.flow(this.resultNode(index), block.controls[index], ownDerefs(result), "returned", block.pos);
    }
  }

  private calleeSummary(call: Value): EscapeSummary | null {
    const summary = call.op === Op.Call && call.call.leaks === "summary" ? this.summaryOf(call.call.callee) : null;
    return summary !== null && sameSignature(summary.signature, call.call.signature) ? summary : null;
  }

  private visitCall(call: Value): void {
    const { signature, callee, leaks, context } = call.call;
    const { args, pos } = call;
    const first = firstArgument(call);
    if (call.op === Op.CallClosure || context) this.visitFuncval(call);

    if ((leaks === "summary" || leaks === "all") && call.op !== Op.CallC) {
      const summary = this.calleeSummary(call);
      if (summary !== null) {
        for (const { param, derefs } of summary.writes) this.mayWrite(args[first + param], derefs, pos);
        for (const { param, result, derefs } of summary.params) {
          if (result !== toHeap) continue;
          this.flow(this.heap, args[first + param], derefs, "leaked by callee", pos).through(callee, param);
        }
      } else {
        for (const [index, param] of signature.params.entries()) {
          if (!carriesPointers(param)) continue;
          this.flow(this.heap, args[first + index], ownDerefs(param), "passed to unknown code", pos).through(
            callee,
            index,
          );
        }
      }
    }

    if (leaks === "writes" || call.op === Op.CallC) {
      const listed = call.op === Op.CallC ? helperOf(call)?.writes.map(({ pointer }) => args[pointer]) : undefined;
      const written = listed ?? args.slice(first, first + signature.params.length);
      for (const arg of written) if (arg.type === Ty.Ptr) this.mayWrite(arg, 0, pos);
    }

    // The node of the call stands for the contents of its block results.
    let destination = first + signature.params.length;
    for (let index = 0; destination < args.length; index++) {
      const { block } = signature.results[index];
      if (block === null) continue;
      const address = args[destination++];
      this.overwrite(address, pos);
      if (block.pointers.length === 0) continue;
      this.returnArguments(call, index, call.id);
      this.write(address, 0, block.size, call.id, pos);
    }
  }

  /** A closure is accounted for where it is made. Any other object that is called has unknown code. */
  private visitFuncval(call: Value): void {
    const object = this.base(call.args[0]);
    if (object.op !== Op.Alloc || isClosureObject(object)) return;
    this.flow(this.heap, object, 0, "passed to unknown code", call.pos).through(call.call.callee, -1);
  }

  private returnArguments(call: Value, result: number, target: number): void {
    const { signature, callee, leaks } = call.call;
    const first = firstArgument(call);
    const giveBack = (param: number, derefs: number): Flow =>
      this.flow(target, call.args[first + param], derefs, "returned by callee", call.pos).through(callee, param);
    if (leaks === "result" || call.op === Op.CallC) {
      for (const [index, param] of signature.params.entries()) {
        if (carriesPointers(param)) giveBack(index, ownDerefs(param));
      }
    } else if (leaks === "first") {
      giveBack(0, 0);
    } else if (leaks === "summary") {
      for (const leak of this.calleeSummary(call)?.params ?? []) {
        if (leak.result === result) giveBack(leak.param, leak.derefs);
      }
    }
  }

  /** Joins what was put into a closure with what is read from it here, and with what its code leaks. */
  private connectCaptures({ object, writes, reads }: Closure): void {
    for (const { node, start, end, pos } of reads) {
      for (const write of writes) {
        if (mayOverlap(write, start, end)) this.link(node, new Flow(write.node, 0, "loaded", pos));
      }
    }
    const { pos, alloc } = object;
    const summary = this.summaryOf(alloc.name);
    if (summary === null) {
      this.flow(this.heap, object, 0, "passed to unknown code", pos).through(alloc.name, -1);
      return;
    }
    if (summary.context !== unreached) {
      this.flow(this.heap, object, summary.context, "leaked by closure", pos).through(alloc.name, -1);
    }
    for (const { start, end, derefs } of summary.captures) {
      for (const write of writes) {
        if (!mayOverlap(write, start, end)) continue;
        this.link(this.heap, new Flow(write.node, derefs, "leaked by closure", pos).through(alloc.name, start));
      }
    }
  }
}
