// Type switches. Cases are tested in turn, but a long run of concrete types is first narrowed down by the type's hash.

import { abi } from "../../abi/library.ts";
import type { TypeSwitchStmt } from "../../frontend/syntax/ast.ts";
import type { Type } from "../../frontend/types/model.ts";
import { typeHash } from "../metadata/descriptors.ts";
import { isEmptyInterface, isInterface, isNil } from "../metadata/kinds.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import type { Builder, Operand } from "./builder.ts";
import { evaluate } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { descriptorAddress, dynamicTypeOr, testType, unbox } from "./interfaces.ts";
import { lowerStatement, lowerStatements } from "./stmt.ts";
import { jumpThroughTable } from "./switch.ts";

/** Comparing with a constant is so cheap that a shorter run is done before an indirect jump would be. */
const fewestHashed = 10;

interface TypeCase {
  readonly type: Type;
  readonly target: Block;
}

function compareInTurn(b: Builder, dynamic: Value, cases: readonly TypeCase[]): void {
  for (const { type, target } of cases) b.require(b.test(Op.Ne, dynamic, descriptorAddress(b, type)), target);
}

/** Goes on if none of these concrete types is the dynamic one. */
function findAmong(b: Builder, dynamic: Value, cases: readonly TypeCase[]): void {
  if (cases.length < fewestHashed) return compareInTurn(b, dynamic, cases);
  const bits = 33 - Math.clz32(cases.length - 1);
  const hashes = cases.map(({ type }) => typeHash(type));
  const keysFor = (shift: number) => hashes.map((hash) => (hash >>> shift) & (2 ** bits - 1));
  const spreads = Array.from({ length: 33 - bits }, (_, shift) => new Set(keysFor(shift)).size);
  const shift = spreads.indexOf(Math.max(...spreads));
  const groups = new Map<number, TypeCase[]>();
  for (const [at, key] of keysFor(shift).entries()) groups.get(key)?.push(cases[at]) ?? groups.set(key, [cases[at]]);

  const none = b.newBlock();
  b.require(b.test(Op.Ne, dynamic, b.nil()), none, 1);
  const hash = b.resize(b.read(Ty.I32, dynamic, abi.Type.Hash), Ty.I64, false);
  const key = b.op(Op.And, b.op(Op.ShrU, hash, b.int(shift)), b.int(2 ** bits - 1));
  const keyed = [...groups].map(([value, group]) => ({ value, group, target: b.newBlock() }));
  const targets = new Map(keyed.map(({ value, target }) => [value, target]));
  jumpThroughTable(
    b,
    key,
    Array.from({ length: 2 ** bits }, (_, at) => targets.get(at) ?? none),
  );
  for (const { group, target } of keyed) {
    b.enter(target);
    compareInTurn(b, dynamic, group);
    b.jump(none);
  }
  b.enter(none);
}

export function lowerTypeSwitch(f: Frame, stmt: TypeSwitchStmt): void {
  const { b } = f;
  lowerStatement(f, stmt.init);
  const x = evaluate(f, stmt.x);
  const done = b.newBlock();
  f.targets.set(stmt, { break: done, continue: null });
  const clauses = stmt.clauses.map((clause) => ({ ...clause, target: b.newBlock(), value: (): Operand => x }));
  const otherwise = clauses.find(({ cases }) => cases === null)?.target ?? done;
  const forNil = clauses.find(({ cases }) => cases?.some((expr) => isNil(f.typeOf(expr))))?.target;
  const dynamic = dynamicTypeOr(b, x, forNil ?? otherwise);
  const concrete: TypeCase[] = [];
  for (const clause of clauses) {
    const { cases, target } = clause;
    for (const type of (cases ?? []).map((expr) => f.typeOf(expr))) {
      if (isNil(type)) {
        if (isEmptyInterface(x.type)) b.require(b.test(Op.Ne, dynamic, b.nil()), target);
      } else if (isInterface(type)) {
        findAmong(b, dynamic, concrete.splice(0));
        const test = testType(b, x, dynamic, type);
        if (cases?.length === 1) clause.value = test.value;
        b.require(b.not(test.holds), target);
      } else {
        concrete.push({ type, target });
        if (cases?.length === 1) clause.value = () => unbox(b, x.parts[1], type);
      }
    }
  }
  findAmong(b, dynamic, concrete);
  b.jump(otherwise);
  for (const { target, value, body, variable, pos } of clauses) {
    b.enter(target);
    b.at(pos);
    f.scoped(() => {
      if (variable !== null) f.declare(f.variableOf(variable), value());
      lowerStatements(f, body);
    });
    b.jump(done);
  }
  b.enter(done);
}
