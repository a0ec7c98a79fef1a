// While the upper parts of amd64's vector registers are in use, the older instructions on floats are slow. So the code
// among wide vectors uses the newer forms, and clears those parts before a call, a return, or a join with code that has
// no such vectors. Having used one is the only evidence that the processor has the newer instructions.

import { Exit } from "../../middle/ssa/ir.ts";
import type { Inst, MachineBlock, MachineFunc, Move, Operand } from "../machine.ts";
import type { WideVectorPrinting } from "../target.ts";

interface State {
  /** On every path here, a wide vector was used. */
  isSure: boolean;
  /** On some path, one was used since the last clearing. */
  isDirty: boolean;
}

export function fenceWideVectors(code: MachineFunc, printing: WideVectorPrinting): void {
  const hasWide = (list: readonly (Move | Operand)[] | null) => list?.some(({ value }) => code.isWide(value)) ?? false;
  const entries: State[] = code.blocks.map((block) => ({ isSure: block.index > 0, isDirty: block.inheritsWideVector }));
  const leaves = (block: MachineBlock, inst: Inst, { isSure }: State): boolean => {
    if (inst.isCall || inst.maySuspend) return true;
    if (inst !== block.last) return false;
    const [next] = block.succs;
    return (
      block.exit === Exit.Return ||
      (block.exit === Exit.Jump && isSure && next.index > block.index && !entries[next.index].isSure)
    );
  };
  const walk = (block: MachineBlock, visit: (inst: Inst, state: State, clears: boolean) => void): State => {
    const state = { ...entries[block.index] };
    for (const inst of block.insts.slice()) {
      if (hasWide(inst.before) || hasWide(inst.operands)) state.isSure = state.isDirty = true;
      const clears = state.isDirty && leaves(block, inst, state);
      visit(inst, state, clears);
      if (clears) state.isDirty = false;
    }
    return state;
  };
  const solve = (join: (entry: State, arriving: State, block: MachineBlock) => boolean): void => {
    for (let changed = true; changed; ) {
      changed = false;
      for (const block of code.blocks) {
        const arriving = walk(block, () => {});
        for (const succ of block.succs) changed = join(entries[succ.index], arriving, succ) || changed;
      }
    }
  };
  solve((entry, { isSure }, block) => {
    if (!entry.isSure || isSure || block.inheritsWideVector) return false;
    entry.isSure = false;
    return true;
  });
  solve((entry, { isDirty }) => {
    if (entry.isDirty || !isDirty) return false;
    entry.isDirty = true;
    return true;
  });

  for (const block of code.blocks) {
    walk(block, (inst, { isSure, isDirty }, clears) => {
      const first = clears ? block.insertBefore(inst, (out) => printing.clearUpperParts(out, isSure)) : inst;
      first.isAmongWideVectors = isSure && isDirty;
    });
  }
}
