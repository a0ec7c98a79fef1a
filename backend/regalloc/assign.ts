// Gives registers to the operands of one instruction after another. When none is free it evicts the value whose next
// use is farthest off (Belady). All moves that an instruction needs happen at once, just before it.

import {
  type Bank,
  bankOf,
  banks,
  bitOf,
  highestIn,
  type Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  Move,
  never,
  nowhere,
  type Operand,
  ownSlot,
  type RegisterSet,
  Role,
  remade,
  type Virtual,
} from "../machine.ts";
import type { RegisterFile } from "../target.ts";
import { callDistance, type LiveSet } from "./liveness.ts";
import type { Preferences } from "./preferences.ts";
import type { Spills } from "./spills.ts";
import type { RegisterState, Resident } from "./state.ts";

/** A block that runs less often than this spills rather than make every call of the function save a register. */
const rareFrequency = 0.25;

export class Assigner {
  /** For the values in registers: the time of the next use. */
  private readonly nextUse: Int32Array;
  private block: MachineBlock;
  private time = 0;
  private moves: Move[] = [];
  /** Those of the block that are still to come, the last first. */
  private calls: Inst[] = [];
  // By bank, for the current instruction: the registers that hold its operands, those among them that no result may
  // share, those that get a copy for a fixed use, and those that it writes whatever the allocator chooses.
  private readonly locked = [0, 0];
  private readonly exclusive = [0, 0];
  private readonly overwritten = [0, 0];
  private readonly destroyed = [0, 0];

  constructor(
    private readonly code: MachineFunc,
    private readonly file: RegisterFile,
    private readonly preferences: Preferences,
    private readonly state: RegisterState,
    private readonly spills: Spills,
  ) {
    this.nextUse = new Int32Array(code.virtualCount);
    this.block = code.blocks[0];
  }

  /** Starts a block with those of the given residents that are live. */
  enter(block: MachineBlock, { values, distances }: LiveSet, residents: readonly Resident[]): void {
    this.block = block;
    this.calls = block.insts.filter(({ isCall }) => isCall).reverse();
    for (const { value } of residents) this.nextUse[value] = never;
    for (let i = 0; i < values.length; i++) this.nextUse[values[i]] = distances[i];
    for (const resident of residents) if (this.nextUse[resident.value] !== never) this.state.add(resident);
  }

  assign(inst: Inst): void {
    const { operands } = inst;
    const { state, nextUse } = this;
    this.time = inst.time;
    if (inst.isCall) this.calls.pop();
    this.placeFixed(inst);
    for (const operand of operands) if (operand.isUse && operand.location === nowhere) this.keepInPlace(operand);
    for (const operand of operands) if (operand.isUse && operand.location === nowhere) this.fetch(operand);
    for (const operand of operands) if (operand.isUse) nextUse[operand.value] = operand.nextUse;
    let reusable = 0;
    for (const { value, role, isUse, location } of operands) {
      if (!isUse || nextUse[value] !== never) continue;
      if (inst.overwrites && role === Role.Use && location >= 0) reusable |= bitOf(location);
      state.release(value);
    }
    for (const bank of banks) this.vacate(bank, inst.isCall);
    if (inst.maySuspend && this.code.hasWideVectors)
      for (const resident of state.snapshot()) if (this.code.isWide(resident.value)) this.evict(resident);
    for (const operand of operands) if (operand.role === Role.EarlyDef) this.define(operand, inst, this.locked, 0);
    for (const operand of operands) if (operand.role === Role.Def) this.define(operand, inst, this.exclusive, reusable);
    for (const operand of operands) if (!operand.isUse && operand.nextUse === never) state.release(operand.value);
    if (this.moves.length > 0) {
      inst.before = this.moves;
      this.moves = [];
    }
  }

  private placeFixed({ operands, destroys }: Inst): void {
    for (const bank of banks) {
      this.locked[bank] = this.exclusive[bank] = this.overwritten[bank] = 0;
      this.destroyed[bank] = destroys[bank];
    }
    for (const operand of operands) {
      const { value, fixed } = operand;
      if (fixed === nowhere) continue;
      if (!operand.isUse) {
        this.destroyed[bankOf(fixed)] |= bitOf(fixed);
        continue;
      }
      this.lock(operand, fixed);
      if (this.state.registerOf(value) === fixed) continue;
      this.overwritten[bankOf(fixed)] |= bitOf(fixed);
      this.moves.push(new Move(value, this.sourceOf(value), fixed));
    }
  }

  private lock(operand: Operand, register: Location): void {
    operand.location = register;
    this.locked[bankOf(register)] |= bitOf(register);
    if (operand.role !== Role.Use) this.exclusive[bankOf(register)] |= bitOf(register);
  }

  private unfitFor(operand: Operand, bank: Bank): RegisterSet {
    return this.overwritten[bank] | (operand.role === Role.LateUse ? this.destroyed[bank] : 0);
  }

  private keepInPlace(operand: Operand): void {
    const register = this.state.registerOf(operand.value);
    if (register === nowhere || (this.unfitFor(operand, bankOf(register)) & bitOf(register)) !== 0) return;
    this.lock(operand, register);
  }

  private fetch(operand: Operand): void {
    // An earlier operand may have fetched the same value.
    this.keepInPlace(operand);
    if (operand.location !== nowhere) return;
    const { state } = this;
    const { value } = operand;
    const bank = this.code.banks[value];
    const allowed = this.file.allocatable[bank] & ~this.locked[bank] & ~this.unfitFor(operand, bank);
    const source = this.sourceOf(value);
    if (source === ownSlot && operand.acceptsSlot) {
      const isReadSoon = operand.nextUse !== never && operand.nextUse - this.time < callDistance;
      if (!isReadSoon || (allowed & state.free(bank)) === 0) {
        operand.location = ownSlot;
        return;
      }
    }
    const old = state.registerOf(value);
    const stored = old === nowhere || state.residentIn(old).stored;
    state.release(value);
    const register = this.take(value, allowed, 0);
    this.moves.push(new Move(value, source, register));
    state.add({ value, register, stored });
    this.lock(operand, register);
  }

  /** Rescues the live values from the registers that the instruction or its moves write. */
  private vacate(bank: Bank, isCall: boolean): void {
    const { state } = this;
    const doomed = this.overwritten[bank] | this.destroyed[bank];
    for (let rest = doomed & state.occupied[bank]; rest !== 0; rest &= rest - 1)
      this.rescue(state.residentIn(highestIn(rest & -rest, bank)), doomed, isCall);
  }

  private rescue(resident: Resident, doomed: RegisterSet, isCall: boolean): void {
    const { state } = this;
    const { value, stored } = resident;
    const bank = this.code.banks[value];
    let havens = this.code.recipes[value] === null ? state.free(bank) & ~doomed & ~this.locked[bank] : 0;
    if (isCall && havens !== 0 && !this.preferences.deservesSaved(value)) {
      havens = this.nextUse[value] - this.time < 2 * callDistance ? havens & ~state.untouched(bank) : 0;
    }
    if (havens === 0) return this.evict(resident);
    const register = state.choose(value, havens, 0);
    this.moves.push(new Move(value, this.sourceOf(value), register));
    state.release(value);
    state.add({ value, register, stored });
  }

  /** An argument of the next call is best made in its register. What is there must leave anyway, and may do so now. */
  private makeWayFor(value: Virtual, allowed: RegisterSet): void {
    const call = this.calls.at(-1);
    const argument = call?.operands.find((operand) => operand.value === value);
    if (call === undefined || argument === undefined || argument.nextUse !== never) return;
    const { fixed } = argument;
    const bank = this.code.banks[value];
    if (fixed === nowhere || (allowed & bitOf(fixed)) === 0 || !this.state.isOccupied(fixed)) return;
    const resident = this.state.residentIn(fixed);
    if (this.nextUse[resident.value] > call.time)
      this.rescue(resident, call.destroys[bank] | this.destroyed[bank] | this.overwritten[bank], true);
  }

  private define(operand: Operand, inst: Inst, taken: readonly RegisterSet[], reusable: RegisterSet): void {
    const { value, fixed } = operand;
    const bank = this.code.banks[value];
    const allowed = this.file.allocatable[bank] & ~taken[bank] & ~this.destroyed[bank];
    if (fixed === nowhere) this.makeWayFor(value, allowed);
    const register = fixed === nowhere ? this.take(value, allowed, reusable) : fixed;
    this.lock(operand, register);
    this.state.add({ value, register, stored: false });
    this.nextUse[value] = operand.nextUse;
    this.preferences.suggestToHeir(value, register);
    this.spills.defineAt(value, this.block, inst, register);
  }

  /** Finds an empty register among `allowed`, or empties one. */
  private take(value: Virtual, allowed: RegisterSet, reusable: RegisterSet): Location {
    const { state } = this;
    const bank = this.code.banks[value];
    const pool = this.block.frequency < rareFrequency ? allowed & ~state.untouched(bank) || allowed : allowed;
    if (pool === 0) throw new Error("an instruction needs more registers than there are");
    const free = pool & state.free(bank);
    if (free !== 0) return state.choose(value, free, reusable);
    let victim = nowhere;
    let farthest = -1;
    for (let rest = pool; rest !== 0; rest &= rest - 1) {
      const resident = state.residentIn(highestIn(rest & -rest, bank));
      // Values that need no store go sooner.
      const ease = this.code.recipes[resident.value] !== null ? 4 : resident.stored ? 2 : 1;
      const distance = (this.nextUse[resident.value] - this.time + 1) * ease;
      if (distance <= farthest) continue;
      victim = resident.register;
      farthest = distance;
    }
    this.evict(state.residentIn(victim));
    return victim;
  }

  private evict({ value, stored }: Resident): void {
    if (!stored && this.code.recipes[value] === null) {
      this.moves.push(this.spills.store(value, this.sourceOf(value), this.block));
    }
    this.state.release(value);
  }

  /** Where the value is before any of this instruction's moves. */
  private sourceOf(value: Virtual): Location {
    for (const move of this.moves) if (move.value === value) return move.from;
    const register = this.state.registerOf(value);
    if (register !== nowhere) return register;
    return this.code.recipes[value] === null ? ownSlot : remade;
  }
}
