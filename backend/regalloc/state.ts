// Which value is in which register at the allocator's current point, and the choice of a free one. A live value has
// at most one register; without one, it is in its spill slot or has a recipe.

import {
  Bank,
  bankOf,
  banks,
  bitOf,
  highestIn,
  type Location,
  type MachineFunc,
  nowhere,
  type RegisterSet,
  type Virtual,
} from "../machine.ts";
import type { RegisterFile } from "../target.ts";
import type { Preferences } from "./preferences.ts";

/** A value in a register. It is `stored` if its spill slot holds it too. */
export interface Resident {
  readonly value: Virtual;
  readonly register: Location;
  readonly stored: boolean;
}

export type Snapshot = readonly Resident[];

export function findResident(snapshot: Snapshot, value: Virtual): Resident | null {
  for (const resident of snapshot) if (resident.value === value) return resident;
  return null;
}

/** The registers of `set` that are also in `wanted`, or all of `set` if there are none. */
const favour = (set: RegisterSet, wanted: RegisterSet): RegisterSet => set & wanted || set;
const includes = (set: RegisterSet, register: Location): boolean =>
  register !== nowhere && (set & bitOf(register)) !== 0;

export class RegisterState {
  readonly occupied = [0, 0];
  /** The registers that the current loop's header expects to be filled, which others had better leave alone. */
  reserved = [0, 0];
  private readonly residents = new Array<Resident | null>(64).fill(null);
  private readonly registers: Int8Array;

  constructor(
    private readonly code: MachineFunc,
    private readonly file: RegisterFile,
    private readonly preferences: Preferences,
  ) {
    this.registers = new Int8Array(code.virtualCount).fill(nowhere);
  }

  registerOf(value: Virtual): Location {
    return this.registers[value];
  }

  /** The register must be occupied. */
  residentIn(register: Location): Resident {
    return this.residents[register] as Resident;
  }

  isOccupied(register: Location): boolean {
    return this.residents[register] !== null;
  }

  free(bank: Bank): RegisterSet {
    return this.file.allocatable[bank] & ~this.occupied[bank];
  }

  calleeSaved(bank: Bank): RegisterSet {
    return bank === Bank.Int ? this.file.calleeSaved : 0;
  }

  /** The callee-saved registers that the function does not have to save so far. */
  untouched(bank: Bank): RegisterSet {
    return this.calleeSaved(bank) & ~this.code.saved;
  }

  add(resident: Resident): void {
    const { value, register } = resident;
    const bank = bankOf(register);
    this.residents[register] = resident;
    this.registers[value] = register;
    this.occupied[bank] |= bitOf(register);
    this.code.saved |= this.calleeSaved(bank) & bitOf(register);
  }

  release(value: Virtual): void {
    const register = this.registers[value];
    if (register === nowhere) return;
    this.residents[register] = null;
    this.registers[value] = nowhere;
    this.occupied[bankOf(register)] &= ~bitOf(register);
  }

  snapshot(): Snapshot {
    const snapshot: Resident[] = [];
    for (const bank of banks) {
      for (let rest = this.occupied[bank]; rest !== 0; rest &= rest - 1) {
        snapshot.push(this.residentIn(highestIn(rest & -rest, bank)));
      }
    }
    return snapshot;
  }

  /** Empties every register, and returns what they held. */
  clear(): Snapshot {
    const snapshot = this.snapshot();
    for (const { value } of snapshot) this.release(value);
    return snapshot;
  }

  /** The best of some free registers. Those in `reusable` spare a move at the current instruction. */
  choose(value: Virtual, free: RegisterSet, reusable: RegisterSet): Location {
    const { preferences } = this;
    const bank = this.code.banks[value];
    const home = preferences.homeOf(value);
    if (includes(free, home)) return home;
    const saved = this.calleeSaved(bank);
    let set = preferences.deservesSaved(value) ? favour(free, saved) : favour(free, ~this.untouched(bank));
    set = favour(set, ~preferences.contestedFor(value));
    const hint = preferences.hintFor(value);
    if (includes(set & (reusable | ~this.reserved[bank]), hint)) return hint;
    set = favour(favour(favour(set, reusable), ~this.reserved[bank]), ~saved);
    return highestIn(favour(set, ~this.untouched(bank)), bank);
  }
}
