// Orders moves that are meant to happen at once, so that none overwrites what another has yet to read.

import { type Bank, firstFloat, type Location, Move, remade } from "../machine.ts";
import type { RegisterFile } from "../target.ts";

/** The destinations must differ. `banks` is by virtual. */
export function sequenceMoves(moves: Move[], banks: readonly Bank[], file: RegisterFile): Move[] {
  if (moves.length < 2 || isInOrder(moves)) return moves;
  const writers = new Map<Location, Move>();
  const readers = new Map<Location, number>();
  for (const move of moves) {
    writers.set(move.to, move);
    readers.set(move.from, (readers.get(move.from) ?? 0) + 1);
  }
  const ordered: Move[] = [];
  for (const { to } of moves) {
    // Each move that is made may free its source for the next.
    for (let move = writers.get(to); move !== undefined && !readers.get(move.to); move = writers.get(move.from)) {
      if (move.from === remade) break;
      ordered.push(move);
      writers.delete(move.to);
      readers.set(move.from, (readers.get(move.from) ?? 0) - 1);
    }
  }
  for (const first of writers.values()) {
    if (first.from === remade) continue;
    const cycle: Move[] = [];
    for (let move = writers.get(first.to); move !== undefined; move = writers.get(move.from)) {
      cycle.push(move);
      writers.delete(move.to);
    }
    breakCycle(cycle, file.scratch[banks[first.value]], file.canSwap, ordered);
  }
  // Only those that read no location are left.
  for (const move of writers.values()) ordered.push(move);
  return ordered;
}

/** A quick test for the usual case: a few moves, of which none reads what an earlier one wrote. */
function isInOrder(moves: readonly Move[]): boolean {
  if (moves.length > 16) return false;
  for (let i = 1; i < moves.length; i++) for (let j = 0; j < i; j++) if (moves[j].to === moves[i].from) return false;
  return true;
}

/** Each move of the cycle reads the destination of the next. */
function breakCycle(cycle: readonly Move[], scratch: Location, canSwap: boolean, ordered: Move[]): void {
  const last = cycle[cycle.length - 1];
  const swaps = canSwap && cycle.every((move) => move.to < firstFloat);
  if (!swaps) ordered.push(new Move(last.value, last.from, scratch));
  for (const move of cycle.slice(0, -1)) {
    move.swaps = swaps;
    ordered.push(move);
  }
  if (!swaps) ordered.push(new Move(last.value, scratch, last.to));
}
