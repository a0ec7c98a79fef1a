// Closure rewriting: turns each literal into a plain function and decides how its captures reach it. The result is a
// plan for each literal, which lowering follows without deciding anything more. docs/closures.md states the rules.

import type { Pos } from "../../frontend/syntax/source.ts";
import { pointerTo } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { pointerWords, shapeOf } from "../metadata/shape.ts";
import type { Layout } from "../ssa/ir.ts";
import { alignUp } from "../ssa/signature.ts";
import type { FunctionScope, Variable } from "./captures.ts";

/** How the function's prologue gets at a capture. */
export type Access =
  /** By value, copied to a local. */
  | "copy"
  /** By value, used where it lies in the object. */
  | "in place"
  /** By reference. */
  | "pointer";

export interface Capture {
  readonly variable: Variable;
  readonly firstUse: Pos;
  readonly access: Access;
  /** What is stored or passed: the variable's type, or a pointer to it. */
  readonly type: Type;
}

export interface ClosurePlan {
  readonly symbol: string;
  /**
   * `direct`: called at once, with its captures as leading parameters. `static`: captures nothing, and has one
   * read-only funcval. `object`: a funcval is built each time the literal is evaluated.
   */
  readonly form: "direct" | "static" | "object";
  readonly captures: readonly Capture[];
}

export interface FuncvalLayout {
  readonly layout: Layout;
  readonly offsets: readonly number[];
}

const maxCopiedToLocal = 16;

/** The code address, then each capture, aligned. */
export function layOutFuncval(types: readonly Type[]): FuncvalLayout {
  let end = 8;
  const offsets = types.map((type) => {
    const shape = shapeOf(type);
    const offset = alignUp(end, shape.align);
    end = offset + shape.size;
    return offset;
  });
  const size = alignUp(end, 8);
  const pointers = types.flatMap((type, index) => pointerWords(shapeOf(type).layout, offsets[index]));
  return { layout: { size, align: 8, pointers, stride: size }, offsets };
}

export function rewriteClosures(root: FunctionScope, symbol: string): Map<FunctionScope, ClosurePlan> {
  const plans = new Map<FunctionScope, ClosurePlan>();
  // A literal in a range body is numbered among those of the function that the loop is in.
  const planWithin = (home: FunctionScope, homeSymbol: string): void => {
    let literals = 0;
    let ranges = 0;
    const visit = (scope: FunctionScope): void => {
      if (scope.home === home) {
        plans.set(scope, plan(scope, `${homeSymbol}-range${++ranges}`));
        scope.children.forEach(visit);
      } else {
        const name = `${homeSymbol}.${home === root ? "func" : ""}${++literals}`;
        plans.set(scope, plan(scope, name));
        planWithin(scope, name);
      }
    };
    home.children.forEach(visit);
  };
  planWithin(root, symbol);
  return plans;
}

function plan(scope: FunctionScope, symbol: string): ClosurePlan {
  const form = scope.calledAtOnce ? "direct" : scope.captures.size === 0 ? "static" : "object";
  const captures = [...scope.captures].map(([variable, firstUse]): Capture => {
    if (!variable.byValue) return { variable, firstUse, access: "pointer", type: pointerTo(variable.type) };
    const copied = form === "direct" || shapeOf(variable.type).size <= maxCopiedToLocal;
    return { variable, firstUse, access: copied ? "copy" : "in place", type: variable.type };
  });
  return { symbol, form, captures };
}
