// Finds, for each block and operand, the live values and how far off their next uses are (Braun and Hack's global
// next-use distances). Calls, loop exits and cold branches count as long, so one number tells the allocator both
// which value to evict and what stands between here and the use.

import { type MachineBlock, type MachineFunc, never, nowhere, type Phi, type Virtual } from "../machine.ts";

/** A use at least this far off comes after a call on every likely path. */
export const callDistance = 1000;
/** A use at least this far off is outside the current loop, or on a cold path. */
export const exitDistance = 1_000_000;
const farthest = 1_000_000_000;
/** Values with recipes stay live around loops up to this many blocks, so that they can be made once, outside. */
const largestHoistingLoop = 48;

/** The values that are live at the start of a block, its own phis included. */
export interface LiveSet {
  readonly values: readonly Virtual[];
  readonly distances: readonly number[];
}

const emptySet: LiveSet = { values: [], distances: [] };

export class Liveness {
  /** By block index. */
  readonly liveIn: LiveSet[];
  private readonly phis: (Phi | null)[];
  private readonly phiBlocks: Int32Array;
  /** By virtual, during the scan of a block: the time of the next use, or `never`. */
  private readonly nextUse: Int32Array;
  private readonly touched: Virtual[] = [];

  constructor(private readonly code: MachineFunc) {
    const { blocks, virtualCount } = code;
    this.liveIn = new Array<LiveSet>(blocks.length).fill(emptySet);
    this.phis = new Array<Phi | null>(virtualCount).fill(null);
    this.phiBlocks = new Int32Array(virtualCount).fill(-1);
    this.nextUse = new Int32Array(virtualCount).fill(never);
    for (const block of blocks) {
      for (const phi of block.phis) {
        this.phis[phi.value] = phi;
        this.phiBlocks[phi.value] = block.index;
      }
      let time = 0;
      for (const inst of block.insts) {
        inst.time = time;
        time = Math.min(time + (inst.isCall ? callDistance : 1), farthest);
      }
    }
    this.solve();
  }

  isPhiOf(value: Virtual, block: MachineBlock): boolean {
    return this.phiBlocks[value] === block.index;
  }

  /** The name that a value which is live into `block` has at the end of `pred`. */
  nameIn(pred: MachineBlock, block: MachineBlock, value: Virtual): Virtual {
    return this.isPhiOf(value, block) ? (this.phis[value]?.args[pred.edgeIndex] ?? value) : value;
  }

  private solve(): void {
    const { blocks } = this.code;
    const stale = new Uint8Array(blocks.length).fill(1);
    for (let again = true; again; ) {
      again = false;
      for (let i = blocks.length - 1; i >= 0; i--) {
        if (stale[i] === 0) continue;
        stale[i] = 0;
        if (!this.scan(blocks[i])) continue;
        for (const pred of blocks[i].preds) {
          stale[pred.index] = 1;
          again ||= pred.index >= i;
        }
      }
    }
  }

  /** Reports whether the block's live set changed. */
  private scan(block: MachineBlock): boolean {
    const { nextUse } = this;
    const { recipes } = this.code;
    for (const succ of block.succs) {
      const isDetour = succ.loopDepth < block.loopDepth || succ.coldness > block.coldness;
      const start = block.last.time + 1 + (isDetour ? exitDistance : 0);
      const { values, distances } = this.liveIn[succ.index];
      for (let i = 0; i < values.length; i++) {
        const value = this.nameIn(block, succ, values[i]);
        if (recipes[value] !== null && (value !== values[i] || succ.loop !== block.loop)) continue;
        this.note(value, Math.min(start + distances[i], farthest));
      }
    }
    for (let i = block.insts.length - 1; i >= 0; i--) {
      const { operands, time } = block.insts[i];
      for (const operand of operands) operand.nextUse = nextUse[operand.value];
      for (const operand of operands) {
        if (!operand.isUse) nextUse[operand.value] = never;
        else if (operand.fixed === nowhere || recipes[operand.value] === null) this.note(operand.value, time);
      }
    }
    return this.finish(block);
  }

  private note(value: Virtual, time: number): void {
    const known = this.nextUse[value];
    if (known === never) this.touched.push(value);
    if (known === never || time < known) this.nextUse[value] = time;
  }

  private finish(block: MachineBlock): boolean {
    const { nextUse, touched } = this;
    const { loop } = block;
    const hoists = loop?.innermost && loop.blockCount <= largestHoistingLoop && block.coldness <= loop.header.coldness;
    const old = this.liveIn[block.index];
    let changed = false;
    for (let i = 0; i < old.values.length; i++) changed ||= nextUse[old.values[i]] !== old.distances[i];
    const values: Virtual[] = [];
    const distances: number[] = [];
    for (let value = touched.pop(); value !== undefined; value = touched.pop()) {
      const distance = nextUse[value];
      nextUse[value] = never;
      // Before the loop, the processor need not have wide vectors.
      const isHoisted = hoists && distance < callDistance && !this.code.isWide(value);
      if (distance === never || (this.code.recipes[value] !== null && !isHoisted)) continue;
      values.push(value);
      distances.push(distance);
    }
    this.liveIn[block.index] = { values, distances };
    return changed || values.length !== old.values.length;
  }
}
