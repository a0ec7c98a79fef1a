// Rules about addresses, read-only data, checks and calls. Those on calls turn a known funcval or itab into a direct
// call, which is what lets the inliner see through closures and interfaces.

import { rootOf, withoutViews } from "../analysis/aliases.ts";
import { boundCode, isClosureObject, operationOf } from "../analysis/calls.ts";
import { endOf, isNearSymbol, visibleAddress } from "../metadata/data.ts";
import { signed } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { isFloatTy, isIndexBound, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { constantOperand, isConstant, isNeverNil, type Rewriter, type Rules } from "./rewriter.ts";

const largestOffset = 2 ** 28;
/** Copies and fills up to this size are done inline. */
const largestInlineCall = 128n;

const isSmall = (offset: bigint | number) => offset > -largestOffset && offset < largestOffset;

function addPointer({ args: [base, offset] }: Value, r: Rewriter): Value | null {
  if (offset.op !== Op.Const) return null;
  if (offset.bits === 0n) return base;
  if (base.op === Op.Addr && isNearSymbol(base.aux + Number(offset.bits)))
    return r.address(base.symbol, base.aux + Number(offset.bits));
  const earlier = constantOperand(base, Op.AddPtr);
  return earlier === null ? null : r.make(Op.AddPtr, Ty.Ptr, base.args[0], r.constant(Ty.I64, earlier + offset.bits));
}

function absorbOffset(access: Value): null {
  const offset = constantOperand(access.args[0], Op.AddPtr);
  if (offset === null || !isSmall(offset) || !isSmall(access.aux)) return null;
  // A load straight from the funcval reads a capture, wherever it is moved to. An index may be out of range.
  if (access.args[0].args[0].op === Op.Context) return null;
  access.aux += Number(offset);
  access.args[0] = access.args[0].args[0];
  return null;
}

function readConstantData(r: Rewriter, address: Value, offset: number, type: Ty): Value | null {
  const data = address.op === Op.Addr ? r.context.data(address.symbol) : null;
  const start = address.aux + offset;
  const size = sizeOfTy(type);
  if (data === null || !data.readOnly || start < 0 || start + size > data.size) return null;
  let bits = 0n;
  for (const datum of data.contents) {
    if (datum.offset >= start + size) break;
    if (endOf(datum) <= start) continue;
    if (datum.kind !== "bytes") {
      const symbol = datum.offset === start && type === Ty.Ptr ? visibleAddress(data, datum) : null;
      return symbol === null ? null : r.address(symbol, datum.kind === "address" ? datum.addend : 0);
    }
    for (let i = 0; i < size; i++)
      bits |= BigInt(datum.bytes.charCodeAt(start + i - datum.offset) || 0) << BigInt(8 * i);
  }
  return r.constant(type, isFloatTy(type) ? bits : signed(type, bits));
}

function load({ type, aux, args: [address] }: Value, r: Rewriter): Value | null {
  if (!isClosureObject(address)) return readConstantData(r, address, aux, type);
  const captured = r.captured(address, aux);
  return captured?.type === type ? captured : null;
}

function makeDirect(call: Value, callee: string, context: boolean): null {
  call.become(Op.Call, context ? call.args : call.args.slice(1), 0, { ...call.call, callee, context });
  return null;
}

function callClosure(call: Value, r: Rewriter): null {
  const [funcval] = call.args;
  const known = isClosureObject(funcval) ? funcval.alloc.name : boundCode(r.fn, funcval);
  if (known !== null) return makeDirect(call, known, true);
  const code = readConstantData(r, funcval, 0, Ty.Ptr);
  return code?.op === Op.Addr ? makeDirect(call, code.symbol, false) : null;
}

function boundsCheck({ aux, args: [x, y] }: Value): Value | null {
  const strict = isIndexBound(aux);
  if (!strict && (x === y || isConstant(x, 0n))) return x;
  return x.op === Op.Const && y.op === Op.Const && x.bits >= 0n && x.bits < y.bits + (strict ? 0n : 1n) ? x : null;
}

/** After escape analysis, which would take a `Move` for a flow of every pointer. */
function callOfC(call: Value, r: Rewriter): Value | null {
  const [operation, { signature }] = [operationOf(call), call.call];
  const [to, from, count] = call.args;
  const isMove = operation === "copy" || operation === "copy pointers";
  const isZero = operation === "fill" && isConstant(from, 0n);
  if (!r.context.escapesKnown || signature.results.length > 0 || !(isMove || isZero)) return null;
  if (count.op !== Op.Const || count.bits < 0n || count.bits > largestInlineCall) return null;
  const size = Number(count.bits);
  call.become(isMove ? Op.Move : Op.Zero, isMove ? [to, from] : [to], 0, {
    size,
    align: 1,
    pointers: operation === "copy pointers" && size > 0 ? [0] : [],
    stride: operation === "copy pointers" ? 8 : size,
  });
  return null;
}

/** A view matters only to what writes integers through it, or passes it on. */
function seeThroughViews({ op, args }: Value): null {
  for (let i = op === Op.Move ? 1 : 0; i < args.length; i++)
    if (args[i].op === Op.View) args[i] = withoutViews(args[i]);
  return null;
}

function storeThroughView({ aux, args }: Value): null {
  if (args[0].op !== Op.View) return null;
  const [object, stored] = [withoutViews(args[0]), args[1]];
  const layout = object.op === Op.Alloc ? object.alloc.layout : null;
  const missesPointers = layout !== null && !layout.pointers.includes(Math.floor((aux % layout.stride) / 8));
  if (missesPointers || stored.type === Ty.Ptr || stored.op === Op.Const || isFloatTy(stored.type)) args[0] = object;
  return null;
}

function view({ args: [address] }: Value): Value | null {
  const root = rootOf(address);
  return address.op === Op.Const || (root.op === Op.Alloc && root.alloc.layout.pointers.length === 0) ? address : null;
}

const readsAddress = [Op.Load, Op.AtomicLoad, Op.NilCheck, Op.Eq, Op.Ne, Op.PtrToInt, Op.KeepAlive, Op.Leak];

/** gc still has these checks when it orders the operands of sums. */
export const derivedPointerRules: Rules = [
  [[Op.NilCheck], ({ args: [a] }) => (a.op === Op.AddPtr && a.args[0].op !== Op.Const ? a : null)],
];

export const memoryRules: Rules = [
  [[Op.AddPtr], addPointer],
  [[Op.View], view],
  [[Op.Load, Op.Store, Op.WatchRead, Op.WatchWrite], absorbOffset],
  [[...readsAddress, Op.Move, Op.Zero, Op.WatchRead, Op.WatchWrite], seeThroughViews],
  [[Op.Store], storeThroughView],
  [[Op.Load, Op.Store], absorbOffset],
  [[Op.Load, Op.LoadMethod], load],
  [[Op.Move], ({ args: [to, from] }) => (to === from ? to : null)],
  [[Op.IntToPtr], ({ args: [a] }, r) => (a.op === Op.PtrToInt && r.context.escapesKnown ? a.args[0] : null)],
  [[Op.PtrToInt], ({ args: [a] }, r) => (a.op === Op.IntToPtr && r.context.escapesKnown ? a.args[0] : null)],
  [[Op.NilCheck], ({ args: [a] }) => (isNeverNil(a) ? a : null)],
  [[Op.Leak, Op.KeepAlive], ({ args: [a] }) => (a.op === Op.Const || a.op === Op.Addr ? a : null)],
  [[Op.Check], ({ args: [a] }) => (isConstant(a, 1n) ? a : null)],
  [[Op.BoundsCheck], boundsCheck],
  [[Op.CallClosure], callClosure],
  [[Op.CallCode], (call) => (call.args[0].op === Op.Addr ? makeDirect(call, call.args[0].symbol, false) : null)],
  [[Op.CallC], callOfC],
];
