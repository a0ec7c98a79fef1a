// Capture analysis: which variables each function literal uses from outside, and whether it may copy them.
// It walks one declaration, or one instance of a generic one, in source order. The body of a range over a function
// counts as a literal. Each fact that forces a capture by reference is recorded with its position.

import {
  type BlockStmt,
  builtinName,
  type Expr,
  type ForStmt,
  type FuncLit,
  type IfStmt,
  type RangeStmt,
  type SelectorExpr,
  type Stmt,
  unparen,
} from "../../frontend/syntax/ast.ts";
import { forEachOperand, knownCondition } from "../../frontend/syntax/operands.ts";
import type { Pos } from "../../frontend/syntax/source.ts";
import { structOf, under } from "../../frontend/types/index.ts";
import type { FuncType, Type } from "../../frontend/types/model.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { intType, isArray, isInterface, isPointer, rawPointerType, uintptrType, underAs } from "../metadata/kinds.ts";
import { shapeOf } from "../metadata/shape.ts";
import { findBackwardTargets } from "./gotos.ts";

export const maxCopiedSize = 128;

const deferFrameType = structOf([
  { name: "link", type: rawPointerType },
  { name: "fp", type: uintptrType },
  { name: "pc", type: uintptrType },
  { name: "top", type: rawPointerType },
]);
const rangeControlType = structOf([
  { name: "state", type: intType },
  { name: "exit", type: intType },
]);

export class Variable {
  /** Where its address is first taken, or 0. */
  addressTaken: Pos = 0;
  /** The first assignment that a copy could miss, or 0. */
  reassigned: Pos = 0;
  /** The first literal that captures it, or 0. */
  captured: Pos = 0;
  /** How many statements assign it, its declaration too if that has a value. */
  assignments = 0;
  /** A literal that is assigned to it once each time that it is declared. */
  literal: FuncLit | null = null;
  /** All that is assigned to a local interface, or null if some of that is no expression of its own. */
  sources: Expr[] | null = null;

  constructor(
    /** The compiler's own start with `#`. */
    readonly name: string,
    readonly type: Type,
    readonly pos: Pos,
    readonly owner: FunctionScope,
    public loopDepth: number,
    /** Null for the compiler's own. */
    readonly obj: VarObj | null,
  ) {}

  get byValue(): boolean {
    return this.addressTaken === 0 && this.reassigned === 0 && shapeOf(this.type).size <= maxCopiedSize;
  }

  /** The literal whose closure it holds whenever it is not nil, as after `var f func(); f = func() { f() }`. */
  get soleLiteral(): FuncLit | null {
    return this.addressTaken === 0 && this.assignments === 1 ? this.literal : null;
  }

  /** Something other than its function's own statements may reach it. */
  get isShared(): boolean {
    return this.addressTaken !== 0 || this.captured !== 0;
  }
}

/** The declaration itself, a literal, or the body of a range over a function. */
export class FunctionScope {
  readonly children: FunctionScope[] = [];
  /** In order of first use, with the position of that use. */
  readonly captures = new Map<Variable, Pos>();
  /** What it declares, parameters and results too. */
  readonly locals: Variable[] = [];
  /** Null for the declaration itself. */
  node: FuncLit | RangeStmt | null = null;
  /** For the root of an instance. */
  typeArgs: readonly Type[] = [];
  params: Variable[] = [];
  results: Variable[] = [];
  calledAtOnce = false;
  /** For a range body: how it tells the loop why it stopped. */
  control: Variable | null = null;
  deferFrame: Variable | null = null;
  /** From Go 1.28 a range body recovers as its function would. This holds the address of the panic that would be. */
  recoverable: Variable | null = null;
  /** Every `defer` stands directly in the body and no `goto` is there, so each return knows which calls are pending. */
  defersAreStatic = true;
  deferCount = 0;
  /** Its own return statements, and its ranges over functions that have any in them. */
  readonly returns = new Set<Stmt | FunctionScope>();
  /** Some `defer` can run more than once in a call. */
  defersInLoop = false;
  /** The function that `return` and `defer` belong to: itself, unless this is a range body. */
  readonly home: FunctionScope;
  private knownBackwardTargets: ReadonlySet<Stmt> | null = null;

  constructor(
    readonly parent: FunctionScope | null,
    readonly pos: Pos,
    readonly body: BlockStmt | null,
    /** How many loops are round the place where the closure is made. */
    readonly loopDepth: number,
    isRangeBody: boolean,
  ) {
    this.home = isRangeBody && parent !== null ? parent.home : this;
    parent?.children.push(this);
  }

  /** The labeled statements that a later `goto` jumps to. */
  get backwardTargets(): ReadonlySet<Stmt> {
    this.knownBackwardTargets ??= findBackwardTargets(this.body?.stmts ?? []);
    return this.knownBackwardTargets;
  }
}

export interface Captures {
  readonly root: FunctionScope;
  readonly variables: ReadonlyMap<VarObj, Variable>;
  readonly scopes: ReadonlyMap<FuncLit | RangeStmt, FunctionScope>;
}

export interface CaptureContext {
  /** Substitutes the instance's type arguments. */
  concrete(type: Type | null): Type;
  hasPerIterationVariables(pos: Pos): boolean;
  readonly release: number;
}

export function analyseFunction(type: FuncType, body: BlockStmt, context: CaptureContext): Captures {
  const analysis = new Analysis(new FunctionScope(null, body.pos, body, 0, false), context);
  analysis.root.typeArgs = type.typeParams.map((param) => context.concrete(param));
  analysis.function(type, body);
  return analysis;
}

/** For the initialisers of package-level variables, which share one function. */
export function analyseExpressions(exprs: readonly Expr[], context: CaptureContext): Captures {
  const analysis = new Analysis(new FunctionScope(null, 0, null, 0, false), context);
  for (const expr of exprs) analysis.expr(expr);
  return analysis;
}

class Analysis implements Captures {
  readonly variables = new Map<VarObj, Variable>();
  readonly scopes = new Map<FuncLit | RangeStmt, FunctionScope>();
  private scope: FunctionScope;
  private loopDepth = 0;

  constructor(
    readonly root: FunctionScope,
    private readonly context: CaptureContext,
  ) {
    this.scope = root;
  }

  function(type: FuncType, body: BlockStmt): void {
    const params = type.receiver === null ? type.params : [type.receiver, ...type.params];
    this.scope.params = params.map((param) => this.declare(param));
    this.scope.results = type.results.map((result) => this.declare(result));
    this.stmts(body.stmts);
  }

  private declare(obj: VarObj): Variable {
    const variable = new Variable(obj.name, this.context.concrete(obj.type), obj.pos, this.scope, this.loopDepth, obj);
    this.scope.locals.push(variable);
    this.variables.set(obj, variable);
    return variable;
  }

  private hidden(name: string, type: Type, pos: Pos, owner: FunctionScope): Variable {
    const variable = new Variable(name, type, pos, owner, this.loopDepth, null);
    variable.addressTaken = pos;
    return variable;
  }

  private use(variable: Variable, pos: Pos): void {
    let outermost: FunctionScope | null = null;
    for (let scope = this.scope; scope !== variable.owner && scope.parent !== null; scope = scope.parent) {
      if (scope.captures.has(variable)) return;
      scope.captures.set(variable, pos);
      outermost = scope;
    }
    if (outermost === null || variable.captured !== 0) return;
    variable.captured = outermost.pos;
    // Assignments so far ran before the closure is made, unless a loop can bring them round again.
    if (outermost.loopDepth === variable.loopDepth) variable.reassigned = 0;
  }

  private within(node: FuncLit | RangeStmt, walk: (scope: FunctionScope) => void): void {
    const outer = this.scope;
    const depth = this.loopDepth;
    this.scope = new FunctionScope(outer, node.pos, node.body, depth, node.kind === "Range");
    this.scope.node = node;
    this.scopes.set(node, this.scope);
    walk(this.scope);
    this.scope = outer;
    this.loopDepth = depth;
  }

  /** The variable whose own storage the expression denotes, whole or in part. */
  private storageOf(expr: Expr): Variable | undefined {
    for (let part = unparen(expr); ; part = unparen(part.x)) {
      if (part.kind === "Ident") return part.obj?.kind === "var" ? this.variables.get(part.obj) : undefined;
      if (part.kind === "Selector") {
        if (this.inlinePathEnd(part) === null) return undefined;
      } else if (part.kind !== "Index" || !isArray(this.context.concrete(part.x.type))) return undefined;
    }
  }

  /** The type at the end of a selector's path of fields, or null if the path goes through a pointer. */
  private inlinePathEnd(expr: SelectorExpr): Type | null {
    if (expr.selection === null) return null;
    let type = this.context.concrete(expr.x.type);
    for (const index of expr.selection.path) {
      if (isPointer(type)) return null;
      type = underAs(type, "struct").fields[index].type;
    }
    return type;
  }

  private takeAddress(expr: Expr, pos: Pos): void {
    const variable = this.storageOf(expr);
    if (variable !== undefined) variable.addressTaken ||= pos;
  }

  private takesReceiverAddress(expr: SelectorExpr): boolean {
    const method = expr.selection?.obj;
    if (method?.kind !== "func" || expr.x.isType || method.type.receiver?.type.kind !== "pointer") return false;
    const receiver = this.inlinePathEnd(expr);
    return receiver !== null && !isPointer(receiver);
  }

  readonly expr = (expr: Expr): void => {
    if (expr.isType || expr.value !== null) return;
    if (expr.kind === "Ident") {
      const variable = expr.obj?.kind === "var" ? this.variables.get(expr.obj) : undefined;
      if (variable !== undefined) this.use(variable, expr.pos);
      return;
    }
    if (expr.kind === "FuncLit") {
      this.within(expr, () => this.function(expr.type as FuncType, expr.body));
      return;
    }
    forEachOperand(expr, this.expr);
    if (expr.kind === "Call" && builtinName(expr) === "recover") this.recover(expr.pos);
    else if (expr.kind === "Call") this.markCalledAtOnce(expr.fun, true);
    else if (expr.kind === "Unary" && expr.op === "&") this.takeAddress(expr.x, expr.pos);
    else if (expr.kind === "Slice" && isArray(this.context.concrete(expr.x.type))) this.takeAddress(expr.x, expr.pos);
    else if (expr.kind === "Selector" && this.takesReceiverAddress(expr)) this.takeAddress(expr.x, expr.pos);
  };

  private recover(pos: Pos): void {
    const { home } = this.scope;
    if (home === this.scope || this.context.release < 28) return;
    home.recoverable ??= this.hidden("#recover", uintptrType, pos, home);
    this.use(home.recoverable, pos);
  }

  private markCalledAtOnce(fun: Expr, calledAtOnce: boolean): void {
    const callee = unparen(fun);
    const scope = callee.kind === "FuncLit" ? this.scopes.get(callee) : undefined;
    if (scope !== undefined) scope.calledAtOnce = calledAtOnce;
  }

  /** The right side is evaluated before the variables change, so a literal there has captured them by then. */
  private assign(lhs: readonly Expr[], rhs: readonly Expr[], isZero = false): void {
    for (const target of lhs) if (declaredBy(target) === null) this.expr(target);
    for (const value of rhs) this.expr(value);
    for (const [at, target] of lhs.entries()) {
      const declared = declaredBy(target);
      const variable = declared === null ? this.storageOf(target) : undefined;
      const sources = isZero ? [] : lhs.length === rhs.length ? [rhs[at]] : null;
      if (declared !== null) {
        const fresh = this.declare(declared);
        fresh.assignments = rhs.length;
        if (isInterface(fresh.type)) fresh.sources = sources;
      }
      if (variable === undefined) continue;
      if (sources === null) variable.sources = null;
      else variable.sources?.push(...sources);
      variable.reassigned ||= target.pos;
      variable.assignments++;
    }
  }

  private stmts(stmts: readonly Stmt[]): void {
    const declared = new Set<VarObj | null>();
    for (const stmt of stmts) {
      this.stmt(stmt);
      if (stmt.kind === "Decl") {
        for (const decl of stmt.decls)
          if (decl.kind === "Var") for (const name of decl.names) declared.add(declaredBy(name));
      } else if (stmt.kind === "Assign" && stmt.lhs[0].kind === "Ident" && stmt.rhs[0].kind === "FuncLit") {
        const variable = this.storageOf(stmt.lhs[0]);
        const runsOnce = variable !== undefined && declared.has(variable.obj) && this.scope.backwardTargets.size === 0;
        if (runsOnce && under(variable.type).kind === "func") variable.literal = stmt.rhs[0];
      }
    }
  }

  private stmt(stmt: Stmt | null): void {
    switch (stmt?.kind) {
      case "Decl":
        for (const decl of stmt.decls)
          if (decl.kind === "Var") this.assign(decl.names, decl.values, decl.values.length === 0);
        break;
      case "Labeled":
        // A label that a later `goto` jumps to starts a loop, which lasts to the end of the function.
        if (this.scope.backwardTargets.has(stmt)) this.loopDepth++;
        this.stmt(stmt.stmt);
        break;
      case "Expr":
        this.expr(stmt.x);
        break;
      case "Send":
        this.expr(stmt.chan);
        this.expr(stmt.value);
        break;
      case "Assign":
        this.assign(stmt.lhs, stmt.rhs);
        break;
      case "Update":
        this.assign([stmt.x], stmt.y === null ? [] : [stmt.y]);
        break;
      case "Go":
      case "Defer": {
        this.expr(stmt.call);
        const call = unparen(stmt.call);
        // A func() is kept as a funcval. Any other literal is called by a wrapper, which can hold its captures too.
        if (call.kind === "Call" && isPlainFunc(call.fun)) this.markCalledAtOnce(call.fun, false);
        if (stmt.kind === "Defer") this.defer(stmt);
        break;
      }
      case "Return":
        this.noteReturn(stmt);
        for (const value of stmt.results) this.expr(value);
        // As in gc, even a bare return counts as assigning the results.
        for (const result of this.scope.home.results) {
          if (stmt.results.length > 0) this.use(result, stmt.pos);
          result.reassigned ||= stmt.pos;
        }
        break;
      case "Branch":
        if (stmt.keyword === "goto") this.scope.home.defersAreStatic = false;
        break;
      case "Block":
        this.stmts(stmt.stmts);
        break;
      case "If":
        this.ifChain(stmt);
        break;
      case "Switch":
        this.stmt(stmt.init);
        if (stmt.tag !== null) this.expr(stmt.tag);
        // Any case may be evaluated before any body.
        for (const clause of stmt.clauses) for (const value of clause.cases ?? []) this.expr(value);
        for (const clause of stmt.clauses) this.stmts(clause.body);
        break;
      case "TypeSwitch":
        this.stmt(stmt.init);
        this.expr(stmt.x);
        for (const clause of stmt.clauses) {
          if (clause.variable !== null) this.declare(clause.variable);
          this.stmts(clause.body);
        }
        break;
      case "Select":
        // Every operand is evaluated before the chosen clause assigns, so those come first.
        for (const { comm } of stmt.clauses) {
          if (comm?.kind === "Assign") this.expr(comm.rhs[0]);
          else this.stmt(comm);
        }
        for (const { comm } of stmt.clauses) if (comm?.kind === "Assign") this.assign(comm.lhs, []);
        for (const clause of stmt.clauses) this.stmts(clause.body);
        break;
      case "For":
        this.forLoop(stmt);
        break;
      case "Range":
        this.rangeLoop(stmt);
        break;
      default:
    }
  }

  private noteReturn(stmt: Stmt): void {
    const { home } = this.scope;
    let exit: Stmt | FunctionScope = stmt;
    for (let scope = this.scope; scope !== home && scope.parent !== null; scope = scope.parent) exit = scope;
    home.returns.add(exit);
  }

  private defer(stmt: Stmt): void {
    const { home } = this.scope;
    home.deferFrame ??= this.hidden("#defers", deferFrameType, stmt.pos, home);
    this.use(home.deferFrame, stmt.pos);
    home.deferCount++;
    home.defersInLoop ||= this.scope !== home || this.loopDepth > home.loopDepth;
    if (home.defersAreStatic && !home.body?.stmts.includes(stmt)) home.defersAreStatic = false;
  }

  private ifChain(first: IfStmt): void {
    let next: Stmt | null = first;
    while (next?.kind === "If") {
      this.stmt(next.init);
      const known = knownCondition(next.cond);
      if (known === null) this.expr(next.cond);
      if (known !== false) this.stmt(next.body);
      next = known === true ? null : next.otherwise;
    }
    this.stmt(next);
  }

  private forLoop(stmt: ForStmt): void {
    this.stmt(stmt.init);
    this.loopDepth++;
    if (stmt.init?.kind === "Assign" && this.context.hasPerIterationVariables(stmt.pos)) {
      for (const target of stmt.init.lhs) {
        const variable = declaredBy(target) === null ? undefined : this.storageOf(target);
        if (variable !== undefined) variable.loopDepth = this.loopDepth;
      }
    }
    // An iteration's variables see the post statement first, then the condition and the body.
    this.stmt(stmt.post);
    if (stmt.cond !== null) this.expr(stmt.cond);
    this.stmt(stmt.body);
    this.loopDepth--;
  }

  private rangeLoop(stmt: RangeStmt): void {
    this.expr(stmt.x);
    if (under(this.context.concrete(stmt.x.type)).kind === "func") {
      const control = this.hidden("#range", rangeControlType, stmt.pos, this.scope);
      this.within(stmt, (scope) => {
        scope.control = control;
        this.use(control, stmt.pos);
        this.assign(stmt.lhs, []);
        this.stmt(stmt.body);
      });
      return;
    }
    const oneForTheLoop = stmt.define && !this.context.hasPerIterationVariables(stmt.pos);
    if (oneForTheLoop) this.assign(stmt.lhs, []);
    this.loopDepth++;
    if (!oneForTheLoop) this.assign(stmt.lhs, []);
    // The loop assigns them, which counts for a closure in a loop further in, too.
    if (stmt.define)
      for (const variable of stmt.lhs.map((target) => this.storageOf(target)))
        if (variable) variable.reassigned = stmt.pos;
    this.stmt(stmt.body);
    this.loopDepth--;
  }
}

function isPlainFunc({ type }: Expr): boolean {
  return type?.kind === "func" && type.params.length + type.results.length === 0;
}

/** The variable that the left side of `:=` or `var` declares here, if any. */
export function declaredBy(target: Expr): VarObj | null {
  return target.kind === "Ident" && target.declares && target.obj?.kind === "var" ? target.obj : null;
}
