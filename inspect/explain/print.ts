// `funcval explain` for a terminal.

import { counted, placeText } from "../phrases.ts";
import type { Place } from "../record/facts.ts";
import { cell, clip, paint, type Style, sourceLine, type View, widthOf, wrap } from "../terminal.ts";
import type { Allocation } from "./allocations.ts";
import type { Finding } from "./no-alloc.ts";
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

export function allocationText({ what, size, name }: Allocation): string {
  return `${what}, ${size === null ? `by ${name}` : counted(size, "byte")}`;
}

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

  allocation(allocation: Allocation): void {
    const { pos, inlinedAt, chain, advice } = allocation;
    const inlined = inlinedAt === null ? "" : `, inlined at ${this.at(inlinedAt)}`;
    this.say(2, `${allocationText(allocation)} (${this.at(pos)}${inlined})`, "red");
    for (const link of chain) {
      const indent = 4 + 2 * Math.min(link.depth, 8);
      this.say(indent, `→ ${link.text} (${this.at(link.pos)})`);
      if (link === chain.at(-1)) this.quote(indent + 2, link.pos);
    }
    for (const text of advice) this.say(4, `Hint: ${text}`, "yellow");
  }
}

export function printReport({ closures, functions }: Report, view: View): string[] {
  const out = new Printer(view);
  for (const closure of closures) out.closure(closure);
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

export function printFinding(symbol: string, finding: Finding | null, view: View): string[] {
  const out = new Printer(view);
  out.say(0, `${symbol} ${finding === null ? "does not" : "can"} allocate`, "bold");
  if (finding === null) return out.lines;
  for (const { caller, callee, pos } of finding.path) out.say(2, `${caller} calls ${callee} (${out.at(pos)})`);
  if (finding.allocation !== null) out.allocation(finding.allocation);
  if (finding.doubt !== null) {
    out.say(2, `${finding.function} ${finding.doubt.text} (${out.at(finding.doubt.pos)})`, "red");
    out.quote(4, finding.doubt.pos);
  }
  return out.lines;
}
