// Reads off a function's SSA what it calls, and what it defers.

import { isClosureObject } from "../../middle/analysis/calls.ts";
import { type Block, Exit, type Func, type Value } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import type { CallFacts, FuncFacts, MethodCall } from "./facts.ts";

const callKinds = new Map<Op, CallFacts["kind"]>([
  [Op.Call, "direct"],
  [Op.CallClosure, "closure"],
  [Op.CallCode, "interface"],
  [Op.CallC, "c"],
]);

/** Leaves out the code that resumes after a recovered panic, which only runs what was deferred. */
export function ordinaryValues(fn: Func): Value[] {
  const reached = new Set<Block>([fn.blocks[0]]);
  for (const { exit, succs } of reached) {
    for (const next of exit === Exit.Guard ? succs.slice(0, 1) : succs) reached.add(next);
  }
  return fn.blocks.flatMap((block) => (reached.has(block) ? block.values : []));
}

function nameOfTarget({ op, args: [target] }: Value, words: FuncFacts["words"]): string {
  if (op === Op.CallCode && target.op === Op.LoadMethod) return target.symbol.replace(/\(.*/, "");
  return op === Op.CallClosure && target.op === Op.Param ? (words[target.aux]?.name ?? "") : "";
}

/** The function must be as it was lowered. */
export const methodCalls = (fn: Func): MethodCall[] =>
  ordinaryValues(fn)
    .filter(({ op, args }) => op === Op.CallCode && args[0].op === Op.LoadMethod)
    .map((call) => ({ method: nameOfTarget(call, []).replace(/.*\./, ""), pos: call.pos }));

const mayBeInFrame = (value: Value | undefined): boolean =>
  value?.op === Op.Slot || (value?.op === Op.Phi && value.args.some(({ op }) => op === Op.Slot));

export function callsAmong(
  values: readonly Value[],
  words: FuncFacts["words"],
  doomed: ReadonlySet<Block>,
): CallFacts[] {
  return values.flatMap((value) => {
    const kind = callKinds.get(value.op);
    return kind === undefined
      ? []
      : [
          {
            kind,
            callee: value.call.callee,
            through: nameOfTarget(value, words),
            pos: value.pos,
            leadsToPanic: doomed.has(value.block),
            hasRoom: mayBeInFrame(value.args[0]),
          },
        ];
  });
}

/** Where a defer node holds its function; see docs/runtime-interface.md. */
const funcInNode = 8;
const funcvalSuffix = "·f";

function codeOf(funcval: Value | undefined): string {
  if (funcval === undefined) return "";
  if (isClosureObject(funcval)) return funcval.alloc.name;
  const isStatic = funcval.op === Op.Addr && funcval.symbol.endsWith(funcvalSuffix);
  return isStatic ? funcval.symbol.slice(0, -funcvalSuffix.length) : "";
}

/** The function's allocations must still be abstract. */
export function deferredCalls(fn: Func): CallFacts[] {
  const values = ordinaryValues(fn);
  return values
    .filter((value) => value.op === Op.Alloc && value.alloc.kind === "defer")
    .map((node) => {
      const store = values.find(({ op, args, aux }) => op === Op.Store && args[0] === node && aux === funcInNode);
      return {
        kind: "deferred",
        callee: codeOf(store?.args[1]),
        through: "",
        pos: node.pos,
        leadsToPanic: false,
        hasRoom: false,
      };
    });
}
