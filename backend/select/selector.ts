// The state of instruction selection, and the vocabulary that the targets select with. Values are visited from users
// to definitions, so a value whose every user absorbed it is never asked for a register and gets no instruction.
// An instruction is built by naming its operands (`use`, `def`, ...) and then calling `emit`.

import { isNearSymbol } from "../../middle/metadata/data.ts";
import type { Block, Func, Position, Value } from "../../middle/ssa/ir.ts";
import { Op, Ty } from "../../middle/ssa/ops.ts";
import { asmSymbol } from "../emit/spelling.ts";
import { type Locals, linkSize } from "../frame/frame.ts";
import {
  Bank,
  type FrameBase,
  Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  nowhere,
  Operand,
  type Print,
  type Recipe,
  Role,
  type Virtual,
} from "../machine.ts";
import type { Target } from "../target.ts";
import { splitOffset, type Usage } from "./usage.ts";

/** An address with its constant part split off. */
export interface Place {
  readonly base: Value | FrameBase;
  readonly offset: number;
  /** Its index among the function's locals, if it is in one. */
  readonly local?: number;
}

export class Selector {
  readonly references = new Set<string>();
  readonly methodKeys = new Set<string>();
  /** By value id; 0 until something needs the value in a register. */
  private readonly virtuals: Int32Array;
  /** By value id: how often its virtual was asked for. */
  private readonly mentions: Int32Array;
  /** The parameters, context and call results that are needed, by their source and then by `aux`. */
  private readonly received = new Map<Value | Op, Value[]>();
  private readonly absorbedLoads = new Set<Value>();
  private readonly blocksById: MachineBlock[];
  private operands: Operand[] = [];
  private emitted: Inst[] = [];
  private readonly localsUsed: number[] = [];
  private block: Block;
  private index = 0;
  private pos: Position;

  constructor(
    readonly fn: Func,
    readonly code: MachineFunc,
    readonly target: Target,
    readonly usage: Usage,
    private readonly locals: Locals,
  ) {
    this.virtuals = new Int32Array(fn.valueCount);
    this.mentions = new Int32Array(fn.valueCount);
    this.blocksById = new Array(fn.blockCount);
    for (const block of code.blocks) this.blocksById[block.source.id] = block;
    this.block = fn.blocks[0];
    this.pos = fn.pos;
  }

  /** Says where the instructions that follow will run: in place of value number `index` of the block. */
  moveTo(block: Block, index: number, pos: Position): void {
    this.block = block;
    this.index = index;
    this.pos = pos;
  }

  get currentBlock(): Block {
    return this.block;
  }

  /** The value so many after the one under way, in its block. */
  neighbour(step: number): Value | undefined {
    return this.block.values[this.index + step];
  }

  /** Appends what was emitted since the last call to `list`, last instruction first. */
  drainInto(list: Inst[]): void {
    const last = this.emitted.at(-1);
    if (last !== undefined && this.localsUsed.length > 0) last.localsUsed = [...last.localsUsed, ...this.localsUsed];
    if (this.localsUsed.length > 0) this.localsUsed.length = 0;
    for (let inst = this.emitted.pop(); inst !== undefined; inst = this.emitted.pop()) list.push(inst);
  }

  emit(print: Print): Inst {
    const inst = new Inst(this.operands, print, this.pos);
    this.operands = [];
    this.emitted.push(inst);
    return inst;
  }

  use(value: Value, fixed: Location = nowhere): Operand {
    return this.read(value, Role.Use, fixed);
  }

  lateUse(value: Value): Operand {
    return this.read(value, Role.LateUse, nowhere);
  }

  read(value: Value, role: Role, fixed: Location = nowhere): Operand {
    if (value.op !== Op.GetG || fixed !== nowhere) return this.operand(this.virtualOf(value), role, fixed);
    const pinned = new Operand(0, role, nowhere);
    pinned.location = this.target.registers.goroutine;
    return pinned;
  }

  readConstant(type: Ty, bits: bigint, role: Role): Operand {
    return this.operand(this.code.newVirtualFor(type, { kind: "constant", type, bits }), role, nowhere);
  }

  def(value: Value, fixed: Location = nowhere): Operand {
    return this.operand(this.virtualOf(value), Role.Def, fixed);
  }

  earlyDef(value: Value): Operand {
    return this.operand(this.virtualOf(value), Role.EarlyDef, nowhere);
  }

  temporary(bank = Bank.Int): Operand {
    return this.operand(this.code.newVirtual(bank), Role.EarlyDef, nowhere);
  }

  /** The assembler's spelling of a symbol that the code refers to. */
  symbol(name: string): string {
    this.references.add(name);
    return asmSymbol(name);
  }

  place(address: Value, start: number): Place {
    const place = splitOffset(address, start);
    const { base, offset } = place;
    if (base.op === Op.Slot) {
      const local = this.locals.indexes[base.aux];
      this.localsUsed.push(local);
      return { base: "sp", offset: this.locals.all[local].offset + offset, local };
    }
    if (base.op !== Op.Param) return place;
    const passed = this.fn.signature.params[base.aux];
    return passed.block === null ? place : this.incoming(passed.offset + offset);
  }

  /** Writing to a local is no reason to keep alive what it holds. */
  destination(address: Value, start: number): Place {
    const uses = this.localsUsed.length;
    const place = this.place(address, start);
    this.localsUsed.length = uses;
    return place;
  }

  /** A place among the function's own stack arguments and results. */
  incoming(offset: number): Place {
    this.code.usesFramePointer = true;
    return { base: "fp", offset: linkSize + offset };
  }

  /** Whether computing the value again here runs it no more often than where it stands. */
  isNearby(value: Value): boolean {
    return value.block === this.block || this.blocksById[value.block.id].loop === this.blocksById[this.block.id].loop;
  }

  /** Whether the value is an `op` that only the instruction under way uses, and may become part of it. */
  canAbsorb(value: Value, op: Op): boolean {
    if (value.op !== op || this.usage.count(value) !== 1) return false;
    if (op !== Op.Load) return this.isNearby(value);
    return value.block === this.block && this.usage.maySink(value, this.index, this.pos);
  }

  /** Makes the instruction under way responsible for a load that `canAbsorb` allowed. */
  absorbLoad(load: Value): Place {
    this.absorbedLoads.add(load);
    return this.place(load.args[0], load.aux);
  }

  /** Whether a value without effects must be computed by an instruction of its own. */
  isNeeded(value: Value): boolean {
    if (this.virtuals[value.id] !== 0) return this.code.recipes[this.virtuals[value.id]] === null;
    return this.usage.nilPartner(value) !== undefined && !this.absorbedLoads.has(value);
  }

  /** By `aux`, with holes: the needed results of a call, or the needed values of `Op.Param` or `Op.Context`. */
  receivedFrom(source: Value | Op): readonly (Value | undefined)[] {
    return this.received.get(source) ?? [];
  }

  /** Once selection is done: whether more than one operand or phi reads a value that an instruction defines. */
  isReadTwice(value: Value): boolean {
    return this.mentions[value.id] > 2;
  }

  virtualOf(user: Value): Virtual {
    let value = user;
    while (this.isRenaming(value)) value = value.args[0];
    this.mentions[value.id]++;
    if (this.virtuals[value.id] !== 0) return this.virtuals[value.id];
    const recipe = this.recipeOf(value);
    if (recipe === null) value = this.firstReceived(value);
    this.virtuals[value.id] ||= this.code.newVirtualFor(value.type, recipe);
    return this.virtuals[value.id];
  }

  private operand(value: Virtual, role: Role, fixed: Location): Operand {
    const operand = new Operand(value, role, fixed);
    this.operands.push(operand);
    return operand;
  }

  /** Whether the value is its operand's register under another type. */
  private isRenaming({ op, args }: Value): boolean {
    if (op === Op.ZeroExtend) return this.target.selection.clearsUpperBits(args[0]);
    return op === Op.Truncate || op === Op.PtrToInt || op === Op.IntToPtr || op === Op.Copy;
  }

  /** Several values may name one parameter or result, but its register defines only one. */
  private firstReceived(value: Value): Value {
    if (value.op !== Op.Result && value.op !== Op.Param && value.op !== Op.Context) return value;
    const source = value.op === Op.Result ? value.args[0] : value.op;
    const values = this.received.get(source) ?? [];
    this.received.set(source, values);
    values[value.aux] ??= value;
    return values[value.aux];
  }

  private recipeOf(value: Value): Recipe | null {
    switch (value.op) {
      case Op.Const:
        return { kind: "constant", type: value.type, bits: value.bits };
      case Op.GetG:
        return { kind: "goroutine" };
      case Op.FramePointer:
        this.code.usesFramePointer = true;
        return { kind: "frame", base: "fp", offset: 0 };
      case Op.Param: {
        const { register, block, offset } = this.fn.signature.params[value.aux];
        if (register >= 0) return null;
        if (block !== null) return this.addressRecipe(value);
        return { kind: "parameter", type: value.type, offset: this.incoming(offset).offset };
      }
      case Op.Addr:
      case Op.Slot:
      case Op.AddPtr:
        return this.addressRecipe(value);
      default:
        return null;
    }
  }

  private addressRecipe(address: Value): Recipe | null {
    const { length } = this.localsUsed;
    const { base, offset, local } = this.place(address, 0);
    // It is used where the recipe is followed.
    this.localsUsed.length = length;
    if (typeof base === "string") return { kind: "frame", base, offset, local };
    return isSymbolic(base, offset)
      ? { kind: "symbol", symbol: this.symbol(base.symbol), offset: base.aux + offset }
      : null;
  }
}

/** Whether a relocation can give the address. A farther one is computed from the symbol's, in a register. */
export const isSymbolic = (base: Value, offset: number): boolean =>
  base.op === Op.Addr && isNearSymbol(base.aux + offset);

export const isWide = (type: Ty): boolean => type === Ty.I64 || type === Ty.Ptr;
export const isNarrow = (type: Ty): boolean => type === Ty.I8 || type === Ty.I16;
