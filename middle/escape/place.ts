// Carries out the verdicts of escape analysis: each `Alloc` becomes a stack slot or a call of the allocator.

import type { DataSymbol } from "../data.ts";
import { layoutSymbol } from "../layout.ts";
import type { Block, CallInfo, Func, Layout, Value } from "../ssa/ir.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import type { Escapes } from "./analyse.ts";
import { shareBytes } from "./share-bytes.ts";

const isAbstract = ({ op }: Value): boolean => op === Op.Alloc || op === Op.Leak;

const wordLayout: Layout = { size: 8, align: 8, pointers: [], stride: 8 };

function boxesInteger({ alloc, id }: Value, next: Value | undefined): boolean {
  if (alloc.kind !== "box" || next?.op !== Op.Store || next.args[0].id !== id) return false;
  const { type } = next.args[1];
  return type !== Ty.Ptr && !isFloatTy(type) && sizeOfTy(type) === alloc.layout.size;
}

export class Placer {
  private readonly allocator: CallInfo;
  private readonly wordAllocator: CallInfo;
  private readonly layoutNames = new Map<Layout, string>();

  /** `define` is told of the data symbols that the code needs, some of them more than once. */
  constructor(
    arch: Arch,
    private readonly define: (symbol: DataSymbol) => void,
  ) {
    const signature = scalarSignature(arch, [Ty.Ptr], [Ty.Ptr]);
    this.allocator = { signature, callee: "runtime.alloc", context: false, leaks: "none" };
    const takesWord = scalarSignature(arch, [Ty.Ptr, Ty.I64], [Ty.Ptr]);
    this.wordAllocator = { ...this.allocator, signature: takesWord, callee: "runtime.allocWord" };
  }

  place(fn: Func, { onHeap, onlyRead }: Escapes): void {
    const shared = shareBytes(fn, onlyRead);
    for (const block of fn.blocks) {
      const { values } = block;
      if (!values.some(isAbstract)) continue;
      block.values = [];
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (value.op === Op.Leak || shared.has(value)) continue;
        if (value.op !== Op.Alloc) block.values.push(value);
        else if (onHeap.has(value) && boxesInteger(value, values[i + 1]))
          this.boxInteger(fn, block, value, values[++i]);
        else this.placeOne(fn, block, value, onHeap.has(value));
      }
    }
  }

  /** The runtime has boxes ready for small integers. */
  private boxInteger(fn: Func, block: Block, box: Value, { args: [, integer] }: Value): void {
    const { pos } = box;
    const record = fn.append(block, Op.Addr, Ty.Ptr, [], pos, 0, this.layoutName(wordLayout));
    const word = integer.type === Ty.I64 ? integer : fn.append(block, Op.ZeroExtend, Ty.I64, [integer], pos);
    box.become(Op.Result, [fn.append(block, Op.Call, Ty.Void, [record, word], pos, 0, this.wordAllocator)]);
    block.values.push(box);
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
      object.become(Op.Result, [fn.append(block, Op.Call, Ty.Void, [record], pos, 0, this.allocator)]);
      block.values.push(object);
    } else {
      object.become(Op.Slot, [], fn.slots.push({ size: layout.size, align: layout.align }) - 1);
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
