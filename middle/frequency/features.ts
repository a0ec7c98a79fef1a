// Describes a branch by what can be seen of its condition and of its two ways. Each feature has a weight in weights.json,
// and their sum is the branch's bias. scripts/train fits the weights, and must run again when a feature changes.

import type { Dominators } from "../analysis/dominators.ts";
import type { Loops } from "../analysis/loops.ts";
import { type Block, Exit, type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";

/** `sign` is 1 if the feature's weight counts for the first successor, and -1 if it counts for the second. */
export type Note = (feature: string, sign: number) => void;

export interface Surroundings {
  readonly fn: Func;
  readonly dominators: Dominators;
  readonly loops: Loops;
  isRareCall(value: Value): boolean;
}

/** How many blocks are followed while a way does not branch. */
const longestWay = 4;
const asciiLimit = 0x80n;

function originOf({ op, args }: Value): string {
  if (op === Op.Load) return args[0].op === Op.Addr ? "global" : "load";
  if (op === Op.Param || op === Op.Result || op === Op.Phi || op === Op.And) return Op[op].toLowerCase();
  return op === Op.ZeroExtend || op === Op.SignExtend ? originOf(args[0]) : "computed";
}

const kindOf = ({ type }: Value): string => (type === Ty.Ptr ? "pointer" : type === Ty.I64 ? "word" : "narrow");

function describeEquality(x: Value, y: Value): string[] {
  if (y.op === Op.Addr) return ["equals symbol"];
  if (y.op !== Op.Const) return [`${kindOf(x)}s equal`];
  if (y.bits === 0n) return [`${kindOf(x)} is 0`, `${kindOf(x)} ${originOf(x)} is 0`];
  return [`${kindOf(x)} is ${y.bits < 0n ? "negative constant" : y.bits === 1n ? "1" : "constant"}`];
}

/** For `x < limit`. */
function describeLimit(x: Value, limit: bigint): string[] {
  if (limit === 0n || limit === 1n) return [`${kindOf(x)} below ${limit}`, `${originOf(x)} below ${limit}`];
  if (limit === asciiLimit || limit === -asciiLimit) return [`${kindOf(x)} is ASCII`];
  const size =
    limit < 0n
      ? x.type === Ty.I8
        ? "byte"
        : "negative"
      : limit <= 8n
        ? "few"
        : limit <= 48n
          ? "some"
          : limit <= 256n
            ? "byte"
            : "many";
  return [`${kindOf(x)} below ${size}`];
}

/** What holds on the first way, or on the second if the sign is -1. */
function describeCondition(condition: Value): [features: string[], sign: number] {
  const { op, args } = condition;
  const [x, y] = args;
  if (!hasTrait(op, Trait.Compares)) return [[`${originOf(condition)} is true`], 1];
  if (op === Op.Eq || op === Op.Ne) return [describeEquality(x, y), op === Op.Eq ? 1 : -1];
  if (op === Op.FEq || op === Op.FNe) return [["floats equal"], op === Op.FEq ? 1 : -1];
  if (op === Op.FLt || op === Op.FLe)
    return [[y.op === Op.Const ? "float below" : x.op === Op.Const ? "float above" : "floats ascend"], 1];
  const isStrict = op === Op.LtS || op === Op.LtU;
  if (y.op === Op.Const) return [describeLimit(x, y.bits + (isStrict ? 0n : 1n)), 1];
  if (x.op === Op.Const) return [describeLimit(y, x.bits + (isStrict ? 1n : 0n)), -1];
  const [low, high] = isStrict ? args : [y, x];
  return [["below", `${originOf(low)} below ${originOf(high)}`], isStrict ? 1 : -1];
}

const isNil = ({ op, bits }: Value): boolean => op === Op.Const && bits === 0n;
const isText = ({ op, symbol }: Value): boolean => op === Op.Addr && symbol.startsWith("go:bytes");

function describeReturn({ flags }: Func, { controls }: Block): string {
  const error = flags & FuncFlag.ReturnsError ? controls.at(-2) : undefined;
  if (error !== undefined)
    return isNil(error) ? "returns no error" : `returns ${error.op === Op.Addr ? "new" : originOf(error)} error`;
  if (controls.length === 0) return "returns nothing";
  return controls.every(isNil)
    ? "returns zeros"
    : controls.every(({ op }) => op === Op.Const)
      ? "returns constants"
      : "returns";
}

function describeWork(around: Surroundings, { values }: Block, found: Set<string>): void {
  for (const value of values) {
    const { op, args } = value;
    if (op === Op.Store) found.add("stores");
    else if (op === Op.Alloc) found.add(value.alloc.kind === "variadic" ? "lists arguments" : "allocates");
    if (!hasTrait(op, Trait.Call)) continue;
    found.add(
      op === Op.CallCode || op === Op.CallClosure
        ? "calls indirectly"
        : value.call.leaks === "summary"
          ? "calls"
          : "calls the runtime",
    );
    if (around.isRareCall(value)) found.add("calls what is rare");
    if (args.some(isText)) found.add("passes text");
  }
}

function describeWay(around: Surroundings, from: Block, start: Block): Set<string> {
  const { fn, loops, dominators } = around;
  const found = new Set<string>();
  const loop = loops.loopOf(from);
  if (loop !== null && !loops.contains(loop, start)) found.add(from === loop.header ? "ends the loop" : "breaks");
  if (start.preds.length > 1) found.add("joins");
  let block = start;
  for (let steps = 0; block.preds.length === 1 && steps < longestWay; steps++) {
    describeWork(around, block, found);
    if (block.exit !== Exit.Jump) break;
    [block] = block.succs;
  }
  const next = block.exit === Exit.Jump ? block.succs[0] : block;
  if (next === loop?.header) found.add("goes round");
  else if (loops.loopOf(block)?.header === block) found.add("enters a loop");
  else if (block.exit === Exit.Return)
    found.add(block.preds.length > 1 ? "joins to return" : describeReturn(fn, block));
  else if (block.exit === Exit.If && block.preds.length === 1)
    found.add(block.controls[0].args[0] === (from.controls[0].args[0] ?? null) ? "tests it again" : "tests");
  if (start.preds.length === 1)
    found.add(`leads to ${Math.min(Math.floor(Math.log2(dominators.sizeBelow(start))), 5)}`);
  return found;
}

export function describeBranch(around: Surroundings, block: Block, note: Note): void {
  const isInLoop = around.loops.loopOf(block) !== null;
  const noteBoth = (feature: string, sign: number) => {
    note(feature, sign);
    if (isInLoop) note(`in a loop, ${feature}`, sign);
  };
  const [features, sign] = describeCondition(block.controls[0]);
  for (const feature of features) noteBoth(feature, sign);
  for (const [edge, succ] of block.succs.entries())
    for (const feature of describeWay(around, block, succ)) noteBoth(`way ${feature}`, edge === 0 ? 1 : -1);
}
