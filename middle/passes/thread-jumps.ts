// Sends a predecessor straight to where a small block's branch would send it, with a copy of that block. This is
// what removes the booleans that `&&`, inlined functions and range bodies return. Values that the block shares with
// others go through temporaries, which promotion then turns back into SSA.

import { phiCount, removePred, removeUnreachable, reversePostorder, splitEdge } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import { demoteSharedValues } from "./demote.ts";
import { impliedBy, knownEquality } from "./integer-rules.ts";

const mostCopiedValues = 4;
/** How many blocks before an edge are searched for a branch that decides the same thing. */
const longestLookBack = 4;
const widestAbsorbed = 16;

const mayBeCopied = ({ op }: Value) => hasTrait(op, Trait.Pure) || op === Op.Load || op === Op.Store;

/** The first answer that `ask` gives for the branches that were taken just before an edge. */
function lookBack(block: Block, edge: number, ask: (condition: Value, holds: boolean) => boolean | null) {
  for (let to = block, from = block.preds[edge], steps = 0; steps < longestLookBack; steps++) {
    const answer = from.exit === Exit.If ? ask(from.controls[0], from.succs[0] === to) : null;
    if (answer !== null || from.preds.length !== 1) return answer;
    [to, from] = [from, from.preds[0]];
  }
  return null;
}

function outcomeOn(block: Block, edge: number): boolean | null {
  const incoming = (value: Value) => (value.op === Op.Phi && value.block === block ? value.args[edge] : value);
  const control = incoming(block.controls[0]);
  const { op } = control;
  if (op === Op.Const) return control.bits !== 0n;
  if (control !== block.controls[0] || control.block !== block)
    return lookBack(block, edge, (condition, holds) => (condition === control ? holds : null));
  if (!hasTrait(op, Trait.ComparesIntegers)) return null;
  const [x, y] = control.args.map(incoming);
  if (x.op === Op.Const && y.op === Op.Const && (op === Op.LtS || op === Op.LeS))
    return x.bits < y.bits + (op === Op.LeS ? 1n : 0n);
  const equal = op === Op.Eq || op === Op.Ne ? knownEquality(x, y) : null;
  if (equal !== null) return equal === (op === Op.Eq);
  return lookBack(block, edge, (condition, holds) => impliedBy(condition, holds, op, x, y));
}

/** The successor that an edge into the block leads to, or both if it brings a comparison that is better tested there. */
function destinations(block: Block, edge: number): Block[] | null {
  const outcome = outcomeOn(block, edge);
  if (outcome !== null) return [block.succs[outcome ? 0 : 1]];
  const [control] = block.controls;
  const incoming = control.op === Op.Phi && control.block === block ? control.args[edge] : null;
  const isCompared = incoming?.block === block.preds[edge] && hasTrait(incoming.op, Trait.Compares);
  return isCompared ? [...block.succs] : null;
}

const onlyJoins = ({ exit, preds, values }: Block) =>
  exit === Exit.Jump && preds.length > 1 && preds.length <= widestAbsorbed && values.at(-1)?.op === Op.Phi;

/** Takes over the edges into a predecessor that only joins them. That dominates nothing, so its phis feed only these. */
function absorbJoin(fn: Func, block: Block, join: Block): void {
  for (const pred of [...join.preds]) if (pred.exit !== Exit.Jump) splitEdge(fn, pred, join);
  const edge = block.preds.indexOf(join);
  for (const { args } of block.values.slice(0, phiCount(block))) {
    const passed = args[edge];
    args.push(...(passed.block === join ? passed.args : join.preds.map(() => passed)));
  }
  for (const pred of join.preds) pred.succs = [block];
  block.preds.push(...join.preds);
  removePred(block, join);
  [join.preds, join.succs, join.values, join.exit] = [[], [], [], Exit.Unreachable];
}

/** The small blocks that join and branch, in order. Threading through a loop's header would give it a second entry. */
function findCandidates(fn: Func): Block[] {
  const joins = new Set<Block>();
  const seen = new Uint8Array(fn.blockCount);
  for (const block of reversePostorder(fn)) {
    if (block.preds.length > 1 && block.preds.every((pred) => seen[pred.id] === 1)) joins.add(block);
    seen[block.id] = 1;
  }
  const candidates = [...joins].filter((block) => {
    if (block.exit !== Exit.If) return false;
    const rest = block.values.slice(phiCount(block));
    return rest.length <= mostCopiedValues && rest.every(mayBeCopied);
  });
  for (const block of candidates) {
    const [control] = block.controls;
    const phi = [control, ...control.args].find((value) => value.op === Op.Phi && value.block === block);
    for (let edge = 0; phi !== undefined && edge < block.preds.length; ) {
      const pred = block.preds[edge];
      if (phi.args[edge].block === pred && joins.has(pred) && onlyJoins(pred)) absorbJoin(fn, block, pred);
      else edge++;
    }
  }
  fn.blocks = fn.blocks.filter((block, at) => at === 0 || block.preds.length > 0);
  return candidates;
}

/** For each block to thread through: where some of its predecessors are to go on to. */
function findThreads(fn: Func): Map<Block, Map<Block, Block[]>> {
  const found = new Map<Block, Map<Block, Block[]>>();
  for (const block of findCandidates(fn)) {
    for (const [edge, pred] of block.preds.entries()) {
      const targets = destinations(block, edge);
      if (targets !== null) found.set(block, (found.get(block) ?? new Map()).set(pred, targets));
    }
  }
  return found;
}

function thread(fn: Func, block: Block, edge: number, targets: Block[]): void {
  const pred = block.preds[edge];
  const copy = fn.newBlock(block.pos);
  const copies = new Map<Value, Value>();
  const translate = (value: Value) => copies.get(value) ?? value;
  for (const value of block.values) {
    const { op, type, args, pos, aux, payload } = value;
    copies.set(value, op === Op.Phi ? args[edge] : fn.append(copy, op, type, args.map(translate), pos, aux, payload));
  }
  for (const target of targets) {
    const oldEdge = target.preds.indexOf(block);
    for (const phi of target.values.slice(0, phiCount(target))) phi.args.push(translate(phi.args[oldEdge]));
  }
  if (targets.length === 1) copy.end(Exit.Jump, [], targets);
  else {
    copy.end(Exit.If, block.controls.map(translate), targets);
    copy.bias = block.bias;
  }
  copy.preds = [pred];
  pred.succs[pred.succs.indexOf(block)] = copy;
  removePred(block, pred);
}

/** Reports whether it changed anything, in which case promotion must follow. */
export function threadJumps(fn: Func): boolean {
  const threads = findThreads(fn);
  if (threads.size === 0) return false;
  demoteSharedValues(fn, new Set(threads.keys()));
  for (const [block, known] of threads) {
    for (let edge = block.preds.length - 1; edge >= 0; edge--) {
      // Threading an earlier block may have added the edge.
      const targets = known.get(block.preds[edge]) ?? destinations(block, edge);
      if (targets !== null) thread(fn, block, edge, targets);
    }
  }
  removeUnreachable(fn);
  return true;
}
