// Register allocation on SSA, in one walk over the blocks in dominance order. A live range is split wherever a value
// loses or changes its register; afterwards each edge into a merge gets the moves that reconcile its two sides.
// It knows operands and register sets, and no opcodes.

import { bankOf, bitOf, type MachineBlock, type MachineFunc, Move, nowhere, ownSlot, remade } from "../machine.ts";
import type { RegisterFile } from "../target.ts";
import { Assigner } from "./assign.ts";
import { Liveness } from "./liveness.ts";
import { MergePlanner } from "./merges.ts";
import { sequenceMoves } from "./parallel-moves.ts";
import { Preferences } from "./preferences.ts";
import { Spills } from "./spills.ts";
import { findResident, RegisterState, type Snapshot } from "./state.ts";

export function allocateRegisters(code: MachineFunc, file: RegisterFile): void {
  const liveness = new Liveness(code);
  const preferences = new Preferences(code, liveness);
  const state = new RegisterState(code, file, preferences);
  const spills = new Spills(code);
  const entries: Snapshot[] = [];
  const exits: Snapshot[] = [];
  const planner = new MergePlanner(code, liveness, preferences, state, exits);
  const assigner = new Assigner(code, file, preferences, state, spills);

  for (const block of code.blocks) {
    if (block.isMerge) {
      planner.enter(block);
      definePhis(block, state, spills);
      entries.push(state.clear());
    } else entries.push(block.index === 0 ? [] : exits[block.preds[0].index]);
    state.reserved = [0, 0];
    for (const { register } of block.loop === null ? [] : entries[block.loop.header.index]) {
      state.reserved[bankOf(register)] |= bitOf(register);
    }
    assigner.enter(block, liveness.liveIn[block.index], entries[block.index]);
    for (const inst of block.insts) assigner.assign(inst);
    exits.push(state.clear());
  }

  for (const block of code.blocks) {
    if (!block.isMerge) continue;
    for (const pred of block.preds) {
      pred.last.before = edgeMoves(code, liveness, spills, pred, exits[pred.index], entries[block.index]);
    }
  }
  spills.placeStores();
  spills.assignSlots(liveness, preferences);
  if (code.hasWideVectors) {
    for (const block of code.blocks)
      block.inheritsWideVector = liveness.liveIn[block.index].values.some((value) => code.isWide(value));
  }
  if (code.calls) {
    for (const block of code.blocks) {
      block.inheritsFrame =
        block.inheritsWideVector ||
        liveness.liveIn[block.index].values.some((value) => {
          const resident = findResident(entries[block.index], value);
          if (resident !== null && (file.withoutFrame[bankOf(resident.register)] & bitOf(resident.register)) === 0)
            return true;
          return code.recipes[value] === null && (resident === null || resident.stored || spills.isStoredAtOnce(value));
        });
    }
  }
  finishMoves(code, spills, file);
}

function definePhis(block: MachineBlock, state: RegisterState, spills: Spills): void {
  for (const { value } of block.phis) {
    const register = state.registerOf(value);
    if (register === nowhere) spills.defineInSlot(value);
    else spills.defineAt(value, block, null, register);
  }
}

function edgeMoves(
  code: MachineFunc,
  liveness: Liveness,
  spills: Spills,
  pred: MachineBlock,
  exit: Snapshot,
  entry: Snapshot,
): Move[] {
  const [block] = pred.succs;
  const moves: Move[] = [];
  for (const value of liveness.liveIn[block.index].values) {
    const name = liveness.nameIn(pred, block, value);
    const have = findResident(exit, name);
    const want = findResident(entry, value);
    const hasRecipe = code.recipes[name] !== null;
    const from = have?.register ?? (hasRecipe ? remade : ownSlot);
    if (want !== null && want.register !== from) moves.push(new Move(name, from, want.register, value));
    if (liveness.isPhiOf(value, block)) {
      if (want === null) moves.push(new Move(name, from, ownSlot, value));
    } else if (have !== null && !have.stored && !hasRecipe && (want === null || want.stored)) {
      moves.push(spills.store(value, from, pred));
    }
  }
  return moves;
}

/** Names the slots, drops the moves that came to nothing, and orders the rest. */
function finishMoves(code: MachineFunc, spills: Spills, file: RegisterFile): void {
  const nameSlots = (moves: readonly Move[]): void => {
    for (const move of moves) {
      if (move.from === ownSlot) move.from = spills.slotOf(move.value);
      if (move.to === ownSlot) move.to = spills.slotOf(move.becomes);
    }
  };
  for (const block of code.blocks) {
    nameSlots(block.head);
    for (const inst of block.insts) {
      for (const operand of inst.operands)
        if (operand.location === ownSlot) operand.location = spills.slotOf(operand.value);
      if (inst.after !== null) nameSlots(inst.after);
      if (inst.before === null) continue;
      nameSlots(inst.before);
      const moves = inst.before.filter(({ from, to }) => to !== nowhere && to !== from);
      inst.before = moves.length === 0 ? null : sequenceMoves(moves, code.banks, file);
    }
  }
}
