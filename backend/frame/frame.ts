// The stack frame. From the frame pointer down it holds callee-saved registers, spill slots, the function's own slots
// and outgoing arguments. The last two are placed before selection, at fixed distances from the stack pointer.

import { CompileError } from "../../frontend/syntax/source.ts";
import { type Func, FuncFlag } from "../../middle/ssa/ir.ts";
import { hasTrait, Op, Trait } from "../../middle/ssa/ops.ts";
import { alignUp } from "../../middle/ssa/signature.ts";
import { Bank, firstSlot, type Local, type Location, type MachineFunc, registersIn } from "../machine.ts";
import type { Usage } from "../select/usage.ts";

/** The saved frame pointer and the return address, which lie between a frame and its stack arguments. */
export const linkSize = 16;

const largestUncheckedFrame = 256;
const largestFrameWithinSlack = 1024;
const largestFrame = 2 ** 30;

export interface Locals {
  readonly all: readonly Local[];
  /** By slot number: its index among `all`. */
  readonly indexes: readonly number[];
  /** The slots that several values name, none of which then marks the start of its life. */
  readonly renamed: ReadonlySet<number>;
  readonly size: number;
}

export const outgoingLocal = 0;

/** Small slots come first, where short offsets reach them. Slots that nothing uses get no room. */
export function placeLocals(fn: Func, usage: Usage): Locals {
  let size = 0;
  const used = new Set<number>();
  const renamed = new Set<number>();
  for (const block of fn.blocks) {
    for (const value of block.values) {
      if (value.op === Op.Slot && usage.isLive(value)) (used.has(value.aux) ? renamed : used).add(value.aux);
      else if (hasTrait(value.op, Trait.Call)) size = Math.max(size, value.call.signature.stackSize);
    }
  }
  const all: Local[] = size > 0 ? [{ offset: 0, size }] : [];
  const indexes = new Array<number>(fn.slots.length).fill(0);
  for (const slot of [...used].sort((a, b) => fn.slots[a].size - fn.slots[b].size)) {
    // The collector reads whole words.
    const local = { offset: alignUp(size, Math.max(fn.slots[slot].align, 8)), size: fn.slots[slot].size };
    indexes[slot] = all.push(local) - 1;
    size = local.offset + local.size;
  }
  return { all, indexes, renamed, size: alignUp(size, 8) };
}

export class Frame {
  readonly saved: readonly Location[];
  /** The distance from the stack pointer up to the frame pointer. */
  readonly size: number;
  readonly exists: boolean;
  readonly checksStack: boolean;
  /** The bytes of stack arguments and results. */
  readonly argumentSize: number;

  constructor(fn: Func, code: MachineFunc) {
    this.saved = registersIn(code.saved, Bank.Int);
    this.size = alignUp(8 * (this.saved.length + code.spillCount) + code.localSize, 16);
    this.argumentSize = fn.signature.stackSize;
    if (this.size + this.argumentSize >= largestFrame)
      throw new CompileError([{ ...fn.pos, message: "stack frame too large (>1GB)" }]);
    this.exists = this.size > 0 || code.calls || code.usesFramePointer;
    this.checksStack = (fn.flags & FuncFlag.NoSplit) === 0 && (code.calls || this.size > largestUncheckedFrame);
  }

  /** Whether the stack check must subtract the frame's size before it compares. */
  get isLarge(): boolean {
    return this.size + linkSize > largestFrameWithinSlack;
  }

  /** From the frame pointer. */
  spillOffset(slot: Location): number {
    return -8 * (this.saved.length + slot - firstSlot + 1);
  }
}
