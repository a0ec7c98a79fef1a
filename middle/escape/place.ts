// Carries out the verdicts of escape analysis: each `Alloc` becomes a stack slot or a call of the allocator.

import type { DataSymbol } from "../data.ts";
import { layoutSymbol } from "../layout.ts";
import type { Block, CallInfo, Func, Layout, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";

const isAbstract = ({ op }: Value): boolean => op === Op.Alloc || op === Op.Leak;

export class Placer {
  private readonly allocator: CallInfo;
  private readonly layoutNames = new Map<Layout, string>();

  /** `define` is told of the data symbols that the code needs, some of them more than once. */
  constructor(
    arch: Arch,
    private readonly define: (symbol: DataSymbol) => void,
  ) {
    const signature = scalarSignature(arch, [Ty.Ptr], [Ty.Ptr]);
    this.allocator = { signature, callee: "runtime.alloc", context: false, leaks: "none" };
  }

  place(fn: Func, onHeap: ReadonlySet<Value>): void {
    for (const block of fn.blocks) {
      const { values } = block;
      if (!values.some(isAbstract)) continue;
      block.values = [];
      for (const value of values) {
        if (value.op === Op.Alloc) this.placeOne(fn, block, value, onHeap.has(value));
        else if (value.op !== Op.Leak) block.values.push(value);
      }
    }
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
