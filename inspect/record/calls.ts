// Reads off a function's SSA what it calls, and what it defers.

import { isClosureObject } from "../../middle/analysis/calls.ts";
import { type Block, Exit, type Func, type Value } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import { type Guard, guardsOf, type Operand, type Test } from "../account/arguments.ts";
import { outermost } from "../phrases.ts";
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

const isBit = ({ op, bits }: Value): boolean => op === Op.Const && (bits === 0n || bits === 1n);

/** `codes` has what was stored first in each object, where that is an address. */
function operandOf(value: Value, codes: ReadonlyMap<Value, string>): Operand {
  if (value.op === Op.Param) return { param: value.aux };
  if (isBit(value)) return { constant: value.bits === 0n ? 0 : 1 };
  const func = codes.get(value) ?? codeOf(value);
  return func === "" ? null : { func };
}

export function guardsIn({ blocks }: Func): Map<Block, Guard[]> {
  const tests = new Map<Block, Test<Block>>();
  for (const block of blocks.filter(({ exit }) => exit === Exit.If)) {
    const [condition] = block.controls;
    const { op, args } = condition;
    const isCompared = (op === Op.Eq || op === Op.Ne) && isBit(args[1]) && args[1].bits === 0n;
    const tested = isCompared ? args[0] : condition;
    const [ifZero, otherwise] = op === Op.Eq ? block.succs : block.succs.toReversed();
    if (tested.op === Op.Param) tests.set(block, { param: tested.aux, ifZero, otherwise });
  }
  return guardsOf(blocks, tests);
}

export function callsAmong(
  values: readonly Value[],
  words: FuncFacts["words"],
  doomed: ReadonlySet<Block>,
  guards: ReadonlyMap<Block, readonly Guard[]>,
  closures: ReadonlySet<string>,
): CallFacts[] {
  const stores = values.filter(({ op, aux, args }) => op === Op.Store && aux === 0 && args[1].op === Op.Addr);
  const codes = new Map(
    stores.filter(({ args }) => closures.has(args[1].symbol)).map(({ args }) => [args[0], args[1].symbol]),
  );
  return values.flatMap((value): CallFacts[] => {
    const kind = callKinds.get(value.op);
    if (kind === undefined) return [];
    const operands = value.args.map((arg) => operandOf(arg, codes));
    const hasTarget = kind === "closure" || kind === "interface" || value.call.context;
    return [
      {
        kind,
        callee: value.call.callee,
        through: nameOfTarget(value, words),
        pos: value.pos,
        leadsToPanic: doomed.has(value.block),
        hasRoom: mayBeInFrame(value.args[0]),
        target: kind === "closure" ? operands[0] : null,
        args: operands.slice(hasTarget ? 1 : 0),
        guards: guards.get(value.block) ?? [],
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
        target: null,
        args: [],
        guards: [],
      };
    });
}

/** The function must not have had anything inlined. */
export function linesOnlyIn(fn: Func, blocks: ReadonlySet<Block>): number[] {
  const linesIn = (isInside: boolean) =>
    fn.blocks
      .filter((block) => blocks.has(block) === isInside)
      .flatMap(({ values }) => values.filter(({ op }) => op === Op.Alloc || callKinds.has(op)))
      .map(({ pos }) => outermost(pos).line);
  const others = new Set(blocks.size === 0 ? [] : linesIn(false));
  return [...new Set(linesIn(true))].filter((line) => !others.has(line));
}
