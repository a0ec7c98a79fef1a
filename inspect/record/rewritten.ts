// Shows the plans of closure rewriting as Go, by editing the user's own text so that its comments and layout stay.
// Each literal becomes a top-level function. One with a funcval becomes the method `code` of a struct with the
// funcval's layout, so that a method value stands for the funcval and the result still compiles.
// A generic declaration is shown once, with the plans of its first instance.

import type { CheckedPackage } from "../../frontend/session.ts";
import type { Decl, FuncLit, Ident, RangeStmt } from "../../frontend/syntax/ast.ts";
import type { FileSet, Pos, SourceFile } from "../../frontend/syntax/source.ts";
import { type Syntax, walkSyntax } from "../../frontend/syntax/walk.ts";
import { typeString } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { Obj } from "../../frontend/types/objects.ts";
import type { FunctionScope, Variable } from "../../middle/closures/captures.ts";
import { type Capture, type ClosurePlan, layOutFuncval } from "../../middle/closures/rewrite.ts";
import type { ClosureRecord } from "../../middle/lower/symbols.ts";
import { symbolPrefix } from "../../middle/metadata/names.ts";
import { localName, splitTypeArgs } from "../names.ts";
import { symbolOf } from "./closures.ts";
import type { FuncFacts, RewrittenFile, RewrittenLine } from "./facts.ts";
import { moveToHeap } from "./rewritten-moves.ts";
import { applySplices, indentAt, type Splice, sourceText } from "./splices.ts";

/** How one function's text reaches variables, where that is not by their plain names. */
type Reach = Map<Obj | null, "pointer" | "in place">;

const bindsTighterThanStar = new Set(["Selector", "Index", "Slice", "Assert", "Call"]);

class DeclarationRewriter {
  /** The functions that the literals became. */
  readonly hoisted: RewrittenLine[][] = [];
  private readonly scopes: ReadonlyMap<Syntax | null, FunctionScope>;
  private readonly context: string;
  private readonly typeParams: string;
  private readonly typeArgs: string;

  constructor(
    private readonly file: SourceFile,
    private readonly checked: CheckedPackage,
    private readonly decl: Decl,
    private readonly record: ClosureRecord,
    private readonly isOnHeap: (variable: Variable) => boolean,
  ) {
    this.scopes = new Map([...record.plans.keys()].map((scope) => [scope.node, scope]));
    const words = new Set(sourceText(file, decl.start, decl.end).match(/\w+/g));
    let context = "ctx";
    while (words.has(context)) context += "_";
    this.context = context;
    const params = decl.kind === "Func" ? (decl.obj?.type.typeParams ?? []) : [];
    const list = (items: string[]) => (items.length === 0 ? "" : `[${items.join(", ")}]`);
    this.typeParams = list(params.map((param) => `${param.obj.name} ${this.typeText(param.constraint)}`));
    this.typeArgs = list(params.map((param) => param.obj.name));
  }

  rewrite(root: object, scope: FunctionScope, reach: Reach): Splice[] {
    const moves = moveToHeap(this.file, scope, this.isOnHeap, (variable) => this.declaredType(variable));
    const splices = [...moves.splices];
    for (const variable of moves.pointers) reach.set(variable.obj, "pointer");
    walkSyntax(root, (node, parent) => {
      if (node.kind === "Ident" && !node.declares) splices.push(...this.use(node, parent, reach));
      // A literal in a branch that a constant rules out has no plan, and stays where it is.
      const inner = this.scopes.get(node);
      const plan = inner && this.record.plans.get(inner);
      if (inner === undefined || plan === undefined) return true;
      if (node.kind === "Range") splices.push(this.rangeNote(node, plan));
      if (node.kind !== "FuncLit") return true;
      this.hoist(node, inner, plan);
      splices.push(...this.replaceLiteral(node, parent, plan, reach));
      return false;
    });
    return splices;
  }

  private typeText(type: Type): string {
    return typeString(type, this.checked.pkg);
  }

  private declaredType(variable: Variable): string {
    return this.typeText(variable.obj?.type ?? variable.type);
  }

  private storedType({ variable, access }: Capture): string {
    return (access === "pointer" ? "*" : "") + this.declaredType(variable);
  }

  private nameOf({ symbol }: ClosurePlan): string {
    const name = localName(splitTypeArgs(symbol).bare, symbolPrefix(this.checked.pkg));
    return name.replace(/[(*)]/g, "").replace(/[.-]/g, "_");
  }

  private use(ident: Ident, parent: Syntax | null, reach: Reach): Splice[] {
    const how = ident.obj === null ? undefined : reach.get(ident.obj);
    if (how === undefined) return [];
    const end = ident.pos + Buffer.byteLength(ident.name);
    if (how === "in place") return [{ start: ident.pos, end, text: `${this.context}.${ident.name}` }];
    if (parent?.kind === "Unary" && parent.op === "&") return [{ start: parent.pos, end, text: ident.name }];
    const isOperand = parent !== null && bindsTighterThanStar.has(parent.kind) && ident.pos < parent.pos;
    const opensComment = sourceText(this.file, ident.pos - 1, ident.pos) === "/";
    return [{ start: ident.pos, end, text: isOperand || opensComment ? `(*${ident.name})` : `*${ident.name}` }];
  }

  private rangeNote({ body }: RangeStmt, plan: ClosurePlan): Splice {
    const held = visible(plan).map(({ variable, access }) => (access === "pointer" ? "&" : "") + variable.name);
    const text = ` /* closure ${this.nameOf(plan)}{${held.join(", ")}} */`;
    return { start: body.pos + 1, end: body.pos + 1, text };
  }

  private replaceLiteral(literal: FuncLit, parent: Syntax | null, plan: ClosurePlan, reach: Reach): Splice[] {
    const operand = ({ variable: { name, obj }, access }: Capture): string => {
      const how = reach.get(obj);
      if (how === "pointer") return access === "pointer" ? name : `*${name}`;
      return `${access === "pointer" ? "&" : ""}${how === "in place" ? `${this.context}.` : ""}${name}`;
    };
    const name = this.nameOf(plan) + this.typeArgs;
    const replaced = (text: string) => ({ start: literal.pos, end: literal.body.end + 1, text });
    if (plan.form === "static") return [replaced(name)];
    if (plan.form === "object") {
      const fields = visible(plan).map((capture) => `${capture.variable.name}: ${operand(capture)}`);
      return [replaced(`(&${name}{${fields.join(", ")}}).${methodOf(plan)}`)];
    }
    // The literal may be in parentheses, so its call is the first to open after it.
    const after = this.file.buffer.indexOf("(", literal.body.end - this.file.base) + this.file.base + 1;
    const open = parent?.kind === "Call" ? parent.pos + 1 : after;
    const hasArguments = !/^\s*\)/.test(sourceText(this.file, open, this.decl.end));
    const leading = visible(plan).map(operand).join(", ");
    return [replaced(name), { start: open, end: open, text: leading + (leading !== "" && hasArguments ? ", " : "") }];
  }

  private hoist(literal: FuncLit, scope: FunctionScope, plan: ClosurePlan): void {
    const { file, context } = this;
    const { body, signature } = literal;
    const slot = this.hoisted.push([]) - 1;
    const captures = visible(plan);
    const reach: Reach = new Map();
    for (const { variable, access } of captures) if (access !== "copy") reach.set(variable.obj, access);
    const name = this.nameOf(plan);
    const indent = indentAt(file, literal.pos);
    const insert = (at: Pos, text: string): Splice => ({ start: at, end: at, text });

    const head =
      plan.form === "object" ? `(${context} *${name}${this.typeArgs}) ${methodOf(plan)}` : name + this.typeParams;
    const splices = [{ start: literal.pos, end: signature.pos, text: `func ${head}` }];
    if (plan.form === "direct" && captures.length > 0) {
      const leading = captures.map((capture) => `${capture.variable.name} ${this.storedType(capture)}`).join(", ");
      splices.push(insert(signature.pos + 1, leading + (signature.params.length > 0 ? ", " : "")));
      for (const param of signature.params) if (param.name === null) splices.push(insert(param.pos, "_ "));
    }
    const loaded = plan.form === "object" ? captures.filter(({ access }) => access !== "in place") : [];
    const prologue = loaded.map(({ variable }) => `\n${indent}\t${variable.name} := ${context}.${variable.name}`);
    // In `x := x`, the new variable must not be in the block that has the capture.
    const shadows = captures.some(({ variable }) => scope.locals.some((local) => local.name === variable.name));
    splices.push(insert(body.pos + 1, prologue.join("") + (shadows ? `\n${indent}\t{` : "")));
    const inner = this.rewrite(body, scope, reach);
    const opensWithLines = [...splices, ...inner].some(
      ({ start, text }) => start === body.pos + 1 && text.includes("\n"),
    );
    splices.push(...inner);
    if (opensWithLines && file.physicalLine(body.pos) === file.physicalLine(body.stmts[0]?.pos ?? body.end)) {
      const blank = Number(sourceText(file, body.pos + 1, body.pos + 2) === " ");
      splices.push({ start: body.pos + 1, end: body.pos + 1 + blank, text: `\n${indent}\t` });
      if (file.physicalLine(body.pos) === file.physicalLine(body.end)) splices.push(insert(body.end, `\n${indent}`));
    }
    if (shadows) splices.push(insert(body.end, `\t}\n${indent}`));

    const func = splitTypeArgs(plan.symbol).bare;
    let lines = applySplices(file, literal.pos, body.end + 1, splices, func);
    // The blanks in a raw string are part of its value.
    if (!lines.some(({ text }) => text.split("`").length % 2 === 0)) {
      lines = lines.map((line) => ({
        ...line,
        text: line.text.slice(line.text.startsWith(indent) ? indent.length : 0).trimEnd(),
      }));
    }
    const line = file.physicalLine(literal.pos);
    this.hoisted[slot] = [...this.preamble(plan, func).map((text) => ({ text, line, func })), ...lines];
  }

  private preamble(plan: ClosurePlan, symbol: string): string[] {
    if (plan.form === "direct") return ["", `// ${symbol} is called where it stands, so it has no funcval.`];
    if (plan.form === "static") return ["", `// ${symbol} captures nothing, so it has one read-only funcval.`];
    const { layout, offsets } = layOutFuncval(plan.captures.map(({ type }) => type));
    const fields = [
      ["_", "uintptr", "0: the address of code"],
      ...plan.captures.map((capture, index) => [capture.variable.name, this.storedType(capture), `${offsets[index]}`]),
    ];
    const width = (column: number) => Math.max(...fields.map((field) => field[column].length));
    return [
      "",
      `// The funcval of ${symbol}: ${layout.size} bytes.`,
      `type ${this.nameOf(plan)}${this.typeParams} struct {`,
      ...fields.map(([name, type, note]) => `\t${name.padEnd(width(0))} ${type.padEnd(width(1))} // offset ${note}`),
      "}",
      "",
    ];
  }
}

/** Without the compiler's own variables. */
const visible = ({ captures }: ClosurePlan): Capture[] => captures.filter(({ variable }) => variable.obj?.name);

/** The name of the method that holds the closure's code, which no field may have. */
function methodOf({ captures }: ClosurePlan): string {
  let name = "code";
  while (captures.some(({ variable }) => variable.name === name)) name += "_";
  return name;
}

export function rewriteFiles(
  checked: CheckedPackage,
  files: FileSet,
  records: readonly ClosureRecord[],
  funcs: readonly FuncFacts[],
): RewrittenFile[] {
  const byBody = new Map(records.toReversed().map((record) => [record.root.body, record]));
  const objectsOf = new Map(funcs.map(({ name, objects }) => [name, objects]));
  const isOnHeap = (record: ClosureRecord, variable: Variable): boolean => {
    const { line, column } = files.position(variable.pos);
    return (objectsOf.get(symbolOf(record, variable.owner)) ?? []).some(
      ({ name, pos, escape: steps }) =>
        steps !== null && name === variable.name && pos.line === line && pos.column === column,
    );
  };

  return checked.files.flatMap(({ packageName, decls }) => {
    const file = files.fileAt(packageName.pos || 1);
    if (!file.name.endsWith(".go")) return [];
    const lines: RewrittenLine[] = [];
    let done = file.base;
    const append = (end: Pos, splices: readonly Splice[], func: string): void => {
      const [first, ...rest] = applySplices(file, done, end, splices, func);
      const last = lines.pop();
      for (const line of [last?.text ? { ...last, text: last.text + first.text } : first, ...rest]) lines.push(line);
      done = end;
    };
    for (const decl of decls) {
      const body = decl.kind === "Func" ? decl.body : null;
      const record = body !== null || decl.kind === "Var" ? byBody.get(body) : undefined;
      if (record === undefined || decl.start < done) continue;
      const rewriter = new DeclarationRewriter(file, checked, decl, record, (variable) => isOnHeap(record, variable));
      const group = decls.filter(({ start }) => start === decl.start);
      append(decl.start, [], "");
      append(decl.end, rewriter.rewrite(body ?? group, record.root, new Map()), splitTypeArgs(record.symbol).bare);
      for (const line of rewriter.hoisted.flat()) lines.push(line);
    }
    append(file.base + file.bytes.length, [], "");
    return [{ file: file.name, lines: lines.at(-1)?.text === "" ? lines.slice(0, -1) : lines }];
  });
}
