// Machine code between selection and printing, still in SSA form. An instruction shows the allocator only its operands
// and the registers it destroys; its `print` writes one or more lines once the operands have locations. Flags never
// live from one instruction to the next, so moves may go anywhere between them.

import type { Block, Exit, Position } from "../middle/ssa/ir.ts";
import { isFloatOrVector, isVectorTy, sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import type { Printer } from "./emit/printer.ts";

export enum Bank {
  Int,
  Float,
}
export const banks: readonly Bank[] = [Bank.Int, Bank.Float];
export const bankOfTy = (type: Ty): Bank => (isFloatOrVector(type) ? Bank.Float : Bank.Int);

/** 0-31 are integer registers, 32-63 float registers, and the rest spill slots. */
export type Location = number;
export const firstFloat: Location = 32;
export const firstSlot: Location = 64;
export const nowhere: Location = -1;
/** Stands for a value's spill slot until slots are assigned. */
export const ownSlot: Location = -2;
/** The source of a value that is made afresh from its recipe. */
export const remade: Location = -3;

/** One bit for each register of a bank. */
export type RegisterSet = number;
export type RegisterSets = readonly [ints: RegisterSet, floats: RegisterSet];
export const noRegisters: RegisterSets = [0, 0];
export const bankOf = (register: Location): Bank => register >> 5;
export const bitOf = (register: Location): RegisterSet => 1 << (register & 31);
export const setOf = (...registers: Location[]): RegisterSet => registers.reduce((set, r) => set | bitOf(r), 0);
export const setOfRange = (first: number, last: number): RegisterSet => 2 ** (last + 1) - 2 ** first;
export const highestIn = (set: RegisterSet, bank: Bank): Location => bank * 32 + 31 - Math.clz32(set);

export function registersIn(set: RegisterSet, bank: Bank): Location[] {
  const registers: Location[] = [];
  for (let rest = set; rest !== 0; rest &= rest - 1) registers.push(highestIn(rest & -rest, bank));
  return registers;
}

/** The number of a value that is defined once and needs a location. */
export type Virtual = number;

export type FrameBase = "sp" | "fp";

/** How to make a value from nothing. Such a value has no defining instruction and is never spilled. */
export type Recipe =
  | { readonly kind: "constant"; readonly type: Ty; readonly bits: bigint }
  | { readonly kind: "symbol"; readonly symbol: string; readonly offset: number }
  | { readonly kind: "frame"; readonly base: FrameBase; readonly offset: number; readonly local?: number }
  /** The contents of a stack parameter, at `offset` from the frame pointer. */
  | { readonly kind: "parameter"; readonly type: Ty; readonly offset: number }
  | { readonly kind: "goroutine" };

export enum Role {
  /** Read before anything is written. */
  Use,
  /** May be read after results or destroyed registers are written, so it shares a register with none of them. */
  LateUse,
  Def,
  /** May be written before the uses are read. A temporary is one that nothing reads. */
  EarlyDef,
}

/** The `nextUse` of an operand whose value is not read again. */
export const never = -1;

export class Operand {
  location: Location = nowhere;
  /** A use that the instruction can read straight from a spill slot. */
  acceptsSlot = false;
  /** The time, on its block's clock, of the value's next use after this instruction. */
  nextUse = never;

  constructor(
    readonly value: Virtual,
    readonly role: Role,
    readonly fixed: Location,
  ) {}

  get isUse(): boolean {
    return this.role <= Role.LateUse;
  }

  orSlot(): Operand {
    this.acceptsSlot = true;
    return this;
  }
}

export class Move {
  /** Exchanges two integer registers. */
  swaps = false;

  constructor(
    readonly value: Virtual,
    public from: Location,
    public to: Location,
    /** The value that `to` is for: a phi, or `value` itself. */
    readonly becomes: Virtual = value,
  ) {}
}

export type Print = (out: Printer) => void;

/** A part of the frame that has an address. The first holds outgoing arguments, if any call has them. */
export interface Local {
  /** From the stack pointer. */
  readonly offset: number;
  readonly size: number;
}

const noLocals: readonly number[] = [];

export class Inst {
  destroys: RegisterSets = noRegisters;
  /** It destroys most registers. */
  isCall = false;
  /** It calls Go, so the collector may find the goroutine here. */
  maySuspend = false;
  passesOnStack = false;
  /** It runs, with its moves, after a wide vector was used and before the registers' upper parts are cleared. */
  isAmongWideVectors = false;
  /** Indexes into the function's `locals`: those that it reads or writes in place, and those that start anew before it. */
  localsUsed = noLocals;
  localsBorn = noLocals;
  /** It is shorter when its result takes the register of a plain use. */
  overwrites = false;
  /** On its block's clock, by which a call takes long. */
  time = 0;
  /** The allocator's moves: simultaneous at first, and in order once it is done. */
  before: Move[] | null = null;
  after: Move[] | null = null;

  constructor(
    readonly operands: readonly Operand[],
    readonly print: Print,
    readonly pos: Position,
  ) {}
}

export interface Phi {
  readonly value: Virtual;
  readonly args: readonly Virtual[];
}

export class MachineLoop {
  blockCount = 0;
  innermost = true;
  /** How often one iteration calls, leaving cold paths aside. */
  callsPerIteration = 0;
  /** The most values of each bank that are live at once, leaving cold paths aside. */
  readonly pressure = [0, 0];

  constructor(
    readonly header: MachineBlock,
    readonly parent: MachineLoop | null,
    readonly depth: number,
  ) {}
}

/** A block with phis or several predecessors is entered only by jumps. */
export class MachineBlock {
  readonly phis: Phi[] = [];
  /** Stores of phis to their spill slots. */
  readonly head: Move[] = [];
  /** The last one is the exit. */
  insts: Inst[] = [];
  preds: MachineBlock[] = [];
  succs: MachineBlock[] = [];
  /** For a block that ends in a jump: its index among the predecessors of the target. */
  edgeIndex = 0;
  loop: MachineLoop | null = null;
  /** An estimate of runs for each call of the function. */
  frequency = 0;
  /** For each successor. */
  probabilities: readonly number[] = [];
  /** The fewest unlikely branches that lead here. */
  coldness = 0;
  /** A value that is live at its start needs the frame: it is in a spill slot or a callee-saved register. */
  inheritsFrame = false;
  /** A wide vector is live at its start. */
  inheritsWideVector = false;
  /** The function's frame, if it has one, is there at the start. */
  startsFramed = true;
  /** Another block that does the same, and is printed in its place. */
  twin: MachineBlock | null = null;

  constructor(
    readonly index: number,
    readonly source: Block,
  ) {}

  get exit(): Exit {
    return this.source.exit;
  }
  get last(): Inst {
    return this.insts[this.insts.length - 1];
  }
  get loopDepth(): number {
    return this.loop?.depth ?? 0;
  }
  get isMerge(): boolean {
    return this.preds.length > 1 || this.phis.length > 0;
  }

  /** After allocation, puts an instruction without operands between another and the moves that come before that. */
  insertBefore(next: Inst, print: Print): Inst {
    const inst = new Inst([], print, next.pos);
    [inst.before, next.before] = [next.before, null];
    this.insts.splice(this.insts.lastIndexOf(next), 0, inst);
    return inst;
  }
}

export class MachineFunc {
  /** By virtual. Number 0 is not used. */
  readonly banks: Bank[] = [Bank.Int];
  readonly recipes: (Recipe | null)[] = [null];
  /** The size of each vector. It is spilled to its slot and those numbered before it, which lie above. */
  readonly vectors = new Map<Virtual, number>();
  /** Whether any of those `isWide`. */
  hasWideVectors = false;
  /** The bytes of outgoing arguments and stack slots, which start at the stack pointer. */
  localSize = 0;
  locals: readonly Local[] = [];
  spillCount = 0;
  /** The callee-saved registers that it writes. */
  saved: RegisterSet = 0;
  calls = false;
  usesFramePointer = false;

  constructor(
    /** Each block follows its dominators, and the blocks of a loop are adjacent. */
    readonly blocks: readonly MachineBlock[],
    /** No instruction may then hold a whole address. */
    readonly isRelocatable: boolean,
  ) {}

  get virtualCount(): number {
    return this.banks.length;
  }

  newVirtual(bank: Bank, recipe: Recipe | null = null): Virtual {
    this.recipes.push(recipe);
    return this.banks.push(bank) - 1;
  }

  newVirtualFor(type: Ty, recipe: Recipe | null = null): Virtual {
    const value = this.newVirtual(bankOfTy(type), recipe);
    if (isVectorTy(type)) this.vectors.set(value, sizeOfTy(type));
    this.hasWideVectors ||= type > Ty.Vec128;
    return value;
  }

  /** The runtime's allocator and its stack check keep only 16 bytes of a register. */
  isWide(value: Virtual): boolean {
    return this.hasWideVectors && (this.vectors.get(value) ?? 0) > sizeOfTy(Ty.Vec128);
  }
}
