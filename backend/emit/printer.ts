// Turns an allocated function into lines: its prologue, blocks and out-of-line stubs. The targets' hooks write through it.

import type { Func, Position } from "../../middle/ssa/ir.ts";
import { Ty } from "../../middle/ssa/ops.ts";
import type { Frame } from "../frame/frame.ts";
import { firstSlot, type Inst, type MachineBlock, type MachineFunc, Move, type Recipe, remade } from "../machine.ts";
import type { Branch, Printing, Target, WideVectorPrinting } from "../target.ts";
import { type BlockOrder, destinationOf, orderBlocks } from "./block-order.ts";
import { dispatchCopies } from "./dispatch.ts";
import { type InstructionTable, type Line, LineKind, noOperands } from "./lines.ts";

export interface Row {
  readonly label: string;
  readonly pos: Position;
  readonly isFramed: boolean;
  /** Only in assembly, where the runtime finds the caller by how deep the stack is. */
  readonly depth?: number;
}

/** Read-only data that the code refers to: numbers, or the labels of a table of jumps. */
export interface Table {
  readonly label: string;
  readonly entrySize: 4 | 8;
  readonly entries: readonly string[];
  readonly hasAddresses: boolean;
  readonly align: number;
}

const wordOf = (bits: bigint, index: number): bigint => BigInt.asUintN(64, bits >> BigInt(64 * index));

export class Printer {
  readonly lines: Line[] = [];
  readonly tables: Table[] = [];
  readonly instructions: InstructionTable;
  private readonly printing: Printing;
  readonly rows: Row[] = [];
  /** The label of the return address of each call of Go. */
  readonly returns = new Map<Inst, string>();
  private isFramed = false;
  /** Set among wide vectors. */
  private respelling: WideVectorPrinting | null = null;
  private readonly stubs: { readonly pos: Position; readonly isFramed: boolean; readonly print: () => void }[] = [];
  private readonly constants = new Map<string, string>();
  private readonly jumpTables = new Map<readonly MachineBlock[], string>();
  private readonly order: BlockOrder;
  private readonly copies: ReadonlyMap<MachineBlock, readonly MachineBlock[]>;
  private labelCount: number;
  private pos: Position;
  private next: MachineBlock | null = null;

  constructor(
    private readonly fn: Func,
    readonly code: MachineFunc,
    readonly frame: Frame,
    private readonly target: Target,
    private readonly prefix: string,
    /** A conditional branch may not reach its label, and so goes round a jump. */
    private readonly isLong: boolean,
  ) {
    this.instructions = target.instructions;
    this.printing = target.printing;
    this.pos = fn.pos;
    this.labelCount = code.blocks.length;
    this.order = orderBlocks(code.blocks);
    this.copies = dispatchCopies(this.order.blocks);
  }

  emit(mnemonic: string, ...operands: string[]): void {
    if (this.respelling === null) this.add(LineKind.Instruction, mnemonic, operands);
    else this.add(LineKind.Instruction, ...this.respelling.respell(mnemonic, operands));
  }

  /** Removes instructions whose work has turned out to be needless. */
  takeBack(from: number, to: number): void {
    this.lines.splice(from, to - from);
  }

  alignLoop(): void {
    this.add(LineKind.Padding, ".p2align", [`${this.printing.loopAlignment}`]);
  }

  private add(kind: LineKind, name: string, operands: readonly string[]): void {
    this.lines.push({ kind, name, operands, pos: this.pos, isFramed: this.isFramed });
  }

  newLabel(): string {
    return `${this.prefix}_${this.labelCount++}`;
  }

  place(label: string): void {
    this.add(LineKind.Label, label, noOperands);
  }

  labelOf(block: MachineBlock): string {
    return `${this.prefix}_${destinationOf(block).index}`;
  }

  /** The label of a number of whole words. */
  constant(bits: bigint, size = 8): string {
    const words = Array.from({ length: size / 8 }, (_, word) => `${wordOf(bits, word)}`);
    const label = this.constants.get(words.join()) ?? this.table(words, 8, false, size);
    this.constants.set(words.join(), label);
    return label;
  }

  /** The label of a table of addresses. The copies of a jump share it. */
  jumpTable(cases: readonly MachineBlock[], size: 4 | 8): string {
    const label =
      this.jumpTables.get(cases) ??
      this.table(
        cases.map((block) => this.labelOf(block)),
        size,
        true,
      );
    this.jumpTables.set(cases, label);
    return label;
  }

  private table(
    entries: readonly string[],
    entrySize: 4 | 8,
    hasAddresses: boolean,
    align: number = entrySize,
  ): string {
    const label = this.newLabel();
    this.tables.push({ label, entrySize, entries, hasAddresses, align });
    return label;
  }

  goTo(block: MachineBlock): void {
    if (destinationOf(block) !== this.next) this.printing.jump(this, this.labelOf(block));
  }

  branchTo(branch: Branch, sense: boolean, label: string): void {
    if (!this.isLong) return branch(this, sense, label);
    const skip = this.newLabel();
    branch(this, !sense, skip);
    this.printing.jump(this, label);
    this.place(skip);
  }

  fork(branch: Branch, yes: MachineBlock, no: MachineBlock): void {
    const fallsToYes =
      destinationOf(yes) === this.next || (destinationOf(no) !== this.next && no.frequency > yes.frequency);
    this.branchTo(branch, !fallsToYes, this.labelOf(fallsToYes ? no : yes));
    this.goTo(fallsToYes ? yes : no);
  }

  /** Code that is printed after the body. Gives its label. */
  outOfLine(print: () => void): string {
    const label = this.newLabel();
    this.stubs.push({
      pos: this.pos,
      isFramed: this.isFramed,
      print: () => {
        this.place(label);
        print();
      },
    });
    return label;
  }

  /** Code that is out of line, for when the branch is taken. It must go on at the label that it is given. */
  detour(branch: Branch, print: (back: string) => void): void {
    const back = this.newLabel();
    const stub = this.outOfLine(() => print(back));
    this.branchTo(branch, true, stub);
    this.place(back);
  }

  /** A call that does not return. A function without a frame makes one, for the traceback. */
  panicStub(callee: string, passArguments: (() => void) | null): string {
    return this.outOfLine(() => {
      passArguments?.();
      if (!this.isFramed) this.linkFrame();
      this.addRow();
      this.printing.call(this, callee);
    });
  }

  private addRow(): void {
    const { pos, isFramed } = this;
    const last = this.rows.at(-1);
    const isSameLine = last?.pos.line === pos.line && last.pos.inlined === pos.inlined && last.pos.file === pos.file;
    if (isSameLine && last.isFramed === isFramed) return;
    this.rows.push({ label: this.labelHere(), pos, isFramed });
  }

  /** The assembler makes a symbol of each label, so one that is here already is used again. */
  private labelHere(): string {
    const last = this.lines[this.lines.length - 1];
    if (last.kind === LineKind.Label) return last.name;
    const label = this.newLabel();
    this.place(label);
    return label;
  }

  private moves(moves: readonly Move[] | null): void {
    if (moves === null) return;
    for (const move of moves) {
      const recipe = move.from === remade ? this.code.recipes[move.value] : null;
      const size = this.code.vectors.get(move.value);
      if (size !== undefined) this.moveVector(move, recipe, size);
      else if (recipe === null) this.printing.move(this, move);
      else this.printing.remake(this, recipe, move.to);
    }
  }

  /** No register may be free, so what goes to a slot from elsewhere goes word by word. */
  private moveVector(move: Move, recipe: Recipe | null, size: number): void {
    const { printing } = this;
    const { value, from, to } = move;
    if (to < firstSlot && recipe !== null) return printing.remake(this, recipe, to);
    if (to < firstSlot || (recipe === null && from < firstSlot)) return printing.moveVector(this, move, size);
    for (let word = 0; word < size / 8; word++) {
      if (recipe?.kind === "parameter")
        printing.remake(this, { ...recipe, type: Ty.I64, offset: recipe.offset + 8 * word }, to - word);
      else if (recipe?.kind === "constant")
        printing.remake(
          this,
          { ...recipe, type: Ty.I64, bits: BigInt.asIntN(64, wordOf(recipe.bits, word)) },
          to - word,
        );
      else printing.move(this, new Move(value, from - word, to - word));
    }
  }

  private linkFrame(): void {
    this.printing.linkFrame(this);
    this.isFramed = true;
  }

  enterFrame(): void {
    if (this.frame.checksStack) {
      const retry = this.lines.length === 1 ? this.entry : this.newLabel();
      if (retry !== this.entry) this.place(retry);
      this.printing.checkStack(this, retry);
    }
    this.linkFrame();
    this.printing.extendFrame(this);
  }

  removeFrame(): void {
    if (this.isFramed) this.printing.removeFrame(this);
    this.isFramed = false;
  }

  private get entry(): string {
    return `${this.prefix}_0`;
  }

  private printBlock(block: MachineBlock, next: MachineBlock | null): void {
    this.next = next;
    this.isFramed = this.frame.exists && block.startsFramed;
    this.moves(block.head);
    for (const inst of block.insts) {
      this.pos = inst.pos;
      this.respelling = inst.isAmongWideVectors ? this.target.wideVectors : null;
      this.moves(inst.before);
      const [lineCount, rowCount] = [this.lines.length, this.rows.length];
      this.addRow();
      const last = this.lines[this.lines.length - 1];
      inst.print(this);
      if (this.lines[this.lines.length - 1] === last && this.rows.length > rowCount) {
        // It came to nothing.
        this.rows.pop();
        if (this.lines.length > lineCount) this.lines.pop();
      }
      if (inst.maySuspend && this.frame.size > 0) this.returns.set(inst, this.labelHere());
      this.moves(inst.after);
    }
    this.respelling = null;
  }

  printFunction(): void {
    const { printing, frame } = this;
    this.place(this.entry);
    if (frame.exists && this.code.blocks[0].startsFramed) this.enterFrame();
    const { blocks, loopTops } = this.order;
    blocks.forEach((block, i) => {
      this.isFramed = frame.exists && block.startsFramed;
      if (loopTops.has(block)) this.alignLoop();
      if (i > 0) this.place(`${this.prefix}_${block.index}`);
      const run = [block, ...(this.copies.get(block) ?? [])];
      for (const [k, part] of run.entries()) this.printBlock(part, run[k + 1] ?? blocks[i + 1] ?? null);
    });
    for (const { pos, isFramed, print } of this.stubs) {
      this.pos = pos;
      this.isFramed = isFramed;
      print();
    }
    // A return address must lie inside its function.
    if (this.stubs.length > 0) printing.trap(this);
  }

  /** The rest of a failed stack check, as docs/runtime-interface.md lays it out. */
  growStack(retry: string): void {
    this.pos = this.fn.pos;
    this.addRow();
    this.printing.call(this, "fv_morestack");
    for (const size of [this.frame.size, this.frame.argumentSize]) this.add(LineKind.Data, ".long", [`${size}`]);
    this.printing.jump(this, retry);
  }
}
