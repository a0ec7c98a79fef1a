// Sends, receives and `select`.

import { type Expr, type SelectStmt, type SendStmt, type Stmt, unparen } from "../../frontend/syntax/ast.ts";
import { elemOf } from "../metadata/kinds.ts";
import { arrayLayout } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { assignValues } from "./assign.ts";
import type { Builder, Operand, Place } from "./builder.ts";
import { boolOperand, evaluate, evaluateAs } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { lowerStatements } from "./stmt.ts";

export function receiveValue(b: Builder, chan: Operand): Operand {
  const place = b.temporary(elemOf(chan.type), true);
  b.runtime("chanrecv1", [chan.parts[0], place.base]);
  return b.load(place);
}

export function receive(b: Builder, chan: Operand): [Operand, Value] {
  const place = b.temporary(elemOf(chan.type), true);
  const [ok] = b.runtime("chanrecv2", [chan.parts[0], place.base], [Ty.I8]);
  return [b.load(place), ok];
}

function offer(b: Builder, sent: Operand): Place {
  b.leak(sent);
  return b.spill(b.snapshot(sent));
}

export function lowerSend(f: Frame, stmt: SendStmt): void {
  const type = f.typeOf(stmt.chan);
  const [channel, sent] = evaluateAs(f, [stmt.chan, stmt.value], [type, elemOf(type)]);
  const place = offer(f.b, sent);
  f.b.at(stmt.pos);
  f.b.runtime("chansend1", [channel.parts[0], f.b.addressOf(place)]);
}

interface Case {
  readonly comm: Stmt;
  readonly body: readonly Stmt[];
  readonly operands: readonly [channel: Value, place: Place];
}

/** Unlike a send statement, a case has read its channel before it evaluates the value. */
function caseOperands(f: Frame, comm: Stmt): Case["operands"] {
  if (comm.kind === "Send") {
    const channel = evaluate(f, comm.chan);
    return [channel.parts[0], offer(f.b, evaluateAs(f, [comm.value], [elemOf(channel.type)])[0])];
  }
  const received: Expr | null =
    comm.kind === "Expr" ? unparen(comm.x) : comm.kind === "Assign" ? unparen(comm.rhs[0]) : null;
  if (received?.kind !== "Unary") throw new Error("a select case is no send or receive");
  const channel = evaluate(f, received.x);
  return [channel.parts[0], f.b.temporary(elemOf(channel.type), true)];
}

const caseLayout = { size: 24, align: 8, pointers: [0, 1], stride: 24 };

/** Gives the index of the case that went ahead, and whether it received a value that was sent. */
function choose(b: Builder, cases: readonly Case[], blocks: boolean): Value[] {
  if (cases.length === 1 && blocks) {
    const [{ comm, operands }] = cases;
    const args = [operands[0], b.addressOf(operands[1])];
    return [b.int(0), ...(comm.kind === "Send" ? b.runtime("chansend1", args) : b.runtime("chanrecv2", args, [Ty.I8]))];
  }
  const array = b.allocate(arrayLayout(caseLayout, cases.length), "temporary", "", false);
  cases.forEach(({ comm, operands: [channel, place] }, i) => {
    const words = [channel, b.addressOf(place), b.int(comm.kind === "Send" ? 1 : 0)];
    for (const [j, word] of words.entries()) b.write(array, i * caseLayout.size + 8 * j, word);
  });
  return b.runtime("selectgo", [array, b.int(cases.length), b.bool(blocks)], [Ty.I64, Ty.I8]);
}

export function lowerSelect(f: Frame, stmt: SelectStmt): void {
  const { b } = f;
  const cases = stmt.clauses.flatMap(({ comm, body }) =>
    comm === null ? [] : [{ comm, body, operands: caseOperands(f, comm) }],
  );
  const fallback = stmt.clauses.find((clause) => clause.comm === null);
  // To gc a select of one case is that case's operation, which panics and waits at its own line.
  b.at(cases.length === 1 ? cases[0].comm.pos : stmt.pos);
  const [chosen, ok] = choose(b, cases, fallback === undefined);
  const done = b.newBlock();
  f.targets.set(stmt, { break: done, continue: null });
  cases.forEach(({ comm, body, operands }, i) => {
    const next = b.newBlock();
    b.require(b.test(Op.Eq, chosen, b.int(i)), next);
    f.scoped(() => {
      b.at(comm.pos);
      if (comm.kind === "Assign") assignValues(f, comm.lhs, () => [b.load(operands[1]), boolOperand(ok)]);
      lowerStatements(f, body);
    });
    b.jump(done);
    b.enter(next);
  });
  if (fallback !== undefined) {
    lowerStatements(f, fallback.body);
    b.jump(done);
  }
  b.enter(done);
}
