// Allocations that turn out, after inlining and simplifying, to have constant contents or a constant size. This runs
// before escape analysis, so that its verdicts are about what is left.

import { createHash } from "node:crypto";
import { operationOf } from "../analysis/calls.ts";
import type { DataSymbol } from "../metadata/data.ts";
import { DataWriter } from "../metadata/data-writer.ts";
import { sizeInLayout } from "../metadata/layout-records.ts";
import { plainLayout } from "../metadata/shape.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { Op, sizeOfTy } from "../ssa/ops.ts";

export interface DataSource {
  data(symbol: string): DataSymbol | null;
  require(symbol: DataSymbol): void;
}

const largestRoom = 64 * 1024;

/** A `make` whose capacity is known gets a buffer that holds it all. */
function fitBuffer(call: Value, source: DataSource): void {
  const [buffer, elem, , capacity] = call.args;
  const record = elem.op === Op.Addr && capacity.op === Op.Const ? source.data(elem.symbol) : null;
  const size = record === null ? 0 : sizeInLayout(record) * Number(capacity.bits);
  if (buffer.op !== Op.Alloc || size <= buffer.alloc.layout.size || size > largestRoom) return;
  buffer.payload = { ...buffer.alloc, layout: plainLayout(size, 8) };
  call.payload = { ...call.call, callee: "runtime.makesliceExact" };
}

function readOnlyCopy({ alloc: { layout } }: Value, stores: readonly Value[]): DataSymbol {
  const out = new DataWriter();
  for (const { aux, args } of stores) {
    const part = args[1];
    if (part.op === Op.Addr) out.address(aux, part.symbol, part.aux);
    else out.integer(aux, sizeOfTy(part.type), part.bits);
  }
  const { size, align } = layout;
  const contents = out.finish();
  const digest = createHash("sha256").update(JSON.stringify([size, align, contents]));
  const name = `go:box.${digest.digest("hex").slice(0, 24)}`;
  return { name, size, align, readOnly: true, shared: true, contents, roots: null, typelink: null };
}

const isConstant = ({ op }: Value): boolean => op === Op.Const || op === Op.Addr;

export function settleConstantObjects(fn: Func, source: DataSource): void {
  for (const block of fn.blocks) {
    // The copy that an interface points at is written once, where it is made: by stores, or else by one `Move`.
    let boxes: Map<Value, Value[]> | null = null;
    for (const value of block.values) {
      if (operationOf(value) === "make slice") fitBuffer(value, source);
      else if (value.op === Op.Store) boxes?.get(value.args[0])?.push(value);
      else if (value.op === Op.Alloc && value.alloc.kind === "box") boxes = (boxes ?? new Map()).set(value, []);
    }
    if (boxes === null) continue;
    const needless = new Set<Value>();
    for (const [box, stores] of boxes) {
      if (stores.length === 0 || !stores.every(({ args }) => isConstant(args[1]))) continue;
      const symbol = readOnlyCopy(box, stores);
      source.require(symbol);
      box.become(Op.Addr, [], 0, symbol.name);
      for (const store of stores) needless.add(store);
    }
    if (needless.size > 0) block.values = block.values.filter((value) => !needless.has(value));
  }
}
