// `for` statements, and ranges over everything but functions.

import type { ForStmt, RangeStmt, Stmt } from "../../frontend/syntax/ast.ts";
import { makesCall } from "../../frontend/syntax/operands.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { declaredBy, type Variable } from "../closures/captures.ts";
import {
  boolType,
  elemOf,
  intType,
  isArray,
  isInteger,
  isPointer,
  isSigned,
  isString,
  runeType,
  underAs,
} from "../metadata/kinds.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { assignValues, isBlank } from "./assign.ts";
import { isBenchmarkLoop } from "./benchmark-loops.ts";
import { type Operand, operandOf, placeAt } from "./builder.ts";
import { receive } from "./channels.ts";
import { branchOn, evaluate } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { elementsOf } from "./indexing.ts";
import { coerce } from "./interfaces.ts";
import { startIteration } from "./maps.ts";
import { lowerRangeFunc } from "./range-func.ts";
import { lowerStatement } from "./stmt.ts";

/** `head` runs before the body and may leave for `done`; `step` runs after it. */
function loop(f: Frame, stmt: ForStmt | RangeStmt, head: (done: Block) => void, step: () => void): void {
  const { b } = f;
  const [header, next, done] = [b.newBlock(), b.newBlock(), b.newBlock()];
  f.targets.set(stmt, { break: done, continue: next });
  b.continueAt(header);
  head(done);
  const benchmarks = stmt.kind === "For" && isBenchmarkLoop(stmt.cond) ? 1 : 0;
  f.benchmarkLoops += benchmarks;
  lowerStatement(f, stmt.body);
  f.benchmarkLoops -= benchmarks;
  b.continueAt(next);
  b.at(stmt.pos);
  step();
  b.jump(header);
  b.enter(done);
}

/** The variables of an init statement of which it can be seen that each iteration has its own. */
function observableLoopVariables(f: Frame, init: Stmt | null): Variable[] {
  if (init?.kind !== "Assign" || !f.declaration.hasPerIterationVariables(init.pos)) return [];
  const declared = init.lhs.map(declaredBy).filter((obj) => obj !== null);
  return declared.map((obj) => f.variableOf(obj)).filter((variable) => variable.isShared && !variable.byValue);
}

export function lowerFor(f: Frame, stmt: ForStmt): void {
  const { b } = f;
  lowerStatement(f, stmt.init);
  const test = (done: Block) => {
    const body = b.newBlock();
    if (stmt.cond === null) b.jump(body);
    else branchOn(f, stmt.cond, body, done);
    b.enter(body);
  };
  const variables = observableLoopVariables(f, stmt.init);
  if (variables.length === 0) {
    loop(f, stmt, test, () => lowerStatement(f, stmt.post));
    return;
  }
  // An iteration copies the last one's variables and then runs the post statement on its copies.
  const carriers = variables.map(({ type }) => b.temporary(type, false));
  const started = b.temporary(boolType, true);
  const carry = () => {
    for (const [i, variable] of variables.entries()) b.store(carriers[i], b.load(f.placeOf(variable)));
  };
  carry();
  const head = (done: Block) => {
    for (const [i, variable] of variables.entries()) f.declare(variable, b.load(carriers[i]));
    const stepped = b.newBlock();
    b.require(b.load(started).parts[0], stepped);
    lowerStatement(f, stmt.post);
    b.continueAt(stepped);
    b.write(started.base, 0, b.bool(true));
    test(done);
  };
  loop(f, stmt, head, carry);
}

export function lowerRange(f: Frame, stmt: RangeStmt): void {
  const type = f.typeOf(stmt.x);
  const { kind } = under(type);
  if (kind === "func") return lowerRangeFunc(f, stmt);
  const assign = iterationVariables(f, stmt);
  if (kind === "map") return rangeOverMap(f, stmt, assign);
  if (kind === "chan") return rangeOverChannel(f, stmt, assign);
  if (isString(type)) return rangeOverString(f, stmt, assign);
  if (isInteger(type)) return count(f, stmt, evaluate(f, stmt.x), (index) => assign([() => index]));
  return rangeOverElements(f, stmt, type, assign);
}

/** Each value is read only if a variable takes it. */
type Assign = (values: readonly (() => Operand)[]) => void;

function iterationVariables(f: Frame, { lhs, define, pos }: RangeStmt): Assign {
  const wanted = [...lhs.keys()].filter((i) => !isBlank(lhs[i]));
  const targets = wanted.map((i) => lhs[i]);
  if (!define || f.declaration.hasPerIterationVariables(pos)) {
    return (values) => assignValues(f, targets, () => wanted.map((i) => values[i]()));
  }
  const places = targets.map(declaredBy).map((obj) => (obj === null ? null : f.declare(f.variableOf(obj), null)));
  return (values) => {
    for (const [i, place] of places.entries())
      if (place !== null) f.b.store(place, coerce(f.b, values[wanted[i]](), place.type));
  };
}

function count(f: Frame, stmt: RangeStmt, limit: Operand, enter: (index: Operand) => void): void {
  const { b } = f;
  const counter = b.temporary(limit.type, true);
  const head = (done: Block) => {
    const index = b.load(counter);
    b.require(b.test(isSigned(limit.type) ? Op.LtS : Op.LtU, index.parts[0], limit.parts[0]), done);
    enter(index);
  };
  loop(f, stmt, head, () =>
    b.write(counter.base, 0, b.op(Op.Add, b.load(counter).parts[0], b.int(1, limit.parts[0].type))),
  );
}

function rangeOverElements(f: Frame, stmt: RangeStmt, type: Type, assign: Assign): void {
  const { b } = f;
  const array = isPointer(type) ? elemOf(type) : type;
  const wantsElements = stmt.lhs.length > 1 && !isBlank(stmt.lhs[1]);
  // An array whose elements are not wanted is evaluated only if its length is no constant.
  const x = wantsElements || !isArray(array) || makesCall(stmt.x) ? b.snapshot(evaluate(f, stmt.x)) : b.zero(intType);
  const length = isArray(array) ? b.int(underAs(array, "array").length) : x.parts[1];
  b.at(stmt.pos);
  count(f, stmt, operandOf(intType, length), (index) =>
    assign([() => index, () => b.load(b.element(elementsOf(b, x).base, index.parts[0], elemOf(array)))]),
  );
}

function rangeOverString(f: Frame, stmt: RangeStmt, assign: Assign): void {
  const { b } = f;
  const [base, length] = evaluate(f, stmt.x).parts;
  const position = b.temporary(intType, true);
  const head = (done: Block) => {
    const index = b.load(position);
    const [at] = index.parts;
    b.require(b.test(Op.LtS, at, length), done);
    const first = b.read(Ty.I8, b.op(Op.AddPtr, base, at));
    const ascii = (): Value[] => [b.resize(first, Ty.I32, false), b.op(Op.Add, at, b.int(1))];
    const decode = () => b.runtime("decoderune", [base, length, at], [Ty.I32, Ty.I64]);
    const [rune, next] = b.choose(b.test(Op.LeS, b.int(0, Ty.I8), first), ascii, decode, 1);
    b.write(position.base, 0, next);
    assign([() => index, () => operandOf(runeType, rune)]);
  };
  loop(f, stmt, head, () => {});
}

function rangeOverMap(f: Frame, stmt: RangeStmt, assign: Assign): void {
  const { b } = f;
  const map = evaluate(f, stmt.x);
  const { key, elem } = underAs(map.type, "map");
  b.at(stmt.pos);
  const iterator = startIteration(b, map);
  const head = (done: Block) => {
    b.require(b.test(Op.Ne, b.read(Ty.Ptr, iterator), b.nil()), done);
    assign([key, elem].map((type, i) => () => b.load(placeAt(b.read(Ty.Ptr, iterator, 8 * i), type))));
  };
  loop(f, stmt, head, () => b.runtime("mapIterNext", [iterator]));
}

function rangeOverChannel(f: Frame, stmt: RangeStmt, assign: Assign): void {
  const chan = evaluate(f, stmt.x);
  const head = (done: Block) => {
    f.b.at(stmt.pos);
    const [value, ok] = receive(f.b, chan);
    f.b.require(ok, done);
    assign([() => value]);
  };
  loop(f, stmt, head, () => {});
}
