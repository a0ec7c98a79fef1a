// Carries out the verdicts of escape analysis: each `Alloc` becomes a stack slot or a call of the allocator.

import { largestInRun } from "../../abi/runtime.ts";
import type { DataSymbol } from "../metadata/data.ts";
import { layoutSymbol } from "../metadata/layout-records.ts";
import { integerTy, plainLayout } from "../metadata/shape.ts";
import {
  type AllocInfo,
  type Block,
  type CallInfo,
  Exit,
  type Func,
  type Layout,
  looseDefer,
  type Value,
} from "../ssa/ir.ts";
import { isFloatTy, isVectorTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import type { Escapes } from "./analyse.ts";
import { shareBytes } from "./share-bytes.ts";

const isAbstract = ({ op }: Value): boolean => op === Op.Alloc || op === Op.Leak;

const wordLayout = plainLayout(8, 8);

/** The runtime has boxes ready for small numbers, the empty string and nil slices. Gives its function for this one. */
function boxingFunction({ kind, name, layout }: AllocInfo, first: Ty): { name: string; words: number } | null {
  if (kind !== "box" || isVectorTy(first)) return null;
  if (first !== Ty.Ptr) return sizeOfTy(first) === layout.size ? { name: "allocWord", words: 1 } : null;
  if (name === "string") return { name: "allocString", words: 2 };
  return name.startsWith("[]") ? { name: "allocSlice", words: 3 } : null;
}

/**
 * gc may have on its heap what we keep in a frame, and there its size class aligns it to 16 bytes. Assembly with vector
 * operands or a 16-byte exchange relies on that.
 */
function alignmentInFrame({ kind, layout: { size, align, pointers } }: AllocInfo): number {
  const isProgramsOwn =
    kind === "variable" || kind === "new" || kind === "literal" || kind === "make" || kind === "buffer";
  return isProgramsOwn && (size % 16 === 0 || (pointers.length === 0 && size > 24)) ? 16 : align;
}

/** What the code after a recovery needs, the collector scans at every call. */
function keepScanned(fn: Func, slots: readonly Value[]): void {
  const landing = fn.blocks.find(({ exit }) => exit === Exit.Guard)?.succs[1];
  for (const { aux, pos } of slots) {
    if (landing !== undefined)
      fn.append(landing, Op.KeepAlive, Ty.Void, [fn.append(landing, Op.Slot, Ty.Ptr, [], pos, aux)], pos);
  }
}

export class Placer {
  private readonly allocator: CallInfo;
  private readonly layoutNames = new Map<Layout, string>();

  /** `define` is told of the data symbols that the code needs, some of them more than once. */
  constructor(
    private readonly arch: Arch,
    private readonly define: (symbol: DataSymbol) => void,
  ) {
    const signature = scalarSignature(arch, [Ty.Ptr], [Ty.Ptr]);
    this.allocator = { signature, callee: "runtime.alloc", context: false, leaks: "none" };
  }

  place(fn: Func, { onHeap, onlyRead }: Escapes): void {
    const shared = shareBytes(fn, onlyRead);
    const loose: Value[] = [];
    for (const block of fn.blocks) {
      const { values } = block;
      if (!values.some(isAbstract)) continue;
      block.values = [];
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (value.op === Op.Leak || shared.has(value)) continue;
        if (value.op !== Op.Alloc) block.values.push(value);
        else {
          if (value.alloc.name === looseDefer && !onHeap.has(value)) loose.push(value);
          const stores = onHeap.has(value) ? this.box(fn, block, value, values.slice(i + 1, i + 4)) : 0;
          if (stores === 0) this.placeOne(fn, block, value, onHeap.has(value));
          i += stores;
        }
      }
    }
    if (loose.length > 0) keepScanned(fn, loose);
  }

  /** Has the runtime fill the box, if it can. Gives the number of the following values that this replaces. */
  private box(fn: Func, block: Block, box: Value, following: readonly Value[]): number {
    const fills = (store: Value | undefined, word: number) =>
      store?.op === Op.Store && store.args[0] === box && store.aux === 8 * word;
    const entry = fills(following[0], 0) ? boxingFunction(box.alloc, following[0].args[1].type) : null;
    const stores = following.slice(0, entry?.words);
    if (entry === null || stores.length < entry.words || !stores.every(fills)) return 0;
    const { pos } = box;
    const widen = (part: Value): Value => {
      if (part.type === Ty.Ptr || part.type === Ty.I64) return part;
      if (!isFloatTy(part.type)) return fn.append(block, Op.ZeroExtend, Ty.I64, [part], pos);
      return widen(fn.append(block, Op.Bitcast, integerTy(sizeOfTy(part.type)), [part], pos));
    };
    const layout = this.layoutName(entry.words === 1 ? wordLayout : box.alloc.layout);
    const args = [fn.append(block, Op.Addr, Ty.Ptr, [], pos, 0, layout), ...stores.map(({ args }) => widen(args[1]))];
    const types = args.map(({ type }) => type);
    const signature = scalarSignature(this.arch, types, [Ty.Ptr]);
    const call = { ...this.allocator, signature, callee: `runtime.${entry.name}` };
    box.become(Op.Result, [fn.append(block, Op.Call, Ty.Void, args, pos, 0, call)]);
    block.values.push(box);
    return stores.length;
  }

  private placeOne(fn: Func, block: Block, object: Value, escapes: boolean): void {
    const { layout, zeroed } = object.alloc;
    const { pos } = object;
    if (layout.size === 0) {
      object.become(Op.Addr, [], 0, "runtime.zerobase");
      block.values.push(object);
    } else if (escapes && object.alloc.kind === "buffer") {
      object.become(Op.Const, [], 0, 0n);
      block.values.push(object);
    } else if (escapes) {
      const record = fn.append(block, Op.Addr, Ty.Ptr, [], pos, 0, this.layoutName(layout));
      const call = layout.size <= largestInRun ? this.allocator : { ...this.allocator, callee: "runtime.allocSlowly" };
      object.become(Op.Result, [fn.append(block, Op.Call, Ty.Void, [record], pos, 0, call)]);
      block.values.push(object);
    } else {
      object.become(Op.Slot, [], fn.slots.push({ size: layout.size, align: alignmentInFrame(object.alloc) }) - 1);
      block.values.push(object);
      if (zeroed) fn.append(block, Op.Zero, Ty.Void, [object], pos, 0, layout);
    }
  }

  private layoutName(layout: Layout): string {
    let name = this.layoutNames.get(layout);
    if (name === undefined) {
      const symbols = layoutSymbol(layout);
      for (const symbol of symbols) this.define(symbol);
      name = symbols[0].name;
      this.layoutNames.set(layout, name);
    }
    return name;
  }
}
