// The stores of a round, which come after all its loads. The fields of a record are put together first.

import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { Simd, simdAux, unsignedLane, vectorBits } from "../ssa/simd.ts";
import { mapChoice } from "./choices.ts";
import { refuse } from "./code.ts";
import type { Lanes } from "./lanes.ts";
import { mayBeNull, type Stream } from "./survey.ts";

/** Computes the records, and gives what writes them. A byte that the loop leaves alone is never written. */
export function prepareStore(lanes: Lanes, stream: Stream): () => void {
  const { v, integers, survey } = lanes;
  const { stride, stores } = stream;
  const fields = stores.filter((store) => store === stores.find(({ offset }) => offset === store.offset));
  const lastStores = fields.map((field) => survey.lastOf(stores.filter(({ offset }) => offset === field.offset)));
  const record = fields
    .map(({ offset, size }, index) => {
      const stored = mapChoice(lastStores[index], (store) => store?.args[1]);
      const x = lanes.choose(stored, (value) => lanes.valueOf(value));
      const isTop = offset + size === stride || fields.length === 1;
      return integers.shiftLeft(isTop ? x : integers.extend(x, 8 * size, false), 8 * offset);
    })
    .reduce((a, b) => integers.combine(Op.Or, a, b)).vector;
  const masked = (mask: Value, x: Value, laneSize: number) => () =>
    void v.code.add(
      Op.MaskedStore,
      Ty.Void,
      [lanes.addressOf(stream), mask, x],
      simdAux(Simd.Masked, unsignedLane(laneSize)),
    );

  const isWhole = fields.reduce((bytes, { size }) => bytes + size, 0) === stride;
  const isSure = !lastStores.some(mayBeNull);
  if (isWhole && isSure) return () => v.store(lanes.addressOf(stream), record, stride);
  if (isWhole && fields.length === 1 && stride === v.laneSize && (v.isAvx512 || (v.isAvx2 && stride >= 4)))
    return masked(v.plain(lanes.maskOfChoice(mapChoice(lastStores[0], (store) => store !== null))), record, stride);
  if (!isSure || !v.isAvx512 || v.count * stride < 16) refuse();
  const isWritten = (byte: number) =>
    fields.some(({ offset, size }) => byte % stride >= offset && byte % stride < offset + size);
  const type = v.packedType(stride);
  const mask = v.before.int(
    vectorBits(type, 1, (byte) => (isWritten(byte) ? -1n : 0n)),
    type,
  );
  return masked(mask, v.narrow(record, stride), 1);
}
