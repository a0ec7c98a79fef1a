// Shrink-wrapping: decides which blocks run without the function's frame, so that an early return or a usual path that
// calls nothing pays for neither the frame nor the stack check. It runs after register allocation, and puts the
// instructions that make and remove the frame on the edges between the two kinds of block.

import type { Value } from "../../middle/ssa/ir.ts";
import { Exit } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import {
  bitOf,
  firstFloat,
  firstSlot,
  Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  type Move,
  type Print,
  remade,
} from "../machine.ts";
import type { RegisterFile } from "../target.ts";

const mostPrologues = 4;
/** A merge runs without a frame if less than this share of its arrivals must remove one. */
const rareShare = 0.25;
/** Wrapping must bring the prologues that one call runs below this. */
const worthwhile = 0.9;

const isSlot = ({ op }: Value) => op === Op.Slot;
const share = (blocks: readonly MachineBlock[]) => blocks.reduce((sum, block) => sum + block.frequency, 0);

/** Whether the block takes the address of a local, which must then stay valid. */
function reachesLocals({ source }: MachineBlock): boolean {
  const passesSlot = (succ: typeof source) => succ.values.some(({ op, args }) => op === Op.Phi && args.some(isSlot));
  return (
    source.values.some(({ args }) => args.some(isSlot)) || source.controls.some(isSlot) || source.succs.some(passesSlot)
  );
}

function needsFrame(block: MachineBlock, code: MachineFunc, file: RegisterFile): boolean {
  const isInFrame = (at: Location) =>
    at >= firstSlot || (at >= 0 && at < firstFloat && (file.calleeSaved & bitOf(at)) !== 0);
  const movesFrame = (moves: readonly Move[] | null) =>
    moves?.some(
      ({ value, from, to }) =>
        isInFrame(from) || isInFrame(to) || (from === remade && code.recipes[value]?.kind === "frame"),
    );
  return (
    block.inheritsFrame ||
    block.head.length > 0 ||
    block.insts.some(
      ({ isCall, maySuspend, operands, before, after }) =>
        isCall ||
        maySuspend ||
        operands.some(({ location }) => isInFrame(location)) ||
        movesFrame(before) ||
        movesFrame(after),
    )
  );
}

function findFramed(code: MachineFunc, file: RegisterFile): Set<MachineBlock> {
  const framed = new Set(code.blocks.filter(reachesLocals));
  for (const block of framed) for (const succ of block.succs) framed.add(succ);
  for (const block of code.blocks) {
    if (!needsFrame(block, code, file)) continue;
    framed.add(block);
    if (block.inheritsFrame) for (const pred of block.preds) framed.add(pred);
  }
  const has = (block: MachineBlock) => framed.has(block);
  const hadBetter = ({ preds, succs }: MachineBlock) =>
    (succs.length > 0 && succs.every(has)) || share(preds.filter(has)) > rareShare * share(preds);
  const pending = code.blocks.filter((block) => !has(block));
  for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
    if (has(block) || !hadBetter(block)) continue;
    framed.add(block);
    for (const neighbour of block.preds.concat(block.succs)) if (!has(neighbour)) pending.push(neighbour);
  }
  return framed;
}

export function wrapFrame(code: MachineFunc, file: RegisterFile): void {
  const { blocks } = code;
  const isAlwaysFramed = code.usesFramePointer || !code.calls || needsFrame(blocks[0], code, file);
  const framed = isAlwaysFramed ? new Set(blocks) : findFramed(code, file);
  if (framed.has(blocks[0])) return;

  // The change happens at the end of a block that jumps, and otherwise at the start of the successor.
  const changes = blocks.flatMap((from) =>
    from.succs
      .filter((to) => framed.has(to) !== framed.has(from))
      .map((to) => ({
        block: from.exit === Exit.Jump ? from : to,
        atEnd: from.exit === Exit.Jump,
        enters: framed.has(to),
      })),
  );
  const prologues = changes.filter(({ enters }) => enters).map(({ block }) => block);
  if (prologues.length > mostPrologues || share(prologues) > worthwhile) return;

  for (const block of blocks) block.startsFramed = framed.has(block);
  for (const { block, atEnd, enters } of changes) {
    const print: Print = enters ? (out) => out.enterFrame() : (out) => out.removeFrame();
    if (atEnd) block.insertBefore(block.last, print);
    else {
      block.startsFramed = !enters;
      block.insts.unshift(new Inst([], print, block.last.pos));
    }
  }
}
