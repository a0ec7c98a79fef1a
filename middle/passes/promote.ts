// Turns objects that are only loaded and stored at constant offsets into SSA values, one for each part. Phis go on
// the iterated dominance frontier of the stores (Cytron et al.), within the region that the allocation dominates.
// A copy into such an object becomes loads of the parts that are read, as in a loop over large structs. A copy out of
// one that was built from zero becomes stores of its parts, as when a literal is appended.

import { rootOf } from "../analysis/aliases.ts";
import { Dominators } from "../analysis/dominators.ts";
import { plainLayout, pointerWords } from "../metadata/shape.ts";
import { original, skipCopies } from "../ssa/copies.ts";
import type { AllocInfo, Block, Func, Value } from "../ssa/ir.ts";
import { isFloatTy, isWatch, Op, sizeOfTy, Ty } from "../ssa/ops.ts";

/** An object with more parts than this is better off in memory. */
const mostCells = 64;

/** A copy takes one load and one store for so many bytes, as a part does if it finds no register. */
const copiedAtOnce = 16;
const fewCells = 4;
/** The pass split-moves takes the smaller ones. */
const [smallestCopiedOut, largestCopiedOut] = [33, 1024];

/** It goes with its object. */
const isLook = (op: Op): boolean => op === Op.NilCheck || isWatch(op);

/** A float may be read or written as an integer of its size. */
const canCast = (a: Ty, b: Ty): boolean =>
  isFloatTy(a) !== isFloatTy(b) && sizeOfTy(a) === sizeOfTy(b) && a !== Ty.Ptr && b !== Ty.Ptr;

const overlaps = (start: number, size: number, offset: number, type: Ty): boolean =>
  offset < start + size && start < offset + sizeOfTy(type);

class Cell {
  readonly writers: Block[] = [];
  isRead = false;
  current: Value | null = null;

  constructor(
    readonly offset: number,
    readonly type: Ty,
  ) {}
}

/** Later stages read the contents of these from their stores, or else from one copy. */
function isFilledOnce(address: Value): boolean {
  const root = rootOf(address);
  return root.op === Op.Alloc && (root.alloc.kind === "box" || root.alloc.kind === "closure");
}

/** Otherwise a pointer would be stored without its barrier. */
function agreeOnPointers(cells: readonly Cell[], copy: Value): boolean {
  const pointers = pointerWords(copy.layout, 0);
  return cells.every(({ offset, type }) =>
    type === Ty.Ptr ? pointers.includes(offset / 8) : !pointers.some((word) => overlaps(8 * word, 8, offset, type)),
  );
}

/** What replaces a copy. It zeroes only between the parts, as another thread must not see a value that was never assigned. */
function storeParts(fn: Func, copy: Value, cells: readonly Cell[], read: (cell: Cell) => Value): Value[] {
  const { block, pos, layout } = copy;
  const [to] = copy.args;
  const values: Value[] = [];
  let done = 0;
  const zeroUpTo = (end: number): void => {
    // No store may take only a part of a pointer.
    const nextWord = Math.ceil(done / 8) * 8;
    if (done < nextWord && nextWord < end) zeroUpTo(nextWord);
    if (done === end) return;
    const offset = fn.newValue(block, Op.Const, Ty.I64, [], pos, 0, BigInt(done));
    const start = fn.newValue(block, Op.AddPtr, Ty.Ptr, [to, offset], pos);
    values.push(offset, start, fn.newValue(block, Op.Zero, Ty.Void, [start], pos, 0, plainLayout(end - done, 1)));
    done = end;
  };
  for (const cell of cells.toSorted((a, b) => a.offset - b.offset)) {
    zeroUpTo(cell.offset);
    values.push(fn.newValue(block, Op.Store, Ty.Void, [to, read(cell)], pos, cell.offset));
    done = cell.offset + sizeOfTy(cell.type);
  }
  zeroUpTo(layout.size);
  return values;
}

class Candidate {
  readonly cells: Cell[] = [];
  /** The blocks that zero all of it, or copy to all of it. */
  readonly fillers: Block[] = [];
  readonly copiesOut: Value[] = [];
  isCopiedTo = false;
  isViable = true;

  constructor(readonly object: Value) {}

  get isBetterCopied(): boolean {
    const { cells, copiesOut } = this;
    const { layout } = this.object.alloc;
    const most = Math.max(fewCells, layout.size / copiedAtOnce);
    if (copiesOut.length === 0) return this.isCopiedTo && cells.filter((cell) => cell.isRead).length > most;
    if (layout.size < smallestCopiedOut || layout.size > largestCopiedOut) return true;
    if (this.isCopiedTo || cells.length * copiesOut.length > 2 * most) return true;
    return !copiesOut.every((copy) => !isFilledOnce(copy.args[0]) && agreeOnPointers(cells, copy));
  }

  /** Parts must coincide or be disjoint. */
  cellAt(offset: number, type: Ty): Cell {
    const end = offset + sizeOfTy(type);
    for (const cell of this.cells) {
      if (cell.offset === offset && (cell.type === type || canCast(cell.type, type))) return cell;
      if (overlaps(offset, sizeOfTy(type), cell.offset, cell.type)) this.isViable = false;
    }
    const cell = new Cell(offset, type);
    if (offset < 0 || end > this.object.alloc.layout.size || this.cells.length === mostCells) this.isViable = false;
    else this.cells.push(cell);
    return cell;
  }
}

class Promoter {
  /** By value id: the object that an address is, or that a memory operation works on. */
  private readonly owners: (Candidate | undefined)[];
  private readonly cells: (Cell | undefined)[];
  private candidates: Candidate[] = [];

  constructor(
    private readonly fn: Func,
    private readonly splitsCopies: boolean,
  ) {
    this.owners = new Array(fn.valueCount);
    this.cells = new Array(fn.valueCount);
  }

  find(objects: readonly Value[]): boolean {
    const { blocks } = this.fn;
    for (const object of objects) {
      const candidate = new Candidate(object);
      this.owners[object.id] = candidate;
      this.candidates.push(candidate);
    }
    for (const block of blocks) {
      for (const value of block.values) this.classify(value);
      skipCopies(block.controls);
      for (const control of block.controls) this.refuse(control);
    }
    for (const candidate of this.candidates) candidate.isViable &&= !candidate.isBetterCopied;
    // If a copy's destination is promoted, its source waits for the next run.
    for (const candidate of this.candidates) {
      if (!candidate.isViable || candidate.copiesOut.length === 0) continue;
      if (candidate.copiesOut.some((copy) => this.owners[copy.id]?.isViable)) candidate.isViable = false;
      for (const cell of candidate.cells) cell.isRead = true;
    }
    this.candidates = this.candidates.filter((candidate) => candidate.isViable);
    return this.candidates.length > 0;
  }

  private objectAt(address: Value): Candidate | undefined {
    return address.op === Op.Alloc ? this.owners[address.id] : undefined;
  }

  private refuse(address: Value): void {
    const candidate = this.objectAt(address);
    if (candidate !== undefined) candidate.isViable = false;
  }

  private classify(value: Value): void {
    const { op, args } = value;
    if (op === Op.Copy) return;
    skipCopies(args);
    const candidate = args.length > 0 ? this.objectAt(args[0]) : undefined;
    const writesRange = op === Op.Zero || (op === Op.Move && this.splitsCopies);
    const fills = writesRange && value.layout.size === candidate?.object.alloc.layout.size;
    const isAccess = candidate !== undefined && (op === Op.Load || op === Op.Store || isLook(op) || fills);
    const source = op === Op.Move && this.splitsCopies ? this.objectAt(args[1]) : undefined;
    const isCopyOut = source !== undefined && source.object.alloc.layout.size === value.layout.size;
    if (isCopyOut) source.copiesOut.push(value);
    for (let i = isAccess ? 1 : 0; i < args.length - Number(isCopyOut); i++) this.refuse(args[i]);
    if (!isAccess || !candidate.isViable) return;
    this.owners[value.id] = candidate;
    if (fills) candidate.fillers.push(value.block);
    if (op === Op.Move) candidate.isCopiedTo = true;
    if (op !== Op.Load && op !== Op.Store) return;
    const cell = candidate.cellAt(value.aux, op === Op.Load ? value.type : args[1].type);
    this.cells[value.id] = cell;
    if (op === Op.Load) cell.isRead = true;
    else if (value.block !== candidate.object.block) cell.writers.push(value.block);
  }

  rewrite(): void {
    const { fn } = this;
    const dominators = Dominators.of(fn);
    const phis = this.placePhis(dominators);
    const zeros = new Map<Ty, Value>();
    const read = (cell: Cell): Value => {
      const known = cell.current ?? zeros.get(cell.type);
      if (known !== undefined) return known;
      const zero = fn.newValue(fn.blocks[0], Op.Const, cell.type, [], fn.pos, 0, 0n);
      zeros.set(cell.type, zero);
      return zero;
    };
    const undo: { readonly block: Block; readonly cell: Cell; readonly old: Value | null }[] = [];
    for (const block of dominators.preorder()) {
      for (let last = undo.at(-1); last !== undefined && !dominators.dominates(last.block, block); last = undo.at(-1)) {
        last.cell.current = last.old;
        undo.pop();
      }
      const write = (cell: Cell, value: Value | null): void => {
        if (cell.current !== value) undo.push({ block, cell, old: cell.current });
        cell.current = value;
      };
      const kept: Value[] = [];
      for (const [cell, phi] of phis[block.id] ?? []) {
        write(cell, phi);
        kept.push(phi);
      }
      for (const value of block.values) {
        const owner = this.owners[value.id];
        const cell = this.cells[value.id];
        const source = value.op === Op.Move ? this.objectAt(value.args[1]) : undefined;
        if (source?.isViable) kept.push(...storeParts(fn, value, source.cells, read));
        else if (owner === undefined || !owner.isViable) kept.push(value);
        else if (value.op === Op.Move) {
          for (const part of owner.cells.filter(({ isRead }) => isRead)) {
            const loaded = fn.newValue(block, Op.Load, part.type, [value.args[1]], value.pos, part.offset);
            kept.push(loaded);
            write(part, loaded);
          }
        } else if (cell === undefined) for (const part of isLook(value.op) ? [] : owner.cells) write(part, null);
        else if (value.op === Op.Store) {
          let stored = original(value.args[1]);
          if (stored.type !== cell.type) {
            stored = fn.newValue(block, Op.Bitcast, cell.type, [stored], value.pos);
            kept.push(stored);
          }
          write(cell, stored);
        } else {
          value.become(value.type === cell.type ? Op.Copy : Op.Bitcast, [read(cell)]);
          kept.push(value);
        }
      }
      block.values = kept;
      for (const succ of block.succs) {
        const incoming = phis[succ.id];
        const edge = incoming === undefined ? 0 : succ.preds.indexOf(block);
        for (const [cell, phi] of incoming ?? []) phi.args[edge] = read(cell);
      }
    }
    fn.blocks[0].values.unshift(...zeros.values());
  }

  private placePhis(dominators: Dominators): ([Cell, Value][] | undefined)[] {
    const { fn } = this;
    const phis: ([Cell, Value][] | undefined)[] = new Array(fn.blockCount);
    const lastCell: (Cell | undefined)[] = new Array(fn.blockCount);
    let frontiers: (Block[] | undefined)[] | null = null;
    for (const { object, cells, fillers } of this.candidates) {
      for (const cell of cells) {
        if (!cell.isRead) continue;
        const work = cell.writers.concat(fillers);
        for (let block = work.pop(); block !== undefined; block = work.pop()) {
          frontiers ??= findFrontiers(fn, dominators);
          for (const join of frontiers[block.id] ?? []) {
            if (lastCell[join.id] === cell || join === object.block || !dominators.dominates(object.block, join))
              continue;
            lastCell[join.id] = cell;
            phis[join.id] ??= [];
            phis[join.id]?.push([cell, fn.newValue(join, Op.Phi, cell.type, new Array(join.preds.length), join.pos)]);
            work.push(join);
          }
        }
      }
    }
    return phis;
  }
}

function findFrontiers(fn: Func, dominators: Dominators): (Block[] | undefined)[] {
  const frontiers: (Block[] | undefined)[] = new Array(fn.blockCount);
  for (const join of dominators.order) {
    if (join.preds.length < 2) continue;
    const stop = dominators.idom(join);
    for (const pred of join.preds) {
      for (let block: Block | null = pred; block !== stop && block !== null; block = dominators.idom(block)) {
        if (frontiers[block.id]?.at(-1) === join) break;
        frontiers[block.id] ??= [];
        frontiers[block.id]?.push(join);
      }
    }
  }
  return frontiers;
}

/** Reports whether it promoted anything. There must be no unreachable blocks. Given a filter, it leaves copies whole. */
export function promote(fn: Func, accepts?: (alloc: AllocInfo) => boolean): boolean {
  const objects: Value[] = [];
  for (const block of fn.blocks)
    for (const value of block.values)
      if (value.op === Op.Alloc && !value.alloc.pinned && (accepts?.(value.alloc) ?? true)) objects.push(value);
  if (objects.length === 0) return false;
  const promoter = new Promoter(fn, accepts === undefined);
  if (!promoter.find(objects)) return false;
  promoter.rewrite();
  return true;
}
