// Constants as machine values.

import { type Constant, imag, real, toFloat32, toFloat64, toInt } from "../../frontend/constant/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { shapeOf } from "../metadata/shape.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Builder, floatBits, type Operand, operandOf } from "./builder.ts";

/** The bits of each scalar of a boolean or a number. */
export function constantBits(value: Constant, type: Type): bigint[] {
  if (value.kind === "bool") return [value.value ? 1n : 0n];
  return (shapeOf(type).scalars ?? []).map((scalar, index) => {
    if (!isFloatTy(scalar.type)) return BigInt.asIntN(8 * sizeOfTy(scalar.type), toInt(value) ?? 0n);
    const part = index === 0 ? real(value) : imag(value);
    // A constant that underflows is zero, never minus zero.
    return floatBits(scalar.type, (scalar.type === Ty.F32 ? toFloat32(part) : toFloat64(part)) || 0);
  });
}

export function constantOperand(b: Builder, value: Constant, type: Type): Operand {
  if (value.kind === "string") {
    return operandOf(
      type,
      value.value === "" ? b.nil() : b.symbol(b.symbols.bytes(value.value)),
      b.int(value.value.length),
    );
  }
  const scalars = shapeOf(type).scalars ?? [];
  return { type, parts: constantBits(value, type).map((bits, i) => b.emit(Op.Const, scalars[i].type, [], 0, bits)) };
}
