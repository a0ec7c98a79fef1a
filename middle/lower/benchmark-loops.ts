// Package testing promises that the body of `for b.Loop() { ... }` is not optimised away: the arguments and results of
// its calls, and the variables that it assigns, are kept alive.

import { type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { Op, Ty } from "../ssa/ops.ts";
import type { Operand } from "./builder.ts";
import type { Frame } from "./frame.ts";

export function isBenchmarkLoop(condition: Expr | null): boolean {
  const call = condition === null ? null : unparen(condition);
  const fun = call?.kind === "Call" ? unparen(call.fun) : null;
  const method = fun?.kind === "Selector" ? fun.selection?.obj : undefined;
  return method?.kind === "func" && method.name === "Loop" && method.pkg?.path === "testing";
}

/** Inside such a loop, makes the code compute the values. */
export function keepInLoop(f: Frame, values: readonly Operand[]): void {
  if (f.benchmarkLoops === 0) return;
  for (const { parts } of values) for (const part of parts) f.b.emit(Op.KeepAlive, Ty.Void, [part]);
}
