// A range over a function. The body becomes the closure `yield`. It keeps a state, by which misbehaving iterators
// are caught, and to leave more than the loop it records a number, which the loop's function acts on afterwards.

import type { RangeStmt } from "../../frontend/syntax/ast.ts";
import { boolType, underAs } from "../metadata/kinds.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { assignValues } from "./assign.ts";
import { closureValue, literalOf, openLiteral } from "./closures.ts";
import { boolOperand, evaluate } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { paramTypes } from "./methods.ts";
import { lowerStatement } from "./stmt.ts";
import { weighSource } from "./weight.ts";

/** The numbers of internal/abi's RF_ constants. */
enum State {
  Done,
  Ready,
  Running,
  Exhausted,
  MissingPanic,
}
const stateInControl = 0;
const exitInControl = 8;

function controlOf(f: Frame): Value {
  if (f.scope.control === null) throw new Error("a jump leaves its function");
  return f.placeOf(f.scope.control).base;
}

function yieldResult(f: Frame, goesOn: boolean): void {
  f.b.write(controlOf(f), stateInControl, f.b.int(goesOn ? State.Ready : State.Done));
  f.b.return([boolOperand(f.b.bool(goesOn))]);
}

/** Stops the loop, after which its function does `resume`. */
export function leaveRangeBody(f: Frame, resume: (outer: Frame) => void): void {
  f.b.write(controlOf(f), exitInControl, f.b.int(f.exits.push(resume)));
  yieldResult(f, false);
}

function lowerYield(f: Frame, stmt: RangeStmt, assignVariables: () => void): void {
  const { b } = f;
  if (b.fuses) b.fn.sourceWeight = weighSource(f);
  const state = b.read(Ty.I64, controlOf(f), stateInControl);
  b.write(controlOf(f), stateInControl, b.int(State.Running));
  b.panicUnless(b.test(Op.Eq, state, b.int(State.Ready)), () => b.runtime("panicrangestate", [state]));
  const [next, done] = [b.newBlock(), b.newBlock()];
  f.targets.set(stmt, { break: done, continue: next });
  assignVariables();
  lowerStatement(f, stmt.body);
  b.continueAt(next);
  yieldResult(f, true);
  b.enter(done);
  yieldResult(f, false);
}

export function lowerRangeFunc(f: Frame, stmt: RangeStmt): void {
  const { b } = f;
  const iterator = evaluate(f, stmt.x);
  const [yieldType] = paramTypes(underAs(iterator.type, "func"));
  const literal = literalOf(f.declaration, stmt);
  const [body, params] = openLiteral(f.declaration, literal, {
    params: paramTypes(underAs(yieldType, "func")),
    results: [boolType],
  });
  lowerYield(body, stmt, () => assignValues(body, stmt.lhs, () => params));

  if (literal.scope.control === null) throw new Error("a range body has no control variable");
  b.at(stmt.pos);
  const control = f.declare(literal.scope.control, null).base;
  b.write(control, stateInControl, b.int(State.Ready));
  b.call(Op.CallClosure, iterator.parts[0], [closureValue(f, literal.plan, yieldType)], []);
  const finished = b.test(Op.Ne, b.read(Ty.I64, control, stateInControl), b.int(State.Running));
  b.panicUnless(finished, () => b.runtime("panicrangestate", [b.int(State.MissingPanic)]));
  b.write(control, stateInControl, b.int(State.Exhausted));
  // gc leaves from the loop's closing brace, where deferred calls find their caller.
  b.at(stmt.body.end);
  body.exits.forEach((resume, i) => {
    const otherwise = b.newBlock();
    b.require(b.test(Op.Eq, b.read(Ty.I64, control, exitInControl), b.int(i + 1)), otherwise);
    resume(f);
    b.enter(otherwise);
  });
}
