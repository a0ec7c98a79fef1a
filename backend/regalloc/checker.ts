// Checks an allocation without trusting any of the allocator's analyses, after regalloc2's checker. It runs the moves
// symbolically, tracking which values each location holds on every path, and confirms that each operand finds its
// value in a place that its instruction allows.

import {
  Bank,
  bankOf,
  banks,
  bitOf,
  firstSlot,
  type Inst,
  type Location,
  type MachineBlock,
  type MachineFunc,
  type Move,
  nowhere,
  type Operand,
  Role,
  registersIn,
  remade,
  type Virtual,
} from "../machine.ts";
import type { RegisterFile } from "../target.ts";

type Contents = Map<Location, readonly Virtual[]>;

export function checkAllocation(name: string, code: MachineFunc, file: RegisterFile): void {
  const entries: (Contents | undefined)[] = [new Map()];
  const stale = new Set([0]);
  // Contents only shrink as more paths are seen, so a read that fails on the way would fail in the end too.
  while (stale.size > 0) {
    for (const block of code.blocks) {
      if (!stale.delete(block.index)) continue;
      const contents = new Map(entries[block.index]);
      runMoves(contents, block.head);
      for (const [index, inst] of block.insts.entries()) {
        const problem = checkConstraints(inst, code, file) ?? runInst(contents, inst);
        if (problem === null) continue;
        throw new Error(`bad register allocation in ${name}, b${block.source.id}, instruction ${index}: ${problem}`);
      }
      for (const succ of block.succs) {
        const arriving = crossEdge(contents, block, succ);
        const known = entries[succ.index];
        if (known === undefined) entries[succ.index] = arriving;
        if (known === undefined || intersect(known, arriving)) stale.add(succ.index);
      }
    }
  }
}

function runMoves(contents: Contents, moves: readonly Move[] | null): void {
  for (const { value, from, to, swaps } of moves ?? []) {
    const moved = from === remade ? [value] : (contents.get(from) ?? []);
    if (swaps) contents.set(from, contents.get(to) ?? []);
    contents.set(to, moved);
  }
}

function runInst(contents: Contents, inst: Inst): string | null {
  runMoves(contents, inst.before);
  for (const { value, isUse, location } of inst.operands) {
    if (isUse && !contents.get(location)?.includes(value)) return `location ${location} does not hold v${value}`;
  }
  for (const bank of banks) for (const register of registersIn(inst.destroys[bank], bank)) contents.delete(register);
  // No copy from an earlier iteration can be here: on the first path to a definition, nothing holds its value.
  for (const { value, isUse, location } of inst.operands) if (!isUse) contents.set(location, [value]);
  runMoves(contents, inst.after);
  return null;
}

function checkConstraints(inst: Inst, code: MachineFunc, file: RegisterFile): string | null {
  for (const operand of inst.operands) {
    const { value, location, fixed, role } = operand;
    if (location >= firstSlot && operand.acceptsSlot) continue;
    const bank = code.banks[value];
    const bit = bitOf(location);
    if (bankOf(location) !== bank || (file.allocatable[bank] & bit) === 0) return `v${value} is not in a register`;
    if (fixed !== nowhere && location !== fixed) return `v${value} is not in register ${fixed}`;
    if (bank === Bank.Int && (file.calleeSaved & ~code.saved & bit) !== 0) return `register ${location} is not saved`;
    if (fixed === nowhere && role !== Role.Use && (inst.destroys[bank] & bit) !== 0) return `v${value} is destroyed`;
    if (inst.operands.some((other) => clashes(operand, other))) return `v${value} overwrites another operand`;
  }
  return null;
}

function clashes(written: Operand, other: Operand): boolean {
  if (written.isUse || other === written || other.location !== written.location) return false;
  return written.role === Role.EarlyDef || other.role !== Role.Use;
}

/** What held a phi's argument now holds the phi too, and what held the phi's last value no longer does. */
function crossEdge(contents: Contents, pred: MachineBlock, succ: MachineBlock): Contents {
  const edge = succ.preds.indexOf(pred);
  const phis = new Set(succ.phis.map((phi) => phi.value));
  const heirs = new Map<Virtual, Virtual[]>();
  for (const { value, args } of succ.phis) heirs.set(args[edge], [...(heirs.get(args[edge]) ?? []), value]);
  const arriving: Contents = new Map();
  for (const [location, values] of contents) {
    const gained = values.flatMap((value) => heirs.get(value) ?? []);
    const kept = values.filter((value) => !phis.has(value));
    arriving.set(location, kept.concat(gained));
  }
  return arriving;
}

/** Narrows `known`, and reports whether it changed. */
function intersect(known: Contents, arriving: Contents): boolean {
  let changed = false;
  for (const [location, values] of known) {
    const common = values.filter((value) => arriving.get(location)?.includes(value));
    changed ||= common.length < values.length;
    if (common.length === 0) known.delete(location);
    else known.set(location, common);
  }
  return changed;
}
