// What selection must know of the SSA values before it starts: which are used and how often, which nil checks a memory
// access performs anyway, and how far a load may sink to join its user.

import type { Func, Position, Value } from "../../middle/ssa/ir.ts";
import { hasTrait, Op, Trait } from "../../middle/ssa/ops.ts";

/** Accesses below this address fault. */
const nilPageSize = 4096;
/** Offsets are folded only up to here, so that the sum of two still fits a 32-bit displacement. */
const offsetLimit = 2 ** 29;

/** A constant that is small enough to be added to a displacement, or null. */
export function smallConstant(value: Value): number | null {
  if (value.op !== Op.Const) return null;
  const number = Number(value.bits);
  return Math.abs(number) < offsetLimit ? number : null;
}

/** Splits an address into a pointer and a constant offset. */
export function splitOffset(address: Value, start: number): { base: Value; offset: number } {
  let base = address;
  let offset = start;
  // The bound on steps keeps a long chain of increments from being walked once for each link.
  for (let steps = 0; steps < 8 && Math.abs(offset) < offsetLimit; steps++) {
    // Code that was translated from C computes its addresses as integers.
    const sum = base.op === Op.IntToPtr ? base.args[0] : base;
    const step = sum.op === Op.AddPtr || sum.op === Op.Add ? smallConstant(sum.args[1]) : null;
    if (step === null) break;
    offset += step;
    base = sum.args[0];
  }
  return { base, offset };
}

const isPlainAccess = (op: Op): boolean => op === Op.Load || op === Op.Store || op === Op.LoadMethod;

function faultsIfNil(access: Value, pointer: Value): boolean {
  if (!isPlainAccess(access.op)) return false;
  if (access.args[0] === pointer) return access.aux >= 0 && access.aux < nilPageSize;
  const { base, offset } = splitOffset(access.args[0], access.aux);
  return base === pointer && offset >= 0 && offset < nilPageSize;
}

const cannotFault = (load: Value): boolean =>
  load.op === Op.Load && (load.args[0].op === Op.Slot || load.args[0].op === Op.Addr || load.args[0].op === Op.Context);

const sameLine = (a: Position, b: Position): boolean => a.line === b.line && a.inlined === b.inlined;

export class Usage {
  /** By value id: the uses by values that are themselves needed, and by exits. */
  private readonly counts: Int32Array;
  /** By value id: its index in its block. */
  private readonly indexes: Int32Array;
  /** By the id of a load: the index of the first later value that it must not pass. */
  private readonly barriers: Int32Array;
  /** Pairs each dropped nil check with the access that stands for it, in both directions. */
  private readonly nilPartners = new Map<Value, Value>();

  constructor(fn: Func) {
    this.counts = new Int32Array(fn.valueCount);
    this.indexes = new Int32Array(fn.valueCount);
    this.barriers = new Int32Array(fn.valueCount);
    this.countUses(fn);
    for (const { values } of fn.blocks) {
      this.pairNilChecks(values);
      this.findBarriers(values);
    }
  }

  count(value: Value): number {
    return this.counts[value.id];
  }

  isLive(value: Value): boolean {
    return this.counts[value.id] > 0 || hasTrait(value.op, Trait.Effect);
  }

  nilPartner(value: Value): Value | undefined {
    return this.nilPartners.get(value);
  }

  /** Whether the load may run just before the value at `index` of its block, which is at `pos`. */
  maySink(load: Value, index: number, pos: Position): boolean {
    if (index > this.barriers[load.id] || index < this.indexes[load.id]) return false;
    const check = this.nilPartners.get(load);
    return check === undefined || sameLine(check.pos, pos);
  }

  private countUses(fn: Func): void {
    const pending: Value[] = [];
    const use = (value: Value): void => {
      if (this.counts[value.id]++ === 0 && !hasTrait(value.op, Trait.Effect)) pending.push(value);
    };
    for (const block of fn.blocks) {
      for (const value of block.values) if (hasTrait(value.op, Trait.Effect)) pending.push(value);
      for (const control of block.controls) use(control);
    }
    for (let value = pending.pop(); value !== undefined; value = pending.pop()) for (const arg of value.args) use(arg);
  }

  private pairNilChecks(values: readonly Value[]): void {
    let check: Value | null = null;
    for (const value of values) {
      const isOrdered = hasTrait(value.op, Trait.Reads | Trait.Effect) || value.op === Op.LoadMethod;
      if (!isOrdered || !this.isLive(value) || cannotFault(value)) continue;
      if (check !== null && faultsIfNil(value, check.args[0])) this.nilPartners.set(check, value).set(value, check);
      check = value.op === Op.NilCheck ? value : null;
    }
  }

  private findBarriers(values: readonly Value[]): void {
    let nextWrite = values.length;
    let nextEffect = values.length;
    for (let i = values.length - 1; i >= 0; i--) {
      const value = values[i];
      this.indexes[value.id] = i;
      if (value.op === Op.Load) this.barriers[value.id] = this.nilPartners.has(value) ? nextEffect : nextWrite;
      // A load must not pass a KeepAlive either: its object may have a finalizer.
      if (hasTrait(value.op, Trait.Writes) || value.op === Op.KeepAlive) nextWrite = i;
      if (hasTrait(value.op, Trait.Effect)) nextEffect = i;
    }
  }
}
