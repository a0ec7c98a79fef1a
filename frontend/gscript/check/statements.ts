// Checks statements and blocks, and with them the program. A block's classes and functions are declared on entry,
// and each body is checked where it stands, so it sees exactly the variables declared before it.

import type { Pos } from "../../syntax/source.ts";
import type * as syntax from "../syntax.ts";
import { type Block, type Expr, literal, type Program, reference, type Stmt } from "../typed.ts";
import { anyType, boolType, Entity, invalidType, Names, typeText, voidType } from "../types.ts";
import { ClassChecker } from "./classes.ts";
import { checkFunction, declareFunction, resolveType } from "./declarations.ts";
import { checkAs, checkEffect, checkInitialiser } from "./expressions.ts";
import { type Findings, Scope } from "./scope.ts";

/** Names that mean something to Go, or that the lowering uses, and that are no keywords of GScript. */
const goNames = ["_", "main", "init", "float64", "len", "cap", "copy", "append", "make", "new", "panic"];

interface CheckedBlock {
  readonly block: Block;
  /** Control cannot reach its end. */
  readonly terminates: boolean;
}

/** The program is fit to lower only if there are no mistakes. */
export function checkProgram(tree: syntax.Block): { program: Program; mistakes: Findings["mistakes"] } {
  const findings: Findings = { mistakes: [], classes: [], names: new Names(), reserved: new Set(goNames) };
  const scope = Scope.global(findings);
  const { block } = checkStatements(scope, tree);
  const [main] = scope.own("main");
  const onlyDeclares = block.stmts.every(({ kind }) => kind === "Function" || kind === "Variable");
  if (main?.kind === "function" && onlyDeclares && !block.mentions.some((used) => used.has(main)))
    scope.error(main.pos, "nothing calls main: a program runs from its first line, so add main(); at the end");
  return { program: { body: block, classes: findings.classes, names: findings.names }, mistakes: findings.mistakes };
}

/** Checks a block's statements in the scope given. */
export function checkStatements(c: Scope, { pos, stmts: written, end }: syntax.Block): CheckedBlock {
  const classes = new Map<syntax.Stmt, ClassChecker>();
  const functions = new Map<syntax.Stmt, Entity>();
  for (const stmt of written) if (stmt.kind === "Class") classes.set(stmt, new ClassChecker(c, stmt));
  for (const checker of classes.values()) checker.declareMembers();
  for (const stmt of written) if (stmt.kind === "Function") functions.set(stmt, declareFunction(c, stmt));

  const stmts: Stmt[] = [];
  const mentions: Set<Entity>[] = [];
  const emit = (stmt: Stmt): void => {
    stmts.push(stmt);
    mentions.push(c.mentions);
    c.mentions = new Set();
  };
  let terminates = false;
  for (const stmt of written) {
    const entity = functions.get(stmt);
    if (stmt.kind === "Class") classes.get(stmt)?.define(emit);
    else if (stmt.kind !== "Function") terminates = checkStatement(c, stmt, emit) || terminates;
    else if (entity !== undefined) emit(checkFunction(c, stmt, entity));
  }
  return { block: { kind: "Block", pos, stmts, mentions, end }, terminates };
}

const checkBlock = (c: Scope, block: syntax.Block): CheckedBlock => checkStatements(c.enter(), block);

const checkCondition = (c: Scope, cond: syntax.Expr): Expr => checkAs(c, cond, boolType, "in condition");

/** Tells whether control cannot pass to the next statement. */
function checkStatement(c: Scope, stmt: syntax.Stmt, emit: (stmt: Stmt) => void): boolean {
  const { pos } = stmt;
  switch (stmt.kind) {
    case "Variables":
      for (const declarator of stmt.declarators) emit(checkVariable(c, declarator));
      return false;
    case "Expr":
      emit({ kind: "Expr", pos, x: checkEffect(c, stmt.x) });
      return false;
    case "Block": {
      const { block, terminates } = checkBlock(c, stmt);
      emit(block);
      return terminates;
    }
    case "If": {
      const arms = stmt.arms.map(({ cond, body }) => ({ cond: checkCondition(c, cond), ...checkBlock(c, body) }));
      const otherwise = stmt.otherwise === null ? null : checkBlock(c, stmt.otherwise);
      const typedArms = arms.map(({ cond, block }) => ({ cond, body: block }));
      emit({ kind: "If", pos, arms: typedArms, otherwise: otherwise?.block ?? null });
      return (otherwise?.terminates ?? false) && arms.every((arm) => arm.terminates);
    }
    case "For":
      return checkFor(c.enter(), stmt, emit);
    case "Branch":
      if (c.loop === null) c.error(pos, `${stmt.keyword} is not in a loop`);
      else c.loop.hasBreak ||= stmt.keyword === "break";
      emit(stmt);
      return true;
    case "Return":
      emit({ kind: "Return", pos, value: checkResult(c, pos, stmt.value) });
      return true;
    case "Class":
    case "Function":
      throw new Error("only a block declares classes and functions");
  }
}

function checkVariable(c: Scope, { pos, name, type, value }: syntax.Declarator): Stmt {
  const entity = new Entity("variable", name, pos, resolveType(c, type));
  const checked = value === null ? null : checkInitialiser(c, value, entity.type);
  c.declare(entity);
  return { kind: "Variable", pos, entity, value: checked };
}

function checkFor(c: Scope, stmt: syntax.For, emit: (stmt: Stmt) => void): boolean {
  const init: Stmt[] = [];
  for (const part of stmt.init) checkStatement(c, part, (checked) => init.push(checked));
  const cond = stmt.cond === null ? null : checkCondition(c, stmt.cond);
  const update = stmt.update.map((x) => checkEffect(c, x));
  const loop = { hasBreak: false };
  c.loop = loop;
  emit({ kind: "For", pos: stmt.pos, init, cond, update, body: checkBlock(c, stmt.body).block });
  return !loop.hasBreak && (cond === null || (cond.kind === "Literal" && cond.value === true));
}

function checkResult(c: Scope, pos: Pos, value: syntax.Expr | null): Expr | null {
  const { result, constructed } = c.fn ?? { result: voidType, constructed: null };
  if (value !== null) {
    if (result !== voidType) return checkAs(c, value, result, "in return");
    const subject = c.fn === null ? "the program" : constructed === null ? "a procedure" : "a constructor";
    return c.error(pos, `${subject} cannot return a value`);
  }
  if (constructed !== null) return reference(pos, constructed);
  if (result === voidType || result === invalidType) return null;
  return result === anyType ? literal(pos, anyType, null) : c.error(pos, `missing ${typeText(result)} to return`);
}
