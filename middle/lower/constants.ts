// Constants as machine values.

import type { CompositeLit } from "../../frontend/ast.ts";
import { type Constant, imag, real, toFloat32, toFloat64, toInt } from "../../frontend/constant.ts";
import { under } from "../../frontend/type-ops.ts";
import type { Type } from "../../frontend/types.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { isInterface } from "../types/kinds.ts";
import { shapeOf } from "../types/shape.ts";
import { type Builder, floatBits, type Operand, operandOf } from "./builder.ts";
import { membersOf } from "./composite.ts";
import { readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";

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

/** A small struct whose fields are all constants has constant parts, and so needs no allocation in an interface. */
export function constantStruct(f: Frame, lit: CompositeLit): Operand | null {
  const type = f.typeOf(lit);
  const { scalars } = shapeOf(type);
  if (scalars === null || under(type).kind !== "struct") return null;
  const members = membersOf(lit, type).filter(({ isBlank }) => !isBlank);
  if (lit.elements.some(({ value }) => value.value === null) || members.some((each) => isInterface(each.type)))
    return null;
  const parts = [...f.b.zero(type).parts];
  for (const { value, offset } of members) {
    const first = scalars.findIndex((scalar) => scalar.offset === offset);
    for (const [i, part] of readValue(f, value).parts.entries()) parts[first + i] = part;
  }
  return { type, parts };
}
