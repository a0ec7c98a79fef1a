// Replaces a short loop with a constant count by copies of its body, if it reads a constant or a local array by its counter.
// The reads then fold, the array may become scalars, and a call of each function in a list becomes direct.

import { rootOf } from "../analysis/aliases.ts";
import { type Loop, Loops } from "../analysis/loops.ts";
import { keepOnlyEdge, phiCount, removePred, removeUnreachable } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import { demoteSharedValues } from "./demote.ts";
import { fold } from "./fold.ts";
import type { PassContext } from "./pass.ts";
import { constantOperand } from "./rewriter.ts";

export const mostIterations = 8;
/** Of all the copies together, in values and blocks. Calls of a list's functions are worth more. */
const largestResult = { plain: 200, withCalls: 600 };
const deepestAddress = 4;

interface Counted {
  readonly counter: Value;
  readonly iterations: number;
  /** The header's successor outside the loop. */
  readonly end: Block;
}

/** The phi of the block that its branch compares with a constant. */
function counterOf(header: Block): Value | undefined {
  if (header.exit !== Exit.If || header.preds.length < 2) return undefined;
  const { op, args } = header.controls[0];
  if (!hasTrait(op, Trait.ComparesIntegers) || !args.some((arg) => arg.op === Op.Const)) return undefined;
  return args.find(
    (arg) => arg.op === Op.Phi && arg.block === header && arg.args.some((start) => start.op === Op.Const),
  );
}

function count(loop: Loop, loops: Loops): Counted | null {
  const { header } = loop;
  const counter = counterOf(header);
  const entry = header.preds.findIndex((pred) => !loops.contains(loop, pred));
  const end = header.succs.find((succ) => !loops.contains(loop, succ));
  if (counter === undefined || end === undefined || counter.args[entry].op !== Op.Const) return null;
  const next = counter.args[entry === 0 ? 1 : 0];
  const isRegular = header.preds.every(
    (pred, edge) => edge === entry || (loops.contains(loop, pred) && counter.args[edge] === next),
  );
  if (!isRegular || constantOperand(next, Op.Add) === null || next.args[0] !== counter) return null;
  const given = ({ op, type, args, pos }: Value, bits: bigint) => {
    const known = new Value(-1, Op.Const, counter.type, [], 0, bits, pos, header);
    return fold(
      new Value(
        -1,
        op,
        type,
        args.map((arg) => (arg === counter ? known : arg)),
        0,
        null,
        pos,
        header,
      ),
    );
  };
  let { bits } = counter.args[entry];
  for (let iterations = 0; iterations <= mostIterations; iterations++) {
    if (header.succs[given(header.controls[0], bits) === 0n ? 1 : 0] === end) return { counter, iterations, end };
    bits = given(next, bits) ?? bits;
  }
  return null;
}

const follows = (value: Value, counter: Value, depth = 0): boolean =>
  value === counter ||
  (depth < deepestAddress &&
    hasTrait(value.op, Trait.Pure) &&
    value.args.some((arg) => follows(arg, counter, depth + 1)));

function pays({ blocks }: Loop, { counter, iterations }: Counted, { data }: PassContext): boolean {
  const readsByCounter = ({ op, args }: Value) => {
    const root = op === Op.Load ? rootOf(args[0]) : null;
    return (
      (root?.op === Op.Alloc || (root?.op === Op.Addr && data(root.symbol)?.readOnly === true)) &&
      follows(args[0], counter)
    );
  };
  const values = blocks.flatMap((block) => block.values);
  const callsList = values.some(({ op, args }) => op === Op.CallClosure && readsByCounter(args[0]));
  const size = iterations * (values.length + blocks.length);
  return (
    iterations <= 1 ||
    (callsList ? size <= largestResult.withCalls : size <= largestResult.plain && values.some(readsByCounter))
  );
}

/** Puts a copy of one iteration before the loop. Its blocks share no values but with the phis of their successors. */
function peel(fn: Func, { header, blocks }: Loop, entries: readonly Block[]): Block[] {
  const copies = new Map(blocks.map((block) => [block, fn.newBlock(block.pos)]));
  const values = new Map<Value, Value>();
  const translate = (value: Value) => values.get(value) ?? value;
  for (const [block, copy] of copies) {
    for (const value of block.values)
      values.set(value, fn.append(copy, value.op, value.type, value.args, value.pos, value.aux, value.payload));
  }
  const latches: Block[] = [];
  for (const [block, copy] of copies) {
    const isHeader = block === header;
    const edges = entries.map((entry) => header.preds.indexOf(entry));
    for (const value of copy.values) {
      const { op, args } = value;
      value.args = isHeader && op === Op.Phi ? edges.map((edge) => args[edge]) : args.map(translate);
    }
    copy.preds = isHeader ? [...entries] : block.preds.map((pred) => copies.get(pred) ?? pred);
    copy.succs = block.succs.map((succ) => (succ === header ? succ : (copies.get(succ) ?? succ)));
    [copy.exit, copy.bias, copy.table] = [block.exit, block.bias, block.table?.slice() ?? null];
    copy.controls = block.controls.map(translate);
  }
  for (const [block, copy] of copies) {
    for (const succ of block.succs.filter((each) => each === header || !copies.has(each))) {
      const edge = succ.preds.indexOf(block);
      for (const { args } of succ.values.slice(0, phiCount(succ))) args.push(translate(args[edge]));
      succ.preds.push(copy);
      if (succ === header) latches.push(copy);
    }
  }
  for (const entry of entries) {
    entry.succs[entry.succs.indexOf(header)] = copies.get(header) ?? header;
    removePred(header, entry);
  }
  return latches;
}

/** Reports whether it changed anything, in which case promotion must follow. */
export function unrollLoops(fn: Func, context: PassContext): boolean {
  if (!fn.blocks.some((block) => counterOf(block) !== undefined)) return false;
  const loops = Loops.of(fn);
  const outer = new Set(loops.all.map(({ parent }) => parent));
  const chosen = loops.all.flatMap((loop) => {
    const counted = outer.has(loop) ? null : count(loop, loops);
    return counted !== null && pays(loop, counted, context) ? { loop, ...counted } : [];
  });
  if (chosen.length === 0) return false;
  demoteSharedValues(fn, new Set(chosen.flatMap(({ loop }) => loop.blocks)));
  for (const { loop, iterations, end } of chosen) {
    let entries = loop.header.preds.filter((pred) => !loops.contains(loop, pred));
    for (let left = iterations; left > 0; left--) entries = peel(fn, loop, entries);
    keepOnlyEdge(loop.header, end);
  }
  removeUnreachable(fn);
  return true;
}
