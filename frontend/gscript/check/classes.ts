// A class becomes a struct, its methods, and plain functions of the block that declares it: an allocator, which runs
// the field initialisers, and one for each constructor. The methods of a local class may capture variables, so they
// are closures that the allocator makes and each object keeps.

import type * as syntax from "../syntax.ts";
import { type FunctionDef, operation, reference, type Stmt } from "../typed.ts";
import { type ClassType, Entity, funcOf } from "../types.ts";
import { bodyReturning, checkFunction, functionEntity, resolveType } from "./declarations.ts";
import { assignment, checkInitialiser } from "./expressions.ts";
import type { Scope } from "./scope.ts";

export class ClassChecker {
  private readonly type: ClassType;
  private readonly allocator: Entity;
  private readonly receiver: Entity;
  private readonly fields = new Map<syntax.Declarator, Entity>();
  private readonly methods = new Map<syntax.FunctionDecl, Entity>();
  private readonly constructors = new Map<syntax.FunctionDecl, Entity>();

  /** Declares the class's name. */
  constructor(
    private readonly c: Scope,
    private readonly decl: syntax.ClassDecl,
  ) {
    const { name, pos } = decl;
    const { reserved, names } = c.findings;
    const goName = c.isGlobal && !reserved.has(name) ? name : names.fresh(name);
    reserved.add(goName);
    this.type = { kind: "class", name, pos, goName, library: null, members: [], constructors: [] };
    if (c.classes.has(name)) c.error(pos, `${name} redeclared in this block`);
    else c.classes.set(name, this.type);
    this.allocator = new Entity("function", `${goName}#new`, pos, funcOf([], this.type));
    this.receiver = new Entity("receiver", "this", pos, this.type);
    if (!c.isGlobal) names.distinguish(this.receiver);
  }

  /** Once every class of the block has its name. */
  declareMembers(): void {
    const { c, decl, type } = this;
    const namesakes = new Map<string, Entity[]>();
    const add = (member: Entity): Entity => {
      const earlier = namesakes.get(member.name) ?? [];
      c.admit(member, earlier);
      namesakes.set(member.name, [...earlier, member]);
      if (member.name === "_") c.findings.names.distinguish(member);
      type.members.push(member);
      return member;
    };
    for (const field of decl.fields) {
      this.fields.set(field, add(new Entity("field", field.name, field.pos, resolveType(c, field.type))));
    }
    for (const fn of decl.functions) {
      if (fn.name === decl.name && fn.result === null) this.declareConstructor(fn);
      else this.methods.set(fn, add(functionEntity(c, "method", fn)));
    }
    // The library leaves a field whose name starts so out of an object's JSON.
    if (!c.isGlobal) for (const method of this.methods.values()) method.goName = `#${method.goName}`;
    if (![...this.constructors.keys()].some(({ params }) => params.length === 0)) {
      type.constructors.push(this.allocator);
    }
  }

  private declareConstructor(fn: syntax.FunctionDecl): void {
    const entity = functionEntity(this.c, "function", fn, this.type);
    this.c.findings.names.distinguish(entity);
    this.c.admit(entity, this.type.constructors);
    this.type.constructors.push(entity);
    this.constructors.set(fn, entity);
  }

  /** Checks the initialisers and bodies, and hands over each of the block's new functions as it is done. */
  define(emit: (fn: FunctionDef) => void): void {
    const { c, type, receiver, allocator } = this;
    const { pos } = type;
    const members = c.enter();
    members.receiver = receiver;
    for (const method of this.methods.values()) members.insert(method);
    const initialisers = this.checkFields(members);
    const methods = [...this.methods].map(([fn, entity]) => checkFunction(members, fn, entity));
    c.findings.classes.push({ type, receiver, methods: c.isGlobal ? methods : null });
    const allocate: Stmt = { kind: "Allocate", pos, receiver, closures: c.isGlobal ? [] : methods };
    const body = bodyReturning(receiver, [allocate, ...initialisers]);
    emit({ kind: "Function", pos, entity: allocator, params: [], body });

    for (const [fn, entity] of this.constructors) {
      const value = operation(fn.pos, type, { op: "call" }, [c.use(fn.pos, allocator)]);
      const checked = checkFunction(members, fn, entity, receiver);
      const start: Stmt = { kind: "Variable", pos: fn.pos, entity: receiver, value };
      emit({ ...checked, body: bodyReturning(receiver, [start, checked.body]) });
    }
  }

  /** An initialiser sees only the fields before it. */
  private checkFields(members: Scope): Stmt[] {
    const stmts: Stmt[] = [];
    for (const [{ pos, value }, member] of this.fields) {
      if (value !== null) {
        const target = operation(pos, member.type, { op: "member", member }, [reference(pos, this.receiver)]);
        const x = assignment(members, pos, target, checkInitialiser(members, value, member.type), false);
        stmts.push({ kind: "Expr", pos, x });
      }
      members.insert(member);
    }
    return stmts;
  }
}
