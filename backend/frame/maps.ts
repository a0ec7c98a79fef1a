// Tells the collector what a frame still needs at each call: callee-saved registers, spill slots and locals. It runs
// on allocated code, so it follows locations and not values. docs/runtime-interface.md has the format.

import { Exit, type Func, FuncFlag } from "../../middle/ssa/ir.ts";
import {
  Bank,
  bitOf,
  firstSlot,
  type Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  type Move,
  registersIn,
  remade,
} from "../machine.ts";
import type { RegisterFile } from "../target.ts";
import { type Frame, outgoingLocal } from "./frame.ts";

/** Past this many words for all blocks and calls, the frame is left without a map, and is scanned whole. */
const mostWords = 1 << 17;

/** A map at a label, or the number that stands in place of its address. */
export type FrameMap = { readonly label: string; readonly data: string } | number;
export const specialMaps = { unknown: 0, empty: 1 };

/** One bit for each callee-saved register of the target, then each spill slot, then each local. */
class Needs {
  readonly words: number;
  /** A row of `words` for the start of each block. */
  private readonly rows: Int32Array;
  private readonly live: Int32Array;
  private readonly registerBits: number[] = [];
  private readonly firstSpill: number;
  readonly firstLocal: number;

  constructor(
    private readonly code: MachineFunc,
    calleeSaved: readonly Location[],
  ) {
    for (const [bit, register] of calleeSaved.entries()) this.registerBits[register] = bit;
    this.firstSpill = calleeSaved.length;
    this.firstLocal = this.firstSpill + code.spillCount;
    this.words = Needs.wordsFor(code, calleeSaved);
    this.rows = new Int32Array(code.blocks.length * this.words);
    this.live = new Int32Array(this.words);
  }

  static wordsFor(code: MachineFunc, calleeSaved: readonly Location[]): number {
    return Math.ceil((calleeSaved.length + code.spillCount + code.locals.length) / 32);
  }

  /** Gives the bits at each call. The last walk over a block leaves the right ones. */
  solve(): Map<Inst, Int32Array> {
    const { blocks } = this.code;
    const atCalls = new Map<Inst, Int32Array>();
    const stale = new Uint8Array(blocks.length).fill(1);
    for (let again = true; again; ) {
      again = false;
      for (let i = blocks.length - 1; i >= 0; i--) {
        if (stale[i] === 0) continue;
        stale[i] = 0;
        if (!this.walk(blocks[i], atCalls)) continue;
        for (const pred of blocks[i].preds) {
          stale[pred.index] = 1;
          again ||= pred.index >= i;
        }
      }
    }
    return atCalls;
  }

  atStartOf({ index }: MachineBlock): Int32Array {
    return this.rows.subarray(index * this.words, (index + 1) * this.words);
  }

  /** Reports whether the block's row changed. */
  private walk(block: MachineBlock, atCalls: Map<Inst, Int32Array>): boolean {
    const { live, rows, words } = this;
    live.fill(0);
    for (const { index } of block.succs) for (let i = 0; i < words; i++) live[i] |= rows[index * words + i];
    for (let at = block.insts.length - 1; at >= 0; at--) {
      const inst = block.insts[at];
      this.undo(inst.after);
      for (const { isUse, location } of inst.operands) if (!isUse) this.set(this.bitOf(location), false);
      for (const local of inst.localsUsed) this.set(this.firstLocal + local, true);
      if (inst.passesOnStack) this.set(this.firstLocal + outgoingLocal, true);
      if (inst.maySuspend) atCalls.set(inst, live.slice());
      if (inst.passesOnStack) this.set(this.firstLocal + outgoingLocal, false);
      for (const { isUse, location } of inst.operands) if (isUse) this.set(this.bitOf(location), true);
      this.undo(inst.before);
      for (const local of inst.localsBorn) this.set(this.firstLocal + local, false);
    }
    this.undo(block.head);
    let changed = false;
    for (let i = 0; i < words; i++) {
      changed ||= rows[block.index * words + i] !== live[i];
      rows[block.index * words + i] = live[i];
    }
    return changed;
  }

  private undo(moves: readonly Move[] | null): void {
    if (moves === null) return;
    for (let i = moves.length - 1; i >= 0; i--) {
      const { value, from, to, swaps } = moves[i];
      this.set(this.bitOf(to), swaps);
      const recipe = from === remade ? this.code.recipes[value] : null;
      if (recipe === null) this.set(this.bitOf(from), true);
      else if (recipe.kind === "frame" && recipe.local !== undefined) this.set(this.firstLocal + recipe.local, true);
    }
  }

  private bitOf(location: Location): number | undefined {
    return location >= firstSlot ? this.firstSpill + location - firstSlot : this.registerBits[location];
  }

  private set(bit: number | undefined, isNeeded: boolean): void {
    if (bit === undefined) return;
    if (isNeeded) this.live[bit >> 5] |= 1 << (bit & 31);
    else this.live[bit >> 5] &= ~(1 << (bit & 31));
  }
}

const byteOf = (words: Int32Array, at: number): number => (words[at >> 2] >> (8 * (at & 3))) & 255;

/** `calls` has the label of each return address, in ascending order, and `entry` that of the function. */
export function mapFrame(
  fn: Func,
  code: MachineFunc,
  frame: Frame,
  file: RegisterFile,
  calls: ReadonlyMap<Inst, string>,
  entry: string,
  label: string,
): FrameMap {
  if (frame.size === 0) return specialMaps.empty;
  const calleeSaved = registersIn(file.calleeSaved, Bank.Int);
  if (calls.size === 0 || Needs.wordsFor(code, calleeSaved) * (calls.size + code.blocks.length) > mostWords) {
    return specialMaps.unknown;
  }
  const needs = new Needs(code, calleeSaved);
  const atCalls = needs.solve();

  // Any call may panic and be recovered. The runtime also puts its locals where only the heap points to them.
  const landing = code.blocks.find(({ exit }) => exit === Exit.Guard)?.succs[1];
  const always = landing === undefined ? new Int32Array(needs.words) : needs.atStartOf(landing).slice();
  for (let local = 0; (fn.flags & FuncFlag.Runtime) !== 0 && local < code.locals.length; local++) {
    always[(needs.firstLocal + local) >> 5] |= 1 << ((needs.firstLocal + local) & 31);
  }

  const saved = calleeSaved.reduce((set, register, bit) => (code.saved & bitOf(register) ? set | (1 << bit) : set), 0);
  const locals = code.locals.map(({ offset, size }) => `,${frame.size - offset},${size}`).join("");
  let data = `${label}:\t.long ${saved},${code.spillCount},${code.locals.length},${calls.size}${locals}\n`;
  const length = Math.ceil((needs.firstLocal + code.locals.length) / 8);
  let [lastAddress, lastBytes] = [entry, ""];
  for (const [inst, address] of calls) {
    const words = always.map((bits, i) => bits | (atCalls.get(inst)?.[i] ?? -1));
    const bytes = Array.from({ length }, (_, at) => byteOf(words, at)).join();
    const step = `\t.uleb128 2*(${address}-${lastAddress})`;
    data += bytes === lastBytes ? `${step}\n` : `${step}+1\n\t.byte ${bytes}\n`;
    [lastAddress, lastBytes] = [address, bytes];
  }
  return { label, data };
}
