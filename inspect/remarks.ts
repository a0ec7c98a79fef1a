// -m: the recorded decisions in the format of gc's, so that editors and scripts that read gc's can read ours.
// As with gc, what happens in inlined code is reported at the call.

import type { Reason, Step } from "../middle/escape/record.ts";
import { toHeap } from "../middle/escape/summary.ts";
import { type AllocInfo, FuncFlag } from "../middle/ssa/ir.ts";
import { localName } from "./names.ts";
import { comparePlaces, outermost, placeText, type ShortPath } from "./phrases.ts";
import type { FuncFacts, ObjectFacts, PackageRecord, ParamFacts, Place } from "./record/facts.ts";

/** gc's word for each kind of step, where it has one. */
const gcReasons: Partial<Record<Reason, string>> = {
  merged: "assign",
  loaded: "indirection",
  stored: "assign",
  "stored in a global": "assign",
  "stored through a pointer": "assign",
  returned: "return",
  "returned by callee": "call parameter",
  "leaked by callee": "call parameter",
  "passed to unknown code": "call parameter",
  "too large": "too large for stack",
};

type Named = Pick<AllocInfo, "kind" | "name">;

class Remarks {
  private readonly remarks: { readonly pos: Place; readonly lines: readonly string[] }[] = [];
  private readonly wrappers: ReadonlySet<string>;

  constructor(
    private readonly record: PackageRecord,
    private readonly verbose: boolean,
    private readonly shortPath: ShortPath,
  ) {
    const hidden = record.closures.filter(({ kind }) => kind === "go statement" || kind === "defer statement");
    this.wrappers = new Set(hidden.map(({ symbol }) => symbol));
  }

  print(): string {
    const { funcs } = this.record;
    for (const fn of funcs) this.inlining(fn);
    if (this.verbose) this.captures();
    for (const fn of funcs.filter(({ flags }) => (flags & FuncFlag.Wrapper) === 0)) {
      for (const param of new Set(fn.words)) if (param !== null) this.param(fn, param);
      for (const object of fn.objects) this.object(fn, object);
    }
    this.closuresWithoutObjects();
    const texts = this.remarks
      .sort((a, b) => comparePlaces(a.pos, b.pos))
      .map(({ pos, lines }) => lines.map((line) => `${placeText(pos, this.shortPath)}: ${line}\n`).join(""));
    return [...new Set(texts)].join("");
  }

  private add(pos: Place, ...lines: string[]): void {
    this.remarks.push({ pos, lines });
  }

  private local(symbol: string): string {
    return localName(symbol, this.record.prefix);
  }

  private inlining(fn: FuncFacts): void {
    if (fn.inlinable && (fn.flags & FuncFlag.Wrapper) === 0) this.add(fn.pos, `can inline ${this.local(fn.name)}`);
    for (const { call, callee } of fn.inlined) this.add(outermost(call), `inlining call to ${this.local(callee)}`);
  }

  /** gc counts an earlier capture by reference as taking the address. */
  private captures(): void {
    const shared = new Set<string>();
    for (const capture of this.record.closures.flatMap(({ captures }) => captures)) {
      const { name, owner, declared, access, width } = capture;
      const variable = `${owner} ${name} ${declared.line}:${declared.column}`;
      const addr = capture.addressTaken !== null || shared.has(variable);
      if (access === "pointer") shared.add(variable);
      const facts = `addr=${addr} assign=${capture.reassigned !== null} width=${width}`;
      this.add(
        declared,
        `${this.local(owner)} capturing by ${access === "pointer" ? "ref" : "value"}: ${name} (${facts})`,
      );
    }
  }

  private expression({ kind, name }: Named): string {
    if (kind === "closure") return name.endsWith("-fm") ? this.local(name.slice(0, -"-fm".length)) : "func literal";
    if (kind === "box") return `${name} value`;
    return name || (kind === "variable" ? "~r" : ".autotmp");
  }

  private location(object: Named): string {
    return object.kind === "variable" ? this.expression(object) : `{storage for ${this.expression(object)}}`;
  }

  /** One `flow:` for each object that the pointer passes through. `end` is where the last one leads. */
  private flows(source: string, subject: string, isAddress: boolean, steps: readonly Step[], end: string): string[] {
    const lines: string[] = [];
    let from: string[] = [];
    let derefs = isAddress ? -1 : 0;
    for (const [index, step] of steps.entries()) {
      const { reason, holder, callee } = step;
      const why = reason === "stored" && holder?.kind === "closure" ? "captured by a closure" : gcReasons[reason];
      const text = callee === "" ? subject : `${this.local(callee)}(${subject})`;
      from.push(`    from ${text} (${why ?? reason}) at ${placeText(step.pos, this.shortPath)}`);
      derefs += Math.max(step.derefs, 0);
      if (holder === null && index < steps.length - 1) continue;
      const target = holder === null ? end : this.location(holder);
      lines.push(`  flow: ${target} ← ${derefs < 0 ? "&" : "*".repeat(derefs)}${source}:`, ...from);
      [source, subject, derefs, from] = [target, holder === null ? subject : this.expression(holder), -1, []];
    }
    return lines;
  }

  private param(fn: FuncFacts, param: ParamFacts): void {
    const { name, pos } = param;
    if (!param.hasPointers || name === "" || name === "_") return;
    const leaks = fn.leaks.filter(({ word }) => fn.words[word] === param).sort((a, b) => a.derefs - b.derefs);
    if (leaks.length === 0) this.add(pos, `${name} does not escape`);
    for (const result of new Set(leaks.map((leak) => leak.result))) {
      const [{ derefs, steps }] = leaks.filter((leak) => leak.result === result);
      const target = result === toHeap ? "{heap}" : fn.results[result];
      if (this.verbose) {
        const head = `parameter ${name} leaks to ${target} for ${this.local(fn.name)} with derefs=${derefs}:`;
        this.add(pos, head, ...this.flows(name, name, false, steps, target));
      }
      if (result !== toHeap) this.add(pos, `leaking param: ${name} to result ${target} level=${derefs}`);
      else this.add(pos, derefs === 0 ? `leaking param: ${name}` : `leaking param content: ${name}`);
    }
  }

  private object(fn: FuncFacts, object: ObjectFacts): void {
    const { kind, name, escape: steps } = object;
    const pos = outermost(object.pos);
    const text = object.expression ?? this.expression(object);
    if (kind === "closure" && this.wrappers.has(name)) return;
    if (kind === "defer") {
      if (steps !== null) this.add(pos, "heap-allocated defer");
    } else if (steps !== null) {
      const end = steps.at(-1)?.reason !== "returned" ? "{heap}" : fn.results.length === 1 ? fn.results[0] : "~r";
      const flows = this.flows(this.location(object), text, true, steps, end);
      if (this.verbose) this.add(pos, `${text} escapes to heap in ${this.local(fn.name)}:`, ...flows);
      this.add(pos, kind === "variable" ? `moved to heap: ${text}` : `${text} escapes to heap`);
    } else if (kind !== "variable" && kind !== "temporary") {
      this.add(pos, `${text} does not escape`);
    }
  }

  /** Those that never had one, and those whose object the optimiser removed. */
  private closuresWithoutObjects(): void {
    const funcs = new Map(this.record.funcs.map((fn) => [fn.name, fn]));
    for (const { symbol, parent, pos, isData } of this.record.closures) {
      const objects = funcs.get(parent)?.objects ?? [];
      if (isData || this.wrappers.has(symbol) || objects.some(({ name }) => name === symbol)) continue;
      this.add(pos, `${this.expression({ kind: "closure", name: symbol })} does not escape`);
    }
  }
}

/** `level` is 1 for -m, and more for the captures and the chains as well. */
export const printRemarks = (record: PackageRecord, level: number, shortPath: ShortPath): string =>
  new Remarks(record, level > 1, shortPath).print();
