// Decides what the registers hold where paths join. An ordinary merge follows the vote of its predecessors, weighted
// by frequency, so a cold path pays for its own calls. A loop header is set up for the loop instead: what the loop
// reads is loaded before it, and what it does not read makes room before it.

import {
  Bank,
  banks,
  bitOf,
  type Location,
  type MachineBlock,
  type MachineFunc,
  type MachineLoop,
  nowhere,
  registersIn,
  type Virtual,
} from "../machine.ts";
import { callDistance, exitDistance, type Liveness } from "./liveness.ts";
import type { Preferences } from "./preferences.ts";
import { findResident, type RegisterState, type Snapshot } from "./state.ts";

/** A loop that calls this often in each iteration keeps nothing in caller-saved registers for long. */
const frequentCalls = 0.6;
/** The vote of the edge back to the loop's header, as a share of all that arrive at a merge. */
const nextRoundShare = 0.9;
/** The most registers that a loop header leaves free for the values born inside the loop. */
const loopHeadroom = 3;

interface Candidate {
  readonly value: Virtual;
  readonly distance: number;
  readonly isPhi: boolean;
  /** The register that most arrivals have it in, and their share of all arrivals. */
  readonly register: Location;
  readonly agreement: number;
  /** The share of arrivals that need no load to have it in a register. */
  readonly support: number;
  readonly stored: boolean;
}

export class MergePlanner {
  private readonly votes = new Float64Array(64);
  private readonly headers = new Map<MachineLoop, Snapshot>();

  constructor(
    private readonly code: MachineFunc,
    private readonly liveness: Liveness,
    private readonly preferences: Preferences,
    private readonly state: RegisterState,
    /** By block index, for the blocks allocated so far. */
    private readonly exits: readonly Snapshot[],
  ) {}

  /** Fills the empty register state for the start of the block. */
  enter(block: MachineBlock): void {
    const preds = block.preds.filter((pred) => pred.index < block.index);
    const { values, distances } = this.liveness.liveIn[block.index];
    const candidates = values.map((value, i) => this.poll(block, preds, value, distances[i]));
    const { loop } = block;
    if (loop?.header !== block) {
      const chosen = candidates.filter((candidate) => this.staysInRegister(candidate));
      this.seat(chosen.sort((a, b) => b.agreement - a.agreement || a.distance - b.distance));
      return;
    }
    this.state.reserved = [0, 0];
    candidates.sort((a, b) => this.priority(b) - this.priority(a));
    if (loop.callsPerIteration > 0) this.seatInCalleeSaved(candidates);
    const rest = candidates.filter(({ value }) => this.state.registerOf(value) === nowhere);
    if (loop.callsPerIteration >= frequentCalls) this.seat(rest.filter((c) => c.isPhi && c.distance < callDistance));
    else for (const bank of banks) this.fillForLoop(loop, bank, rest);
    const residents = this.state.snapshot();
    this.headers.set(loop, residents);
    for (const { value, register } of residents) this.preferences.setHome(value, register);
  }

  /** Where the block's loop wants the value when it comes round again, if no call is likely to move it before. */
  private dueIn({ loop }: MachineBlock, value: Virtual): Location {
    const residents = loop === null || loop.callsPerIteration >= frequentCalls ? undefined : this.headers.get(loop);
    for (const heir of residents === undefined ? [] : this.preferences.lineOf(value)) {
      const resident = findResident(residents ?? [], heir);
      if (resident !== null) return resident.register;
    }
    return nowhere;
  }

  private poll(block: MachineBlock, preds: readonly MachineBlock[], value: Virtual, distance: number): Candidate {
    const { votes } = this;
    const isPhi = this.liveness.isPhiOf(value, block);
    let total = 0;
    let support = 0;
    let stored = !isPhi;
    let register = nowhere;
    for (const pred of preds) {
      const name = this.liveness.nameIn(pred, block, value);
      const resident = findResident(this.exits[pred.index], name);
      total += pred.frequency;
      if (resident !== null || (isPhi && this.code.recipes[name] !== null)) support += pred.frequency;
      if (resident === null) continue;
      stored &&= resident.stored;
      votes[resident.register] += pred.frequency;
      if (register === nowhere || votes[resident.register] > votes[register]) register = resident.register;
    }
    const due = register === nowhere ? nowhere : this.dueIn(block, value);
    if (due !== nowhere) {
      votes[due] += nextRoundShare * total;
      if (votes[due] > votes[register]) register = due;
    }
    const agreement = register === nowhere ? 0 : votes[register] / total;
    if (register !== nowhere) votes.fill(0);
    return { value, distance, isPhi, register, agreement, support: support / total, stored };
  }

  private staysInRegister({ value, distance, isPhi, support }: Candidate): boolean {
    const isNear = distance < callDistance && this.code.recipes[value] === null;
    if (isPhi) return isNear || support >= 0.5;
    return support >= (isNear ? 0.3 : 0.7);
  }

  /** A phi costs a store as well as loads when it is in memory, and a recipe is the cheapest to do without. */
  private priority({ value, isPhi }: Candidate): number {
    const factor = isPhi ? 2 : this.code.recipes[value] === null ? 1 : 0.25;
    return factor * this.preferences.weightOf(value);
  }

  private seatInCalleeSaved(candidates: readonly Candidate[]): void {
    const { state, preferences } = this;
    const saved = state.calleeSaved(Bank.Int);
    const chosen = candidates
      .filter(({ value, distance }) => distance < exitDistance && preferences.deservesSaved(value))
      .slice(0, registersIn(saved, Bank.Int).length);
    this.seat(chosen, () => saved);
  }

  private fillForLoop(loop: MachineLoop, bank: Bank, candidates: readonly Candidate[]): void {
    const { state, preferences } = this;
    const ofBank = candidates.filter(({ value }) => this.code.banks[value] === bank);
    if (ofBank.length === 0) return;
    const free = registersIn(state.free(bank), bank).length;
    const seated = registersIn(state.occupied[bank], bank).length;
    const born = Math.max(loop.pressure[bank] - ofBank.length - seated, 0);
    const read = ofBank.filter((c) => c.distance < exitDistance).slice(0, free - Math.min(born, loopHeadroom));
    // A value that only passes through may stay where it is, if nothing in the loop will want its register.
    const survives = ({ register }: Candidate): boolean =>
      loop.callsPerIteration === 0 || (register !== nowhere && (state.calleeSaved(bank) & bitOf(register)) !== 0);
    const passing = ofBank
      .filter((c) => c.distance >= exitDistance && c.support >= 0.5 && survives(c))
      .slice(0, Math.max(free - born - read.length - 1, 0));
    this.seat(read.concat(passing), (value) => ~preferences.contestedFor(value));
  }

  /** Gives registers to as many candidates as fit: where they arrive if that is free and suitable, else another. */
  private seat(candidates: readonly Candidate[], suitable: (value: Virtual) => number = () => -1): void {
    const { state } = this;
    const displaced: Candidate[] = [];
    for (const candidate of candidates) {
      const { value, register, stored } = candidate;
      const fits = register !== nowhere && !state.isOccupied(register) && (suitable(value) & bitOf(register)) !== 0;
      if (fits) state.add({ value, register, stored });
      else displaced.push(candidate);
    }
    for (const { value, stored } of displaced) {
      const free = state.free(this.code.banks[value]);
      if (free !== 0) state.add({ value, register: state.choose(value, free & suitable(value) || free, 0), stored });
    }
  }
}
