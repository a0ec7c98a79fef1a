// `append` as an expression, and the assignments `x = append(x, ...)` that update x where it is.

import { compare } from "../../frontend/constant/index.ts";
import { builtinName, type CallExpr, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { isLogical } from "../../frontend/syntax/operands.ts";
import { identical, under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { elemOf, isString, rawPointerType } from "../metadata/kinds.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { isComparison } from "./arithmetic.ts";
import { targetPlace } from "./assign.ts";
import { transientValue } from "./borrowing.ts";
import type { Operand, Place } from "./builder.ts";
import { toInt64 } from "./convert.ts";
import { readValue, readValues } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce } from "./interfaces.ts";
import { isMapIndex } from "./maps.ts";
import { hoist, hoistOperands, hoistTarget, pinEntry } from "./order.ts";
import { appendSlice, appendValues, appendZeros } from "./slices.ts";

/** The n of `append(s, make([]T, n)...)`, which makes nothing. */
function countOfZeros(f: Frame, { spread, args }: CallExpr): Expr | null {
  const tail = spread ? unparen(args[1]) : null;
  if (tail?.kind !== "Call" || builtinName(tail) !== "make" || tail.args.length !== 2) return null;
  return f.hoisted.has(tail) ? null : tail.args[1];
}

function readTail(f: Frame, expr: Expr, type: Type): Operand {
  const tail = transientValue(f, expr);
  return isString(tail.type) ? tail : coerce(f.b, tail, type);
}

const rooms = new WeakMap<Value, Place>();

/**
 * Room in the frame for the first few elements of a slice that does not escape. A local variable has one buffer for as
 * long as it lives, which it may use once. So `s = append(s, x)` can have it inside a loop too.
 */
function takeRoom(f: Frame, slice: Expr): Value {
  const { b } = f;
  const name = unparen(slice);
  const storage = name.kind === "Ident" && name.obj?.kind === "var" ? f.locateVariable(name.obj).base : null;
  if (storage?.op !== Op.Alloc) return b.buffer();
  let room = rooms.get(storage);
  if (room === undefined) {
    const { block } = b;
    b.enter(storage.block);
    room = b.temporary(rawPointerType, false);
    b.write(room.base, 0, b.buffer());
    b.enter(block);
    rooms.set(storage, room);
  }
  const buffer = b.read(Ty.Ptr, room.base);
  b.write(room.base, 0, b.nil());
  return buffer;
}

export function lowerAppend(f: Frame, call: CallExpr): Operand {
  const { b } = f;
  const type = f.typeOf(call);
  const count = countOfZeros(f, call);
  if (count === null) hoistOperands(f, call);
  else for (const operand of [call.args[0], count]) hoist(f, operand);
  const [first, ...values] = (call.spread ? [call.args[0]] : call.args).flatMap((arg) => readValues(f, arg));
  const slice = coerce(b, first, type);
  const tail = count !== null ? readValue(f, count) : call.spread ? readTail(f, call.args[1], type) : null;
  b.at(call.pos);
  if (tail !== null) return count === null ? appendSlice(b, slice, tail) : appendZeros(b, slice, toInt64(b, tail));
  const elements = values.map((value) => coerce(b, value, elemOf(type)));
  return appendValues(b, slice, elements, { room: () => takeRoom(f, call.args[0]) });
}

/** Whether two expressions have the same value or are the same variable, with nothing in them to run. */
function isSame(f: Frame, first: Expr, second: Expr): boolean {
  const [a, b] = [unparen(first), unparen(second)];
  if (a.value !== null || b.value !== null) {
    if (a.value === null || b.value === null) return false;
    return identical(f.typeOf(a), f.typeOf(b)) && compare(a.value, "==", b.value);
  }
  switch (a.kind) {
    case "Ident":
      return b.kind === "Ident" && a.obj === b.obj && a.obj?.kind === "var";
    case "Selector":
      if (b.kind !== "Selector" || a.name.name !== b.name.name) return false;
      return a.selection === null ? isSame(f, a.name, b.name) : isSame(f, a.x, b.x);
    case "Unary":
      return b.kind === "Unary" && a.op === b.op && a.op !== "<-" && a.op !== "&" && isSame(f, a.x, b.x);
    case "Index":
      return b.kind === "Index" && isSame(f, a.x, b.x) && isSame(f, a.indices[0], b.indices[0]);
    case "Binary":
      if (b.kind !== "Binary" || a.op !== b.op || isLogical(a) || isComparison(a) || isString(f.typeOf(a)))
        return false;
      return isSame(f, a.y, b.y) && isSame(f, a.x, b.x);
    case "Call": {
      if (b.kind !== "Call" || !a.fun.isType || !b.fun.isType || !identical(f.typeOf(a), f.typeOf(b))) return false;
      const [to, from] = [f.typeOf(a), f.typeOf(a.args[0])];
      const copiesNothing = identical(under(to), under(from)) || (under(to).kind === "basic" && !isString(to));
      return copiesNothing && isSame(f, a.args[0], b.args[0]);
    }
    default:
      return false;
  }
}

/** A local variable is better off in registers. */
export function appendsInPlace(f: Frame, target: Expr, call: CallExpr): boolean {
  const isLocal = target.kind === "Ident" && target.obj?.kind === "var" && target.obj.role !== "global";
  if (builtinName(call) !== "append" || isLocal || (call.spread && !isMapIndex(f, target))) return false;
  return isSame(f, target, call.args[0]);
}

export function lowerAppendInPlace(f: Frame, target: Expr, call: CallExpr): void {
  const { b } = f;
  const entry = unparen(target);
  const type = f.typeOf(target);
  const rest = call.args.slice(1);
  const elem = call.spread ? null : elemOf(type);
  hoistTarget(f, entry);
  if (entry.kind === "Index" && isMapIndex(f, entry)) pinEntry(f, entry);
  for (const arg of rest) hoist(f, arg, elem);
  // Finding an entry may add it, and move the others, so the values are read first.
  const values = rest.map((arg) =>
    elem === null ? readTail(f, arg, type) : b.snapshot(coerce(b, readValue(f, arg), elem)),
  );
  const home = targetPlace(f, entry);
  b.at(call.pos);
  if (call.spread) b.store(home, appendSlice(b, b.load(home), values[0]));
  else appendValues(b, b.load(home), values, { home });
}
