// `defer` and `go`. Both take a func(): any other call is wrapped in a closure that holds its operands.
// docs/runtime-interface.md describes the defer frame and its nodes.

import { runtimeStructs } from "../../abi/runtime.ts";
import { builtinName, type CallStmt, unparen, withoutTypeArgs } from "../../frontend/syntax/ast.ts";
import type { Pos } from "../../frontend/syntax/source.ts";
import type { Variable } from "../closures/captures.ts";
import { layOutFuncval } from "../closures/rewrite.ts";
import { rawPointerType, underAs } from "../metadata/kinds.ts";
import { Exit, FuncFlag, type Layout, looseDefer, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { Builder, operandOf, placeAt } from "./builder.ts";
import { prepareCall } from "./calls.ts";
import { buildFuncval } from "./closures.ts";
import { evaluate } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { returnResults } from "./function.ts";

const { g: inG, deferFrame: inFrame, deferred: inNode } = runtimeStructs;
const nodeLayout: Layout = { size: 16, align: 8, pointers: [0, 1], stride: 16 };

/** Runs the nodes that remain if `pending`, unlinks the frame and returns. */
function emitEpilogue(f: Frame, frame: Value, pending: boolean): void {
  const { b } = f;
  if (pending) {
    const [loop, done] = [b.newBlock(), b.newBlock()];
    b.continueAt(loop);
    const node = b.read(Ty.Ptr, frame, inFrame.top);
    b.require(b.test(Op.Ne, node, b.nil()), done);
    b.write(frame, inFrame.top, b.read(Ty.Ptr, node, inNode.next));
    b.call(Op.CallClosure, b.read(Ty.Ptr, node, inNode.fn), [], []);
    b.jump(loop);
    b.enter(done);
  }
  b.write(b.emit(Op.GetG, Ty.Ptr, []), inG.deferFrame, b.read(Ty.I64, frame, inFrame.link));
  returnResults(f);
}

/** gc's limits for making the deferred calls at each return statement. Past them, it makes them at the closing brace. */
const mostDefersAtReturns = 8;
const mostCallsAtReturns = 15;

function callsAtReturns({ b, scope }: Frame): boolean {
  const { deferCount, returns, defersInLoop } = scope;
  if (defersInLoop || (b.fn.flags & (FuncFlag.Unoptimised | FuncFlag.Racing)) !== 0) return false;
  return deferCount <= mostDefersAtReturns && deferCount * returns.size <= mostCallsAtReturns;
}

/** A deferred call sees the line of its caller. So each return gets a copy of the code, or all share one, as with gc. */
function setEpilogue(f: Frame, emit: () => void): void {
  const { b } = f;
  if (callsAtReturns(f)) {
    f.epilogue = emit;
    return;
  }
  const [rest, shared] = [b.block, b.newBlock()];
  b.enter(shared);
  b.at(f.scope.body?.end ?? 0);
  emit();
  b.enter(rest);
  f.epilogue = () => b.jump(shared);
}

export function openDeferFrame(f: Frame, variable: Variable, end: Pos): void {
  const { b } = f;
  b.fn.flags |= FuncFlag.NoInline;
  const frame = f.declare(variable, null, true).base;
  const g = b.emit(Op.GetG, Ty.Ptr, []);
  // As integers, so that the frame does not escape.
  b.write(frame, inFrame.link, b.read(Ty.I64, g, inG.deferFrame));
  b.write(g, inG.deferFrame, b.emit(Op.PtrToInt, Ty.I64, [frame]));
  const [body, recovered] = [b.newBlock(), b.newBlock()];
  b.end(Exit.Guard, [frame], [body, recovered]);
  b.at(end);
  b.enter(recovered);
  emitEpilogue(f, frame, true);
  b.enter(body);
  setEpilogue(f, () => emitEpilogue(f, frame, !f.scope.defersAreStatic));
}

function asFuncval(f: Frame, stmt: CallStmt): Value {
  const { b } = f;
  const call = unparen(stmt.call);
  if (call.kind !== "Call") throw new Error(`${stmt.kind} without a call`);
  const fun = withoutTypeArgs(call.fun);
  if (builtinName(call) === null && (fun.kind !== "Selector" || fun.selection?.obj.kind !== "func")) {
    const { params, results } = underAs(f.typeOf(fun), "func");
    if (params.length + results.length === 0) return evaluate(f, fun).parts[0];
  }
  const { operands, invoke } = prepareCall(f, call, true);
  const name = `${b.fn.name}.${stmt.kind.toLowerCase()}wrap${++f.wrapperCount}`;
  const flags = f.declaration.flags | FuncFlag.Wrapper;
  const wrapper = new Builder(b.symbols, name, { params: [], results: [] }, flags, b.symbols.position(stmt.pos));
  const context = wrapper.emit(Op.Context, Ty.Ptr, []);
  const { offsets } = layOutFuncval(operands.map(({ type }) => type));
  invoke(
    wrapper,
    operands.map(({ type }, i) => wrapper.load(placeAt(context, type, offsets[i]))),
  );
  wrapper.return([]);
  return buildFuncval(b, name, operands);
}

export function lowerGo(f: Frame, stmt: CallStmt): void {
  const fn = asFuncval(f, stmt);
  f.b.at(stmt.pos);
  f.b.leak(operandOf(rawPointerType, fn));
  f.b.runtime("newproc", [fn]);
}

export function lowerDefer(f: Frame, stmt: CallStmt): void {
  const { b, epilogue } = f;
  const { deferFrame, defersAreStatic } = f.scope.home;
  if (deferFrame === null) throw new Error("a defer was not analysed");
  const fn = asFuncval(f, stmt);
  b.at(stmt.pos);
  const frame = f.placeOf(deferFrame).base;
  const node = b.allocate(nodeLayout, "defer", defersAreStatic ? "defer" : looseDefer, false, true);
  const earlier = b.read(Ty.Ptr, frame, inFrame.top);
  // A node in a loop is on the heap. It is dead when the function returns, so the earlier ones need not follow it there.
  const hidden = () => b.emit(Op.IntToPtr, Ty.Ptr, [b.emit(Op.PtrToInt, Ty.I64, [earlier])]);
  b.write(node, inNode.next, defersAreStatic ? earlier : hidden());
  b.write(node, inNode.fn, fn);
  b.write(frame, inFrame.top, node);
  if (!defersAreStatic || epilogue === null) return;
  // Every return from here on has this call pending, so it is made directly, and may be inlined.
  setEpilogue(f, () => {
    b.write(frame, inFrame.top, earlier);
    b.call(Op.CallClosure, fn, [], []);
    epilogue();
  });
}
