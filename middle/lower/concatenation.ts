// Concatenation of strings. A whole sum is one call of the runtime.

import { type BinaryExpr, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { leftChain } from "../../frontend/syntax/operands.ts";
import { arrayOf } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { stringType } from "../metadata/kinds.ts";
import type { Value } from "../ssa/ir.ts";
import { Ty } from "../ssa/ops.ts";
import { borrow, transientValue } from "./borrowing.ts";
import { type Builder, type Operand, within } from "./builder.ts";
import { readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";

/** Up to this many operands go in registers. If only one of them is not empty, it is the result. */
const mostInRegisters = 4;

const stringWords = [Ty.Ptr, Ty.I64];

function termsOf(f: Frame, sum: BinaryExpr): Expr[] {
  const chain = leftChain(sum, (link) => !f.hoisted.has(link));
  return [chain[0].x, ...chain.map((link) => link.y)].flatMap((term) => {
    const inner = unparen(term);
    return inner.kind === "Binary" && inner.value === null && !f.hoisted.has(term) ? termsOf(f, inner) : [term];
  });
}

/** Always copies the strings. */
function join(b: Builder, entry: string, strings: readonly Operand[], results: readonly Ty[]): Value[] {
  const array = b.temporary(arrayOf(stringType, strings.length), false);
  for (const [i, part] of strings.entries()) b.store(within(array, 16 * i, stringType), part);
  const count = b.int(strings.length);
  return b.runtime(entry, [b.buffer(), array.base, count, count], results);
}

export function concatenate(b: Builder, strings: readonly Operand[], type: Type, leaks: "result" | "first" = "result") {
  const words = strings.flatMap(({ parts }) => parts);
  return { type, parts: b.runtime(`concatstring${strings.length}`, [b.buffer(), ...words], stringWords, leaks) };
}

export function lowerConcatenation(f: Frame, sum: BinaryExpr): Operand {
  const { b } = f;
  const type = f.typeOf(sum);
  const terms = termsOf(f, sum);
  const borrows = terms.filter((term) => borrow(f, term)).length > 0;
  const strings = terms.map((term) => readValue(f, term));
  b.at(sum.pos);
  // Beside a constant that is not empty, no other operand can be the result.
  const hasText = terms.some(({ value }) => value?.kind === "string" && value.value !== "");
  if (terms.length <= mostInRegisters && (hasText || !borrows))
    return concatenate(b, strings, type, hasText ? "first" : "result");
  return { type, parts: join(b, "concatstringsIn", strings, stringWords) };
}

/** `[]byte(a + b)`, with no string in between. */
export function concatenateBytes(f: Frame, sum: BinaryExpr, type: Type): Operand {
  const strings = termsOf(f, sum).map((term) => transientValue(f, term));
  f.b.at(sum.pos);
  return { type, parts: join(f.b, "concatbytesIn", strings, [...stringWords, Ty.I64]) };
}
