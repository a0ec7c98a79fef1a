// Looks ahead for the allocator: which register each value would like, which it should shun, and whether it is worth
// a callee-saved one. Values joined by phis form a web and share their weights. It also measures each loop.

import {
  Bank,
  bitOf,
  highestIn,
  type Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  never,
  nowhere,
  type RegisterSet,
  Role,
  type Virtual,
} from "../machine.ts";
import type { Liveness } from "./liveness.ts";

/** How many definitions ahead a hint is looked for. */
const hintReach = 6;
const closed = -1;

export class Preferences {
  /** A union-find forest. */
  private readonly parents: Int32Array;
  /** By web: how often it is read, and how often it lives across a call. */
  private readonly useWeights: Float64Array;
  private readonly callWeights: Float64Array;
  /** By web: the integer registers that instructions other than calls demand while it lives. */
  private readonly contested: Int32Array;
  /** The phi or result that the value would best share a register with, or 0. */
  private readonly heirs: Int32Array;
  /** The register that an instruction or a sibling suggests, and the one that the value has at a merge. */
  private readonly hints: Int8Array;
  private readonly homes: Int8Array;
  // During the scan of a block: the instruction from which each value is live, the number of calls before each
  // instruction, and the last instruction that demanded each register.
  private readonly liveSince: Int32Array;
  private readonly callsBefore: number[] = [];
  private readonly lastDemand = new Int32Array(32);
  private demanded: RegisterSet = 0;

  constructor(
    private readonly code: MachineFunc,
    liveness: Liveness,
  ) {
    const count = code.virtualCount;
    this.parents = new Int32Array(count);
    this.useWeights = new Float64Array(count);
    this.callWeights = new Float64Array(count);
    this.contested = new Int32Array(count);
    this.heirs = new Int32Array(count);
    this.hints = new Int8Array(count).fill(nowhere);
    this.homes = new Int8Array(count).fill(nowhere);
    this.liveSince = new Int32Array(count).fill(closed);
    for (const block of code.blocks) this.joinWebs(block);
    for (const block of code.blocks) this.scan(block, liveness.liveIn[block.index].values);
  }

  webOf(value: Virtual): Virtual {
    const { parents } = this;
    let root = value;
    while (parents[root] !== 0) root = parents[root];
    for (let node = value; node !== root; ) {
      const parent = parents[node];
      parents[node] = root;
      node = parent;
    }
    return root;
  }

  weightOf(value: Virtual): number {
    return this.useWeights[this.webOf(value)];
  }

  contestedFor(value: Virtual): RegisterSet {
    return this.contested[this.webOf(value)];
  }

  /** Whether a callee-saved register spares more reloads than the one save and restore that it costs. */
  deservesSaved(value: Virtual): boolean {
    const web = this.webOf(value);
    const isCandidate = this.code.banks[value] === Bank.Int && this.code.recipes[value] === null;
    return isCandidate && Math.min(this.useWeights[web], this.callWeights[web]) > 1;
  }

  homeOf(value: Virtual): Location {
    return this.inherited(this.homes, value);
  }

  hintFor(value: Virtual): Location {
    return this.inherited(this.hints, value);
  }

  /** The value, and those that would best share its register after it. */
  lineOf(value: Virtual): Virtual[] {
    const line: Virtual[] = [];
    for (let node = value; node !== 0 && line.length < hintReach; node = this.heirs[node]) line.push(node);
    return line;
  }

  setHome(value: Virtual, register: Location): void {
    this.homes[value] = register;
  }

  /** Lets the other operands of the value's phi aim for the same register. */
  suggestToHeir(value: Virtual, register: Location): void {
    const heir = this.heirs[value];
    if (heir !== 0 && this.hints[heir] === nowhere) this.hints[heir] = register;
  }

  private inherited(registers: Int8Array, value: Virtual): Location {
    for (let node = value, steps = 0; node !== 0 && steps < hintReach; node = this.heirs[node], steps++) {
      if (registers[node] !== nowhere) return registers[node];
    }
    return nowhere;
  }

  private joinWebs(block: MachineBlock): void {
    for (const phi of block.phis) {
      for (const arg of phi.args) {
        if (this.code.recipes[arg] !== null) continue;
        if (arg !== phi.value) this.heirs[arg] ||= phi.value;
        const web = this.webOf(arg);
        const into = this.webOf(phi.value);
        if (web !== into) this.parents[web] = into;
      }
    }
  }

  private scan(block: MachineBlock, liveIn: readonly Virtual[]): void {
    const { liveSince, callsBefore } = this;
    const { banks } = this.code;
    const opened: Virtual[] = [];
    const live = [0, 0];
    const pressure = [0, 0];
    const open = (value: Virtual, index: number): void => {
      const bank = banks[value];
      liveSince[value] = index;
      opened.push(value);
      pressure[bank] = Math.max(pressure[bank], ++live[bank]);
    };
    this.demanded = 0;
    callsBefore[0] = 0;
    for (const value of liveIn) open(value, 0);
    for (let i = 0; i < block.insts.length; i++) {
      const inst = block.insts[i];
      callsBefore[i + 1] = callsBefore[i] + (inst.isCall ? 1 : 0);
      this.noteHints(inst, block);
      for (const { value, isUse } of inst.operands) if (isUse && liveSince[value] === closed) open(value, i);
      for (const { value, isUse, nextUse } of inst.operands) {
        if (!isUse || nextUse !== never || liveSince[value] === closed) continue;
        this.close(value, i, block);
        live[banks[value]]--;
      }
      if (!inst.isCall) this.noteDemands(inst, i);
      for (const { value, isUse } of inst.operands) if (!isUse) open(value, i + 1);
      for (const { value, isUse, nextUse } of inst.operands) {
        if (isUse || nextUse !== never) continue;
        liveSince[value] = closed;
        live[banks[value]]--;
      }
    }
    for (const value of opened) if (liveSince[value] !== closed) this.close(value, block.insts.length, block);
    for (let loop = block.loop; loop !== null && block.coldness <= loop.header.coldness; loop = loop.parent) {
      loop.callsPerIteration += (callsBefore[block.insts.length] * block.frequency) / loop.header.frequency;
      loop.pressure[0] = Math.max(loop.pressure[0], pressure[0]);
      loop.pressure[1] = Math.max(loop.pressure[1], pressure[1]);
    }
  }

  private noteHints(inst: Inst, block: MachineBlock): void {
    const result = inst.overwrites ? inst.operands.find((operand) => operand.role === Role.Def) : undefined;
    let heir = result?.value ?? 0;
    for (const { value, role, isUse, fixed, nextUse } of inst.operands) {
      if (!isUse) continue;
      this.useWeights[this.webOf(value)] += block.frequency;
      if (fixed !== nowhere && this.hints[value] === nowhere && block.coldness === 0) this.hints[value] = fixed;
      if (heir !== 0 && role === Role.Use && nextUse === never && this.code.banks[value] === this.code.banks[heir]) {
        this.heirs[value] ||= heir;
        heir = 0;
      }
    }
  }

  private noteDemands(inst: Inst, index: number): void {
    let demands = inst.destroys[Bank.Int];
    for (const { value, fixed, isUse } of inst.operands) {
      if (isUse && fixed !== nowhere && this.code.banks[value] === Bank.Int) demands |= bitOf(fixed);
    }
    this.demanded |= demands;
    for (let rest = demands; rest !== 0; rest &= rest - 1) this.lastDemand[highestIn(rest & -rest, Bank.Int)] = index;
  }

  /** Accounts for the instructions that the value lived across, up to but not including number `end`. */
  private close(value: Virtual, end: number, block: MachineBlock): void {
    const start = this.liveSince[value];
    const web = this.webOf(value);
    this.liveSince[value] = closed;
    if (block.coldness > (block.loop?.header.coldness ?? 0)) return;
    this.callWeights[web] += (this.callsBefore[end] - this.callsBefore[start]) * block.frequency;
    if (this.code.banks[value] !== Bank.Int) return;
    for (let rest = this.demanded; rest !== 0; rest &= rest - 1) {
      if (this.lastDemand[highestIn(rest & -rest, Bank.Int)] >= start) this.contested[web] |= rest & -rest;
    }
  }
}
