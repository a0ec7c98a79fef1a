// Which memory operations may touch the same bytes. It knows objects and offsets, and of types only that a pointer
// is never written as a float or as a narrow integer. It may be read as one.

import { original } from "../ssa/copies.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { comparesBytes } from "./calls.ts";

export interface Region {
  readonly base: Value;
  /** The pointer that `base` is derived from. */
  readonly root: Value;
  readonly offset: number;
  readonly size: number;
  /** Void for a block. */
  readonly type: Ty;
}

export function withoutViews(address: Value): Value {
  let base = original(address);
  while (base.op === Op.View) base = original(base.args[0]);
  return base;
}

export function rootOf(address: Value): Value {
  let root = address;
  while (root.op === Op.AddPtr || root.op === Op.View) root = original(root.args[0]);
  return root;
}

/** What a load reads, or what a store, move or zeroing writes. */
export function regionOf(access: Value): Region {
  const { op, args } = access;
  const base = withoutViews(args[0]);
  const type = op === Op.Load ? access.type : op === Op.Store ? args[1].type : Ty.Void;
  return {
    base,
    root: rootOf(base),
    offset: access.aux,
    size: type === Ty.Void ? access.layout.size : sizeOfTy(type),
    type,
  };
}

const isLocal = ({ op }: Value) => op === Op.Alloc || op === Op.Slot;
const isForeign = ({ op }: Value) => op === Op.Param || op === Op.Context || op === Op.Addr || op === Op.GetG;
const isPlainWrite = ({ op }: Value) => op === Op.Store || op === Op.Move || op === Op.Zero;

export class Aliases {
  /** By value id: local objects whose address goes somewhere that is not tracked. */
  private readonly exposed: Uint8Array;

  constructor(fn: Func) {
    this.exposed = new Uint8Array(fn.valueCount);
    for (const block of fn.blocks) {
      for (const { op, args } of block.values) {
        if (op === Op.Load || op === Op.Move || op === Op.Zero || op === Op.AddPtr || op === Op.Copy) continue;
        if (op === Op.View) continue;
        for (let i = op === Op.Store ? 1 : 0; i < args.length; i++) {
          if (args[i].type === Ty.Ptr) this.exposed[rootOf(original(args[i])).id] = 1;
        }
      }
    }
  }

  /** Only this function's own loads and stores reach it. */
  isPrivate(root: Value): boolean {
    return isLocal(root) && this.exposed[root.id] === 0;
  }

  overlap(a: Region, b: Region): boolean {
    if (a.base === b.base) return a.offset < b.offset + b.size && b.offset < a.offset + a.size;
    if (a.root === b.root) return true;
    if (a.root.op === Op.Addr && b.root.op === Op.Addr) return a.root.symbol === b.root.symbol;
    if (this.isPrivate(a.root) || this.isPrivate(b.root)) return false;
    return !(isLocal(a.root) ? isLocal(b.root) || isForeign(b.root) : isLocal(b.root) && isForeign(a.root));
  }

  /** For a value that `mayWrite`. `written` is what `writtenBy` gives for it. */
  changes(value: Value, written: Region | null, region: Region): boolean {
    if (value.op === Op.Alloc) return region.root === value;
    if (written === null) return !this.isPrivate(region.root);
    const mayBePointer = written.type === Ty.Void || written.type === Ty.I64 || written.type === Ty.Ptr;
    return (mayBePointer || region.type !== Ty.Ptr || region.root === written.root) && this.overlap(written, region);
  }
}

export const mayWrite = (value: Value): boolean =>
  value.op === Op.Alloc || (hasTrait(value.op, Trait.Writes) && !comparesBytes(value));

/** Null unless it is a store, a move or a zeroing. */
export const writtenBy = (value: Value): Region | null => (isPlainWrite(value) ? regionOf(value) : null);
