// Appends SSA to one function, in terms of whole Go values. It knows types but no syntax, so the functions that the
// compiler makes up use it too.

import { helpers } from "../../abi/helpers.ts";
import type { Pos } from "../../frontend/syntax/source.ts";
import type { Type } from "../../frontend/types/model.ts";
import { elemOf, isError, isFloat, isPlainSlice } from "../metadata/kinds.ts";
import { fitsGcRegisters } from "../metadata/passing.ts";
import { plainLayout, shapeOf } from "../metadata/shape.ts";
import { biases } from "../ssa/bias.ts";
import {
  type AllocInfo,
  type Block,
  type CallInfo,
  Exit,
  Func,
  FuncFlag,
  type Layout,
  type Payload,
  type Position,
  type Value,
} from "../ssa/ir.ts";
import { hidesPointers, isFloatTy, Op, Part, sizeOfTy, Ty } from "../ssa/ops.ts";
import { assignSignature, type Signature, scalarSignature } from "../ssa/signature.ts";
import { integerToPointer, isReflectHeader } from "./addresses.ts";
import { generatedPosition, type Symbols } from "./symbols.ts";

/** A Go value: its scalars, or for a block the address of bytes that stay as they are until the next assignment or call. */
export interface Operand {
  readonly type: Type;
  readonly parts: readonly Value[];
}

/** Memory that holds a Go value. Its address is not nil. */
export interface Place {
  readonly type: Type;
  readonly base: Value;
  readonly offset: number;
  /** It is the `Data` of a reflect header. */
  readonly holdsAddress?: true;
}

export interface FuncShape {
  readonly params: readonly Type[];
  readonly results: readonly Type[];
}

export const isBlock = (type: Type): boolean => shapeOf(type).scalars === null;
export const placeAt = (base: Value, type: Type, offset = 0): Place => ({ type, base, offset });
export const within = (place: Place, offset: number, type: Type): Place =>
  placeAt(place.base, type, place.offset + offset);
export const operandOf = (type: Type, ...parts: Value[]): Operand => ({ type, parts });

const scratch = new DataView(new ArrayBuffer(8));

export function floatBits(type: Ty, value: number): bigint {
  if (type === Ty.F32) {
    scratch.setFloat32(0, value);
    return BigInt(scratch.getUint32(0));
  }
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

/** Larger offsets are added to the address, so that every target can encode those that remain. */
const maxOffset = 2 ** 30;

/** As `buffer` in runtime-go/values/string.go. */
export const bufferSize = 32;
const bufferLayout = plainLayout(bufferSize, 8);

/** They fit every type. */
const smallIntegers = Array.from({ length: 128 }, (_, value) => BigInt(value));

export class Builder {
  readonly fn: Func;
  block: Block;
  pos: Position;
  /** The last line of the source that has been reached. */
  furthestLine = 0;
  /** The addresses of slices of integers whose headers the source treats as another type. See borders.ts. */
  readonly recastSlices = new Set<Value>();
  private sourcePos: Pos = 0;

  constructor(
    readonly symbols: Symbols,
    name: string,
    readonly shape: FuncShape,
    flags: number,
    pos: Position,
  ) {
    const isGenerated = pos === generatedPosition && (flags & FuncFlag.Runtime) === 0;
    const racing = isGenerated ? symbols.dependencies.flagsOf(symbols.path) & (FuncFlag.Racing | FuncFlag.Watched) : 0;
    const last = shape.results.at(-1);
    const failing = last !== undefined && isError(last) ? FuncFlag.ReturnsError : FuncFlag.None;
    this.fn = new Func(name, this.signature(shape), flags | racing | failing, pos);
    this.pos = pos;
    this.block = this.fn.newBlock(pos);
    symbols.funcs.push(this.fn);
  }

  at(pos: Pos): void {
    if (pos === this.sourcePos) return;
    this.sourcePos = pos;
    this.pos = this.symbols.position(pos);
    this.furthestLine = Math.max(this.furthestLine, this.pos.line);
  }

  emit(op: Op, type: Ty, args: Value[], aux = 0, payload: Payload = null): Value {
    return this.fn.append(this.block, op, type, args, this.pos, aux, payload);
  }

  // Scalars.

  int(value: number | bigint, type = Ty.I64): Value {
    const small = typeof value === "number" && value >= 0 && value < smallIntegers.length;
    return this.emit(
      Op.Const,
      type,
      [],
      0,
      small ? smallIntegers[value] : BigInt.asIntN(8 * sizeOfTy(type), BigInt(value)),
    );
  }

  float(value: number, type: Ty): Value {
    return this.emit(Op.Const, type, [], 0, floatBits(type, value));
  }

  bool(value: boolean): Value {
    return this.int(value ? 1 : 0, Ty.I8);
  }

  nil(): Value {
    return this.int(0, Ty.Ptr);
  }

  symbol(name: string): Value {
    return this.emit(Op.Addr, Ty.Ptr, [], 0, name);
  }

  global(name: string, size: number): Value {
    this.fn.globalSizes.set(name, size);
    return this.symbol(name);
  }

  /** An operation whose result has the type of its first operand. */
  op(op: Op, ...args: Value[]): Value {
    return this.emit(op, args[0].type, args);
  }

  test(op: Op, x: Value, y: Value): Value {
    return this.emit(op, Ty.I8, [x, y]);
  }

  not(condition: Value): Value {
    return this.op(Op.Xor, condition, this.bool(true));
  }

  select(condition: Value, yes: Value, no: Value): Value {
    return this.emit(Op.Select, yes.type, [condition, yes, no]);
  }

  resize(value: Value, type: Ty, signed: boolean): Value {
    if (value.type === type) return value;
    const widen = signed ? Op.SignExtend : Op.ZeroExtend;
    return this.emit(sizeOfTy(type) < sizeOfTy(value.type) ? Op.Truncate : widen, type, [value]);
  }

  /** Whether products may be fused with sums, for which middle/fusing needs to know more of the source. */
  get fuses(): boolean {
    return this.symbols.arch === "arm64";
  }

  /** The value, with any product in it rounded by now. */
  rounded(value: Value): Value {
    return this.fuses && isFloatTy(value.type) && value.op !== Op.Const ? this.op(Op.FRound, value) : value;
  }

  /** A part of a number, as an operation takes it out. gc's choice of a product depends on the order of these. */
  numberPart({ parts }: Operand, index: number): Value {
    const part = parts[index];
    return this.fuses && parts.length === 2
      ? this.emit(Op.FPart, part.type, [part, parts[1 - index]], Part.TakenReal + index)
      : part;
  }

  /** The result of an operation. */
  number(type: Type, parts: readonly Value[]): Operand {
    if (!this.fuses || parts.length !== 2) return { type, parts };
    return {
      type,
      parts: parts.map((part, i) => this.emit(Op.FPart, part.type, [part, parts[1 - i]], Part.PutReal + i)),
    };
  }

  scale(count: Value, size: number): Value {
    return size === 1 ? count : this.op(Op.Mul, count, this.int(size));
  }

  // Memory.

  read(type: Ty, base: Value, offset = 0): Value {
    if (offset > maxOffset) return this.read(type, this.op(Op.AddPtr, base, this.int(offset)));
    return this.emit(Op.Load, type, [base], offset);
  }

  write(base: Value, offset: number, value: Value): void {
    if (offset > maxOffset) this.write(this.op(Op.AddPtr, base, this.int(offset)), 0, value);
    else this.emit(Op.Store, Ty.Void, [base, value], offset);
  }

  addressOf({ base, offset }: Place): Value {
    return offset === 0 ? base : this.op(Op.AddPtr, base, this.int(offset));
  }

  element(base: Value, index: Value, type: Type): Place {
    const { size } = shapeOf(type);
    return placeAt(size === 0 ? base : this.op(Op.AddPtr, base, this.scale(index, size)), type);
  }

  nilCheck(pointer: Value): void {
    if (pointer.op !== Op.Alloc && pointer.op !== Op.Addr) this.emit(Op.NilCheck, Ty.Void, [pointer]);
  }

  deref(pointer: Value, type: Type): Place {
    this.nilCheck(pointer);
    return placeAt(pointer, type);
  }

  load(place: Place): Operand {
    const { type, base, offset } = place;
    if (place.holdsAddress) return operandOf(type, this.emit(Op.PtrToInt, Ty.I64, [this.read(Ty.Ptr, base, offset)]));
    // A copy of a whole header holds its pointer as an integer.
    if (isReflectHeader(type)) this.emit(Op.Leak, Ty.Void, [base], 1);
    const { scalars } = shapeOf(type);
    if (scalars === null) return operandOf(type, this.addressOf(place));
    const parts = scalars.map((scalar) => this.read(scalar.type, base, offset + scalar.offset));
    if (this.recastSlices.size > 0 && this.recastSlices.has(base) && isPlainSlice(type))
      parts[0] = this.emit(
        Op.View,
        Ty.Ptr,
        [parts[0], this.scale(parts[2], shapeOf(elemOf(type)).size)],
        hidesPointers,
      );
    // gc copies a large struct as bytes.
    return { type, parts: this.fuses && !fitsGcRegisters(type) ? parts.map((part) => this.rounded(part)) : parts };
  }

  store(place: Place, { parts }: Operand): void {
    const shape = shapeOf(place.type);
    const { scalars } = shape;
    if (place.holdsAddress) this.write(place.base, place.offset, integerToPointer(this, parts[0]));
    else if (scalars === null) this.emit(Op.Move, Ty.Void, [this.addressOf(place), parts[0]], 0, shape.layout);
    else for (let i = 0; i < scalars.length; i++) this.write(place.base, place.offset + scalars[i].offset, parts[i]);
  }

  clear(place: Place): void {
    if (isBlock(place.type)) this.emit(Op.Zero, Ty.Void, [this.addressOf(place)], 0, shapeOf(place.type).layout);
    else this.store(place, this.zero(place.type));
  }

  allocate(layout: Layout, kind: AllocInfo["kind"], name: string, zeroed = true, pinned = false): Value {
    return this.emit(Op.Alloc, Ty.Ptr, [], 0, { layout, kind, name, zeroed, pinned });
  }

  temporary(type: Type, zeroed: boolean): Place {
    return placeAt(this.allocate(shapeOf(type).layout, "temporary", "", zeroed), type);
  }

  zero(type: Type): Operand {
    const { scalars } = shapeOf(type);
    if (scalars === null) return this.load(this.temporary(type, true));
    return { type, parts: scalars.map((scalar) => this.emit(Op.Const, scalar.type, [], 0, 0n)) };
  }

  /** Where the value can be read, putting it in memory if it is not. */
  spill(operand: Operand): Place {
    return isBlock(operand.type) ? placeAt(operand.parts[0], operand.type) : this.copy(operand);
  }

  /** The value as it is now, whatever is assigned later. */
  snapshot(operand: Operand): Operand {
    if (!isBlock(operand.type)) return operand;
    const [address] = operand.parts;
    return address.op === Op.Alloc && address.alloc.kind === "temporary" ? operand : this.load(this.copy(operand));
  }

  private copy(operand: Operand): Place {
    const place = this.temporary(operand.type, false);
    this.store(place, operand);
    return place;
  }

  /** Tells escape analysis that the runtime keeps the value. */
  leak({ type, parts }: Operand): void {
    if (isBlock(type)) this.leakElements(parts[0], type);
    else for (const part of parts) if (part.type === Ty.Ptr) this.emit(Op.Leak, Ty.Void, [part], 0);
  }

  /** Tells escape analysis that the runtime copies values of the type from the address. */
  leakElements(address: Value, type: Type): void {
    if (shapeOf(type).hasPointers) this.emit(Op.Leak, Ty.Void, [address], 1);
  }

  // Control flow. Ending a block leaves the builder in it, until `enter` moves on.

  newBlock(): Block {
    return this.fn.newBlock(this.pos);
  }

  enter(block: Block): void {
    this.block = block;
  }

  end(exit: Exit, controls: Value[], succs: Block[]): void {
    this.block.pos = this.pos;
    this.block.end(exit, controls, succs);
  }

  jump(target: Block): void {
    this.end(Exit.Jump, [], [target]);
  }

  /** Falls through into the block. */
  continueAt(block: Block): void {
    this.jump(block);
    this.enter(block);
  }

  /** `likely` is 1 if the condition nearly always holds, and -1 if it seldom does. */
  branch(condition: Value, yes: Block, no: Block, likely = 0): void {
    if (yes === no) this.jump(yes);
    else this.end(Exit.If, [condition], [yes, no]);
    this.block.bias = yes === no ? 0 : likely * biases.sure;
  }

  /** Goes on only if the condition holds, and otherwise to the given block. */
  require(condition: Value, otherwise: Block, likely = 0): void {
    const next = this.newBlock();
    this.branch(condition, next, otherwise, likely);
    this.enter(next);
  }

  /** What follows is dead code, as after a panic or a jump. */
  abandon(): void {
    this.enter(this.newBlock());
  }

  /** The values of one arm or the other. */
  choose(condition: Value, yes: () => readonly Value[], no: () => readonly Value[], likely = 0): Value[] {
    const arms = [this.newBlock(), this.newBlock()];
    this.branch(condition, arms[0], arms[1], likely);
    const join = this.newBlock();
    const [first, second] = [yes, no].map((arm, index) => {
      this.enter(arms[index]);
      const values = arm();
      this.jump(join);
      return values;
    });
    this.enter(join);
    return first.map((value, index) => this.emit(Op.Phi, value.type, [value, second[index]]));
  }

  /** Unless the condition holds, runs code that does not return. */
  panicUnless(condition: Value, panic: () => void): void {
    const failed = this.newBlock();
    this.require(condition, failed, 1);
    const next = this.block;
    this.enter(failed);
    panic();
    this.enter(next);
  }

  /** Turns branching code into a boolean. */
  materialise(decide: (yes: Block, no: Block) => void): Value {
    const arms = [this.newBlock(), this.newBlock()];
    decide(arms[0], arms[1]);
    const join = this.newBlock();
    const values = arms.map((arm, index) => {
      this.enter(arm);
      const value = this.bool(index === 0);
      this.jump(join);
      return value;
    });
    this.enter(join);
    return this.emit(Op.Phi, Ty.I8, values);
  }

  /** Runs the body for each index below the count. */
  repeat(count: number, body: (index: Value) => void): void {
    const first = this.int(0);
    const header = this.newBlock();
    const done = this.newBlock();
    this.continueAt(header);
    const index = this.emit(Op.Phi, Ty.I64, [first]);
    this.require(this.test(Op.LtS, index, this.int(count)), done);
    body(index);
    index.args.push(this.op(Op.Add, index, this.int(1)));
    this.jump(header);
    this.enter(done);
  }

  // Calls.

  signature({ params, results }: FuncShape): Signature {
    return assignSignature(this.symbols.arch, params.map(shapeOf), results.map(shapeOf));
  }

  parameters(): Operand[] {
    let next = 0;
    return this.shape.params.map((type) => {
      const scalars = shapeOf(type).scalars ?? [{ type: Ty.Ptr }];
      const parts = scalars.map((scalar) => this.emit(Op.Param, scalar.type, [], next++));
      if (this.fuses && isFloat(type)) this.fn.floatParams.add(parts[0]);
      return { type, parts };
    });
  }

  return(results: readonly Operand[]): void {
    this.end(
      Exit.Return,
      results.flatMap((result) => result.parts),
      [],
    );
  }

  /** `target` is a symbol, or the leading operand of an indirect call. */
  call(
    op: Op,
    target: string | Value,
    args: readonly Operand[],
    results: readonly Type[],
    leaks: CallInfo["leaks"] = "summary",
  ): Operand[] {
    const signature = this.signature({ params: args.map((arg) => arg.type), results });
    const operands = typeof target === "string" ? [] : [target];
    for (const arg of args) for (const part of arg.parts) operands.push(part);
    const blocks = results.map((type) => (isBlock(type) ? this.temporary(type, false).base : null));
    for (const block of blocks) if (block !== null) operands.push(block);
    const callee = typeof target === "string" ? target : "";
    const call = this.emit(op, Ty.Void, operands, 0, { signature, callee, context: false, leaks });
    let next = 0;
    return results.map((type, index) => {
      const block = blocks[index];
      if (block === null) {
        const scalars = shapeOf(type).scalars ?? [];
        return { type, parts: scalars.map((scalar) => this.emit(Op.Result, scalar.type, [call], next++)) };
      }
      next++;
      return operandOf(type, block);
    });
  }

  /** Calls a function of docs/runtime-interface.md, all of whose arguments and results fit in registers. */
  runtime(
    name: string,
    args: readonly Value[],
    results: readonly Ty[] = [],
    leaks = helpers.get(`runtime.${name}`)?.leaks ?? "none",
  ): Value[] {
    return this.callScalars(Op.Call, `runtime.${name}`, args, results, leaks);
  }

  /** Calls a funcval whose code is known. */
  callLiteral(callee: string, funcval: Value, args: readonly Operand[], results: readonly Type[]): Operand[] {
    this.nilCheck(funcval);
    const returned = this.call(Op.CallClosure, funcval, args, results);
    const call = this.block.values.findLast(({ op }) => op === Op.CallClosure);
    call?.become(Op.Call, call.args, 0, { ...call.call, callee, context: true });
    return returned;
  }

  /** Room in the frame that the runtime may use for a small result. It is nil if the result escapes. */
  buffer(): Value {
    return this.allocate(bufferLayout, "buffer", "", false);
  }

  callScalars(
    op: Op,
    callee: string,
    args: readonly Value[],
    results: readonly Ty[],
    leaks: CallInfo["leaks"] = "none",
  ): Value[] {
    const signature = scalarSignature(
      this.symbols.arch,
      args.map((arg) => arg.type),
      results,
    );
    const call = this.emit(op, Ty.Void, [...args], 0, { signature, callee, context: false, leaks });
    return results.map((type, index) => this.emit(Op.Result, type, [call], index));
  }
}

/** Defines a function that has no source, unless it exists. `body` gives the results. Returns the name. */
export function generateFunc(
  symbols: Symbols,
  name: string,
  shape: () => FuncShape,
  body: (b: Builder, params: Operand[]) => readonly Operand[],
): string {
  return symbols.request(name, () => {
    const b = new Builder(symbols, name, shape(), FuncFlag.Wrapper | FuncFlag.Shared, generatedPosition);
    b.return(body(b, b.parameters()));
  });
}
