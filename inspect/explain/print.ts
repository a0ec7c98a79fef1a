// `funcval explain` for a terminal.

import { type Cause, conditionTexts } from "../account/causes.ts";
import type { Difference } from "../account/differences.ts";
import { lineKey } from "../account/gc-remarks.ts";
import type { Exemption } from "../account/search.ts";
import { counted, placeText } from "../phrases.ts";
import { type Heat, shareText } from "../profile.ts";
import type { Place, VectorLoop } from "../record/facts.ts";
import { cell, clip, paint, type Style, sourceLine, type View, widthOf, wrap } from "../terminal.ts";
import type { Allocation } from "./allocations.ts";
import type { CallOutcome, InterfaceCall } from "./interface-calls.ts";
import type { Optimisation } from "./optimisations.ts";
import type { ClosureReport, Field, Home, Report } from "./report.ts";

export function homeText({ form }: ClosureReport, { function: name, lives }: Home): string {
  if (form === "direct") return "gone: it is called where it stands, as a plain function";
  if (lives === "read-only") return "read-only: it captures nothing, so one funcval serves every use";
  return lives === "gone" ? `gone in ${name}: the optimiser removed it` : `${lives} in ${name}`;
}

export function optimisationText({ kind, functions, because }: Optimisation): string {
  const names = functions.join(", ");
  switch (kind) {
    case "inlined":
      return `inlined in ${names}`;
    case "specialised":
      return `known to copies of ${names}`;
    case "copied":
      return `copied for the closures that it captures: ${names}`;
    case "direct":
      return `direct from ${names}, but not inlined: ${because}`;
    case "indirect":
      return `through the funcval: ${because}`;
  }
}

function outcomeText({ kind, function: name, callee }: CallOutcome): string {
  if (kind === "indirect") return `through the method table in ${name}: the value's type is not known there`;
  return kind === "inlined" ? `${callee} is inlined in ${name}` : `${callee} is called directly from ${name}`;
}

export function allocationText({ what, size, name, when }: Allocation): string {
  return `${what}, ${size === null ? `by ${name}` : counted(size, "byte")}${when === "always" ? "" : `, ${conditionTexts[when]}`}`;
}

export function causeText({ what, when, function: within }: Cause): string {
  return when === "unknown" ? `${within} ${what}` : `${what} in ${within}`;
}

export function differenceText({ function: name, compiler, when, otherwise, gap, moreObjects }: Difference): string {
  const other = compiler === "gc" ? "funcval" : "gc";
  if (gap === 0) return `${name} makes ${counted(moreObjects, "more object")} with ${compiler} than with ${other}`;
  return `${name} allocates with ${compiler} ${conditionTexts[when]}, and with ${other} ${otherwise === null ? "never" : conditionTexts[otherwise]}`;
}

/** Of the causes that one line has in files outside the current folder, so many are shown. */
const mostDistantCauses = 3;

class Printer {
  readonly lines: string[] = [];

  constructor(private readonly view: View) {}

  say(indent: number, text: string, style?: Style): void {
    for (const line of wrap(text, indent, this.view.width))
      this.lines.push(style ? paint(this.view, style, line) : line);
  }

  at(pos: Place): string {
    return placeText(pos, this.view.shortPath);
  }

  quote(indent: number, pos: Place): void {
    const text = sourceLine(this.view, pos);
    if (text !== "") this.lines.push(paint(this.view, "cyan", clip(`${" ".repeat(indent)}| ${text}`, this.view.width)));
  }

  funcval(fields: readonly Field[]): void {
    const width = Math.min(Math.max(...fields.map(({ holds }) => widthOf(holds))), this.view.width - 26);
    const rule = (left: string, right: string) => `${" ".repeat(9)}${left}${"─".repeat(width + 2)}${right}`;
    for (const [index, { offset, size, holds }] of fields.entries()) {
      this.lines.push(index === 0 ? rule("┌", "┐") : rule("├", "┤"));
      this.lines.push(`${`+${offset}`.padStart(8)} │ ${cell(holds, width)} │ ${counted(size, "byte")}`);
    }
    this.lines.push(rule("└", "┘"));
  }

  closure(closure: ClosureReport): void {
    const { name, kind, pos, size, funcval, captures, objects } = closure;
    this.say(0, `${name}: ${kind} at ${this.at(pos)}`, "bold");
    if (funcval.length > 0) {
      this.say(2, `Funcval, ${size} bytes`);
      this.funcval(funcval);
    }
    if (captures.length > 0) this.say(2, "Captures");
    for (const capture of captures) {
      this.say(4, `${capture.name} by ${capture.mode}: ${capture.because} (${this.at(capture.pos)})`);
      if (capture.mode === "reference") this.quote(6, capture.pos);
    }
    if (captures.length > 0) this.say(2, "Prologue");
    for (const { prologue } of captures) this.say(4, prologue);
    this.say(2, "Object");
    for (const home of objects) this.say(4, homeText(closure, home), home.lives === "heap" ? "red" : "green");
    this.say(2, "Calls");
    for (const optimisation of closure.optimisations) this.say(4, optimisationText(optimisation));
    this.lines.push("");
  }

  interfaceCalls(name: string, calls: readonly InterfaceCall[]): void {
    this.say(0, `${name}: ${counted(calls.length, "interface call")}`, "bold");
    for (const { method, pos, outcomes } of calls) {
      this.say(2, `${method} (${this.at(pos)})`);
      if (outcomes.length === 0) this.say(4, "gone: it is never reached");
      for (const outcome of outcomes) this.say(4, outcomeText(outcome));
    }
    this.lines.push("");
  }

  vectorLoops(name: string, loops: readonly VectorLoop[]): void {
    this.say(0, `${name}: ${counted(loops.length, "vector loop")}`, "bold");
    for (const [index, { pos, bits, operations }] of loops.entries()) {
      this.say(2, `${bits} bits, ${counted(operations, "operation")} in each round (${this.at(pos)})`, "green");
      if (index + 1 === loops.length || lineKey(loops[index + 1].pos) !== lineKey(pos)) this.quote(4, pos);
    }
    this.lines.push("");
  }

  allocation(allocation: Allocation): void {
    const { pos, inlinedAt, chain, advice } = allocation;
    const inlined = inlinedAt === null ? "" : `, inlined at ${this.at(inlinedAt)}`;
    this.say(2, `${allocationText(allocation)} (${this.at(pos)}${inlined})`, "red");
    for (const link of chain) {
      const indent = 4 + 2 * Math.min(link.depth, 8);
      this.say(indent, `→ ${link.text} (${this.at(link.pos)})`);
      if (link === chain.at(-1)) this.quote(indent + 2, link.pos);
    }
    this.hints(advice);
  }

  hints(advice: readonly string[]): void {
    for (const text of advice) this.say(4, `Hint: ${text}`, "yellow");
  }

  /** Advice is of no use for code that is not the user's. */
  cause(cause: Cause, isDistant: boolean): void {
    const { allocation, when, pos, because, origin, path } = cause;
    const advice = isDistant ? [] : cause.advice;
    if (allocation !== null) return this.allocation({ ...allocation, advice });
    const inlined = path.length > 0 || lineKey(origin) === lineKey(pos) ? "" : `, inlined at ${this.at(origin)}`;
    const text = when === "unknown" ? causeText(cause) : `${causeText(cause)}, ${conditionTexts[when]}`;
    this.say(2, `${text} (${this.at(pos)}${inlined})`, "red");
    this.quote(4, pos);
    if (because !== null) this.say(4, `→ ${because}`);
    this.hints(advice);
  }

  causes(causes: readonly Cause[]): void {
    const distant = new Map<string, { readonly origin: Place; count: number }>();
    let lastPath = "";
    for (const cause of causes) {
      const { origin, pos, path } = cause;
      const isDistant = path.length > 0 && this.view.shortPath(pos.file).startsWith("/") && pos.file !== origin.file;
      if (isDistant) {
        const line = distant.get(lineKey(origin)) ?? { origin, count: 0 };
        distant.set(lineKey(origin), line);
        if (++line.count > mostDistantCauses) continue;
      }
      const hops = path.map(({ caller, callee, pos }) => `${caller} calls ${callee} (${this.at(pos)})`);
      if (hops.join() !== lastPath) for (const hop of hops) this.say(2, hop);
      lastPath = hops.join();
      this.cause(cause, isDistant);
    }
    for (const { origin, count } of distant.values()) {
      if (count > mostDistantCauses)
        this.say(
          2,
          `${count - mostDistantCauses} more in other packages, through ${this.at(origin)}: --json has them all`,
          "dim",
        );
    }
  }
}

export function printReport({ closures, functions }: Report, view: View): string[] {
  const out = new Printer(view);
  for (const closure of closures) out.closure(closure);
  for (const { name, interfaceCalls } of functions)
    if (interfaceCalls.length > 0) out.interfaceCalls(name, interfaceCalls);
  for (const { name, vectorLoops } of functions) if (vectorLoops.length > 0) out.vectorLoops(name, vectorLoops);
  let total = 0;
  for (const { name, allocations } of functions) {
    if (allocations.length === 0) continue;
    total += allocations.length;
    out.say(0, `${name}: ${counted(allocations.length, "heap allocation")}`, "bold");
    for (const allocation of allocations) out.allocation(allocation);
    out.lines.push("");
  }
  out.say(
    0,
    `${counted(closures.length, "closure")} and ${counted(total, "heap allocation")} in ${counted(functions.length, "function")}`,
  );
  return out.lines;
}

export function printCauses(
  title: string,
  causes: readonly Cause[],
  view: View,
  allowed: readonly Exemption[] = [],
): string[] {
  const out = new Printer(view);
  out.say(0, title, "bold");
  if (allowed.length > 0)
    out.say(2, `Allowed: ${allowed.map(({ name, pos }) => `${name} (${out.at(pos)})`).join(", ")}`, "yellow");
  out.causes(causes);
  return out.lines;
}

export function printDifferences(differences: readonly Difference[], heat: Heat | null, view: View): string[][] {
  const sections = differences.map((difference) => {
    const share = heat === null ? "" : `, ${shareText(heat.ofFunction(difference.function))} of the profile`;
    const title = `${differenceText(difference)} (${placeText(difference.pos, view.shortPath)}${share})`;
    return printCauses(title, difference.causes, view);
  });
  return [...sections, [`${counted(differences.length, "difference")} between gc and funcval`]];
}
