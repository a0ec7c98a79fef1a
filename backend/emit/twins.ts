// Edges into a merge often need the same moves, as when several tests each make a function return false. The unlikely
// ones share the block of the most frequent.

import { Exit } from "../../middle/ssa/ir.ts";
import { type MachineBlock, type MachineFunc, type Move, remade } from "../machine.ts";

function moveKey({ recipes, vectors }: MachineFunc, { value, from, to, swaps }: Move): string {
  const recipe = from === remade ? Object.values(recipes[value] ?? {}) : "";
  return `${from} ${to} ${swaps} ${vectors.get(value)} ${recipe}`;
}

const onlyMoves = ({ exit, insts, last, head, isMerge, preds }: MachineBlock): boolean =>
  exit === Exit.Jump &&
  insts.length === 1 &&
  last.before !== null &&
  !last.isAmongWideVectors &&
  head.length === 0 &&
  !isMerge &&
  preds[0]?.exit !== Exit.Guard;

export function pairTwins(code: MachineFunc): void {
  for (const { preds } of code.blocks) {
    if (preds.length < 2) continue;
    const edges = preds.filter((pred) => pred.index > 0 && onlyMoves(pred));
    if (edges.length < 2) continue;
    const firsts = new Map<string, MachineBlock>();
    for (const edge of edges.sort((a, b) => b.frequency - a.frequency)) {
      const key = `${edge.startsFramed} ${edge.last.before?.map((move) => moveKey(code, move))}`;
      const first = firsts.get(key);
      if (first === undefined) firsts.set(key, edge);
      else if (2 * edge.frequency <= edge.preds[0].frequency) edge.twin = first;
    }
  }
}
