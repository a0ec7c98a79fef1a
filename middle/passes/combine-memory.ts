// Joins narrow loads that are shifted together into one wide load, and narrow stores of one number's parts into one
// wide store, with a byte swap for the big-endian order. This is what makes encoding/binary fast. Both targets are
// little-endian and allow unaligned access.

import { signed, unsigned } from "../ssa/bits.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { constantOperand } from "./rewriter.ts";

const integerOfSize: Readonly<Record<number, Ty | undefined>> = { 2: Ty.I16, 4: Ty.I32, 8: Ty.I64 };
const isNarrow = (type: Ty) => type >= Ty.I8 && type <= Ty.I32;

/** One access, at `pointer + index + offset`. Its bits lie `shift` bits up in the whole number. */
interface Piece {
  readonly access: Value;
  readonly pointer: Value;
  readonly index: Value | null;
  readonly offset: number;
  readonly size: number;
  readonly shift: number;
}

function pieceOf(access: Value, type: Ty, shift: number): Piece {
  const [address] = access.args;
  const [pointer, index] = address.op === Op.AddPtr ? address.args : [address, null];
  const step = index === null ? null : constantOperand(index, Op.Add);
  const isStepped = index !== null && step !== null && step >= -4096n && step <= 4096n;
  const offset = access.aux + (isStepped ? Number(step) : 0);
  return { access, pointer, index: isStepped ? index.args[0] : index, offset, size: sizeOfTy(type), shift };
}

interface Whole {
  readonly type: Ty;
  /** The distance from the address of the piece given to `wholeOf` as `at`. */
  readonly offset: number;
  readonly shift: number;
  readonly isBigEndian: boolean;
}

function areAdjacent(sorted: readonly Piece[]): boolean {
  const [first] = sorted;
  return sorted.every(
    ({ pointer, index, offset, size }, i) =>
      pointer === first.pointer && index === first.index && size === first.size && offset === first.offset + i * size,
  );
}

const byOffset = (pieces: readonly Piece[]) => pieces.toSorted((a, b) => a.offset - b.offset);

function wholeOf(pieces: readonly Piece[], at: Piece): Whole | null {
  const sorted = byOffset(pieces);
  const [{ size, offset, shift }] = sorted;
  const type = integerOfSize[size * sorted.length];
  if (type === undefined || !areAdjacent(sorted)) return null;
  const isBigEndian = size === 1 && sorted[1].shift < shift;
  if (sorted.some((piece, i) => piece.shift !== shift + (isBigEndian ? -8 : 8) * size * i)) return null;
  const lowest = Math.min(...sorted.map((piece) => piece.shift));
  return { type, offset: at.access.aux + offset - at.offset, shift: lowest, isBigEndian };
}

/** Makes values that go just before one access. */
class Insertion {
  private readonly made: Value[] = [];

  constructor(
    private readonly fn: Func,
    private readonly before: Value,
    additions: Map<Value, Value[]>,
  ) {
    additions.set(before, this.made);
  }

  add(op: Op, type: Ty, args: Value[], aux = 0, bits: bigint | null = null): Value {
    const value = this.fn.newValue(this.before.block, op, type, args, this.before.pos, aux, bits);
    this.made.push(value);
    return value;
  }

  shift(op: Op, value: Value, count: number): Value {
    return count === 0 ? value : this.add(op, value.type, [value, this.add(Op.Const, Ty.I64, [], 0, BigInt(count))]);
  }

  resize(value: Value, type: Ty): Value {
    return value.type === type ? value : this.add(value.type < type ? Op.ZeroExtend : Op.Truncate, type, [value]);
  }

  swapBytes(value: Value): Value {
    if (value.type !== Ty.I16) return this.add(Op.ByteSwap, value.type, [value]);
    return this.resize(this.shift(Op.ShrU, this.swapBytes(this.resize(value, Ty.I32)), 16), Ty.I16);
  }
}

/** Collects the loads that a tree of `Or` is made of, and reports whether there is nothing else in it. */
function gatherLoads(value: Value, pieces: Piece[], depth = 0): boolean {
  if (value.op === Op.Or) return depth < 8 && value.args.every((arg) => gatherLoads(arg, pieces, depth + 1));
  const shift = constantOperand(value, Op.Shl);
  const extended = shift === null ? value : value.args[0];
  const load = extended.op === Op.ZeroExtend ? extended.args[0] : null;
  if (load?.op !== Op.Load || pieces.length === 8) return false;
  pieces.push(pieceOf(load, load.type, Number(shift ?? 0n)));
  return true;
}

function combineLoads(fn: Func, { values }: Block, additions: Map<Value, Value[]>): void {
  // Loads with the same count of writes before them see the same memory.
  const places = new Map<Value, { readonly index: number; readonly writes: number }>();
  let writes = 0;
  for (const [index, value] of values.entries()) {
    if (value.op === Op.Load) places.set(value, { index, writes });
    else if (hasTrait(value.op, Trait.Writes)) writes++;
  }
  for (const root of values.toReversed()) {
    const pieces: Piece[] = [];
    if (root.op !== Op.Or || !gatherLoads(root, pieces)) continue;
    const found = pieces.map(({ access }) => places.get(access));
    if (found.some((place) => place === undefined || place.writes !== found[0]?.writes)) continue;
    const last = pieces.reduce((a, b) =>
      (places.get(a.access)?.index ?? 0) > (places.get(b.access)?.index ?? 0) ? a : b,
    );
    const whole = additions.has(last.access) ? null : wholeOf(pieces, last);
    if (whole === null || whole.shift < 0 || whole.shift + 8 * sizeOfTy(whole.type) > 8 * sizeOfTy(root.type)) continue;
    const at = new Insertion(fn, last.access, additions);
    const load = at.add(Op.Load, whole.type, [last.access.args[0]], whole.offset);
    const number = at.resize(whole.isBigEndian ? at.swapBytes(load) : load, root.type);
    root.become(Op.Copy, [at.shift(Op.Shl, number, whole.shift)]);
  }
}

/** The number that a stored value is a part of, and how far up in it. */
function sourceOf(stored: Value): [number: Value, shift: number] {
  const wide = stored.op === Op.Truncate ? stored.args[0] : stored;
  const shift = constantOperand(wide, Op.ShrU) ?? constantOperand(wide, Op.ShrS);
  return shift === null || shift < 0n ? [wide, 0] : [wide.args[0], Number(shift)];
}

/** Reports whether the last of the stores now does the work of all. */
function joinStores(fn: Func, stores: readonly Value[], additions: Map<Value, Value[]>): boolean {
  const sources = stores.map(({ args }) => sourceOf(args[1]));
  const areConstant = stores.every(({ args }) => args[1].op === Op.Const);
  const [[number]] = sources;
  if (!areConstant && sources.some(([other]) => other !== number)) return false;
  let pieces = stores.map((store, i) => pieceOf(store, store.args[1].type, sources[i][1]));
  const start = Math.min(...pieces.map(({ offset }) => offset));
  if (areConstant) pieces = pieces.map((piece) => ({ ...piece, shift: 8 * (piece.offset - start) }));
  const last = pieces[pieces.length - 1];
  const whole = wholeOf(pieces, last);
  if (whole === null || (!areConstant && whole.shift + 8 * sizeOfTy(whole.type) > 8 * sizeOfTy(number.type)))
    return false;

  const at = new Insertion(fn, last.access, additions);
  let joined: Value;
  if (areConstant) {
    const part = ({ access: { args }, shift }: Piece) => unsigned(args[1].type, args[1].bits) << BigInt(shift);
    joined = at.add(
      Op.Const,
      whole.type,
      [],
      0,
      signed(
        whole.type,
        pieces.reduce((bits, piece) => bits | part(piece), 0n),
      ),
    );
  } else {
    joined = at.resize(at.shift(Op.ShrU, number, whole.shift), whole.type);
  }
  last.access.aux = whole.offset;
  last.access.args[1] = whole.isBigEndian ? at.swapBytes(joined) : joined;
  return true;
}

/** Gives the stores that are no longer needed. Nothing that reads memory or may panic stands between joined ones. */
function combineStores(fn: Func, { values }: Block, additions: Map<Value, Value[]>): Set<Value> {
  const dropped = new Set<Value>();
  const run: Value[] = [];
  const finishRun = () => {
    for (let at = 0; at < run.length - 1; at++) {
      const count =
        [8, 4, 2].find((n) => at + n <= run.length && joinStores(fn, run.slice(at, at + n), additions)) ?? 1;
      for (const end = at + count - 1; at < end; at++) dropped.add(run[at]);
    }
    run.length = 0;
  };
  for (const value of values) {
    if (value.op === Op.Store && isNarrow(value.args[1].type)) run.push(value);
    else if (hasTrait(value.op, Trait.Reads | Trait.Effect)) finishRun();
  }
  finishRun();
  return dropped;
}

export function combineMemory(fn: Func): void {
  for (const block of fn.blocks) {
    const additions = new Map<Value, Value[]>();
    if (block.values.some(({ op }) => op === Op.Or)) combineLoads(fn, block, additions);
    const dropped = combineStores(fn, block, additions);
    if (additions.size === 0) continue;
    block.values = block.values.flatMap((value) =>
      dropped.has(value) ? [] : [...(additions.get(value) ?? []), value],
    );
  }
}
