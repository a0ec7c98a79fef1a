// The words for places, objects and the steps of an escape, which every report shares.

import type { Step } from "../middle/escape/record.ts";
import type { AllocInfo, Position } from "../middle/ssa/ir.ts";
import type { Place } from "./record/facts.ts";

/** Gives the path by which the user knows a file. */
export type ShortPath = (file: string) => string;

export const placeText = ({ file, line, column }: Place, shortPath: ShortPath): string =>
  `${shortPath(file)}:${line}${column > 0 ? `:${column}` : ""}`;

export const comparePlaces = (a: Place, b: Place): number =>
  Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column;

/** For inlined code, the call in the function's own source. */
export function outermost(pos: Position): Position {
  let outer = pos;
  while (outer.inlined !== null) outer = outer.inlined.call;
  return outer;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function objectText({ kind, name }: Pick<AllocInfo, "kind" | "name">): string {
  switch (kind) {
    case "variable":
      return name === "#range" ? "the state of a range loop" : name === "" ? "a result" : `variable ${name}`;
    case "closure":
      return `closure ${name}`;
    case "box":
      return `a copy of ${name} for an interface`;
    case "defer":
      return "the record of a defer";
    case "variadic":
      return "the ... arguments";
    case "temporary":
      return "a temporary";
    default:
      return name;
  }
}

/** `operand` names the parameter or capture that the step goes through, where that is known. */
export function stepText({ reason, holder, callee }: Step, operand: string | null): string {
  const as = operand === null ? "" : ` as ${operand}`;
  switch (reason) {
    case "merged":
      return "is one of the values that a variable may have";
    case "loaded":
      return "is read back";
    case "stored":
      if (holder === null) return "is stored";
      return `is ${holder.kind === "closure" ? "captured by" : "stored in"} ${objectText(holder)}`;
    case "returned by callee":
      return `is passed to ${callee}${as}, which returns it`;
    case "leaked by callee":
      return `is passed to ${callee}${as}, which lets it escape`;
    case "leaked by closure":
      return `is used by ${callee}${as}, which lets it escape`;
    case "passed to unknown code":
      return `is passed to ${callee === "" ? "a call whose target is unknown" : `${callee}, whose body is unknown`}`;
    case "outlives its iteration":
      return `is still held${holder === null ? "" : ` by ${objectText(holder)}`} when its loop comes round again`;
    case "too large":
      return "is too large for a frame";
    default:
      return `is ${reason}`;
  }
}
