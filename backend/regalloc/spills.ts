// Places the stores of spilled values and numbers their slots. A value is stored either wherever it loses its
// register or once where it is defined, whichever runs less often. Slots are coloured in dominance order, which is
// exact for SSA; a web of phis has a slot of its own, so that its members need no copies.

import {
  firstSlot,
  type Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  Move,
  never,
  nowhere,
  ownSlot,
  type Virtual,
} from "../machine.ts";
import type { Liveness } from "./liveness.ts";
import type { Preferences } from "./preferences.ts";

interface Definition {
  readonly block: MachineBlock;
  /** Null for a phi. */
  readonly inst: Inst | null;
  readonly register: Location;
}

interface Spilled {
  readonly stores: Move[];
  /** The sum of the stores' frequencies. */
  cost: number;
  slot: Location;
  isStoredAtOnce: boolean;
}

export class Spills {
  private readonly definitions: (Definition | null)[];
  /** By virtual, and in the order of their first stores. */
  private readonly records: (Spilled | null)[];
  private readonly spilled: Virtual[] = [];

  constructor(private readonly code: MachineFunc) {
    this.definitions = new Array<Definition | null>(code.virtualCount).fill(null);
    this.records = new Array<Spilled | null>(code.virtualCount).fill(null);
  }

  defineAt(value: Virtual, block: MachineBlock, inst: Inst | null, register: Location): void {
    this.definitions[value] = { block, inst, register };
  }

  /** For a phi that its predecessors write to memory. */
  defineInSlot(value: Virtual): void {
    this.recordOf(value);
  }

  /** A store that `placeStores` may cancel, by pointing it at `nowhere`. */
  store(value: Virtual, from: Location, block: MachineBlock): Move {
    const move = new Move(value, from, ownSlot);
    const record = this.recordOf(value);
    record.stores.push(move);
    record.cost += block.frequency;
    return move;
  }

  slotOf(value: Virtual): Location {
    return this.records[value]?.slot ?? nowhere;
  }

  /** Whether `placeStores` put its store at its definition. */
  isStoredAtOnce(value: Virtual): boolean {
    return this.records[value]?.isStoredAtOnce ?? false;
  }

  placeStores(): void {
    for (const value of this.spilled) {
      const record = this.recordOf(value);
      const { stores, cost } = record;
      const definition = this.definitions[value];
      if (definition === null || cost < definition.block.frequency * 0.99) continue;
      record.isStoredAtOnce = true;
      for (const store of stores) store.to = nowhere;
      const { block, inst, register } = definition;
      const store = new Move(value, register, ownSlot);
      if (inst === null) block.head.push(store);
      else inst.after = [...(inst.after ?? []), store];
    }
  }

  assignSlots(liveness: Liveness, preferences: Preferences): void {
    if (this.spilled.length === 0) return;
    const pools = (this.code.vectors.size === 0 ? [1] : [1, 2, 4, 8]).map((words) => new SlotPool(this.code, words));
    const poolOf = (value: Virtual) => pools[Math.log2((this.code.vectors.get(value) ?? 8) / 8)];
    const webs = new Set<Virtual>();
    for (const block of this.code.blocks) for (const phi of block.phis) webs.add(preferences.webOf(phi.value));
    const define = (value: Virtual): void => {
      const record = this.records[value];
      if (record === null) return;
      const web = preferences.webOf(value);
      record.slot = webs.has(web) ? poolOf(value).takeForWeb(web) : poolOf(value).take();
    };
    for (const block of this.code.blocks) {
      const { values } = liveness.liveIn[block.index];
      for (const pool of pools) pool.reset();
      for (const value of values)
        if (this.records[value] !== null && !liveness.isPhiOf(value, block)) poolOf(value).hold(this.slotOf(value));
      for (const value of values) if (liveness.isPhiOf(value, block)) define(value);
      for (const { operands } of block.insts) {
        for (const { value, isUse, nextUse } of operands)
          if (isUse && nextUse === never && this.records[value] !== null) poolOf(value).release(this.slotOf(value));
        for (const { value, isUse } of operands) if (!isUse) define(value);
      }
    }
  }

  private recordOf(value: Virtual): Spilled {
    let record = this.records[value];
    if (record === null) {
      record = { stores: [], cost: 0, slot: nowhere, isStoredAtOnce: false };
      this.records[value] = record;
      this.spilled.push(value);
    }
    return record;
  }
}

/** The slots that are in use at a point of one block. */
class SlotPool {
  private readonly held = new Set<Location>();
  private readonly webSlots = new Map<Virtual, Location>();
  private readonly shared: Location[] = [];
  private readonly isShared = new Set<Location>();
  /** The shared slots before this index are held or in `released`. */
  private cursor = 0;
  private released: Location[] = [];

  constructor(
    private readonly code: MachineFunc,
    private readonly words: number,
  ) {}

  reset(): void {
    if (this.held.size > 0) this.held.clear();
    this.cursor = 0;
    this.released = [];
  }

  hold(slot: Location): Location {
    this.held.add(slot);
    return slot;
  }

  release(slot: Location): void {
    if (this.held.delete(slot) && this.isShared.has(slot)) this.released.push(slot);
  }

  take(): Location {
    for (;;) {
      const slot = this.released.pop() ?? this.nextShared();
      if (!this.held.has(slot)) return this.hold(slot);
    }
  }

  takeForWeb(web: Virtual): Location {
    const slot = this.webSlots.get(web) ?? this.newSlot();
    this.webSlots.set(web, slot);
    return this.held.has(slot) ? this.take() : this.hold(slot);
  }

  private nextShared(): Location {
    if (this.cursor === this.shared.length) {
      this.shared.push(this.newSlot());
      this.isShared.add(this.shared[this.cursor]);
    }
    return this.shared[this.cursor++];
  }

  private newSlot(): Location {
    this.code.spillCount += this.words;
    return firstSlot + this.code.spillCount - 1;
  }
}
