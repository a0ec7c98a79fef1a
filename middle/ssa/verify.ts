// Checks the rules of ir.ts and ops.ts: edges agree at both ends, definitions dominate their uses, and operands fit
// their opcodes. A failure is a bug of the compiler, and names the pass, the function and the value.

import { Dominators } from "../analysis/dominators.ts";
import { type Block, Exit, type Func, type Value } from "./ir.ts";
import { Op, opInfo, Ty } from "./ops.ts";
import { printFunc } from "./print.ts";
import { isWellTyped } from "./typing.ts";

function isExitWellFormed(fn: Func, { exit, controls, succs, table }: Block): boolean {
  const has = (succCount: number, types: readonly Ty[]): boolean =>
    succs.length === succCount &&
    controls.length === types.length &&
    controls.every((control, index) => control.type === types[index]);
  switch (exit) {
    case Exit.Jump:
      return has(1, []);
    case Exit.If:
      return has(2, [Ty.I8]);
    case Exit.Switch:
      return has(succs.length, [Ty.I64]) && (table?.every((index) => index < succs.length) ?? false);
    case Exit.Return: {
      const types = fn.signature.results.map((result) => result.type);
      return has(0, types);
    }
    case Exit.Unreachable:
      return has(0, []);
    case Exit.Guard:
      return has(2, [Ty.Ptr]) && succs[1].preds.length === 1;
  }
}

class Verifier {
  private readonly blocks: Set<Block>;
  /** Each value's index in its block. */
  private readonly places = new Map<Value, number>();

  constructor(
    private readonly fn: Func,
    private readonly passName: string,
  ) {
    this.blocks = new Set(fn.blocks);
  }

  run(): void {
    const { fn } = this;
    if (this.blocks.size !== fn.blocks.length) this.fail("a block is listed twice");
    if (fn.blocks[0].preds.length > 0) this.fail("the entry has predecessors");
    for (const block of fn.blocks) {
      this.checkEdges(block);
      for (let index = 0; index < block.values.length; index++) this.checkValue(block, index);
    }
    const dominators = Dominators.of(fn);
    for (const block of dominators.order) this.checkUses(block, dominators);
    this.checkRecovery(dominators);
  }

  private fail(problem: string): never {
    const { fn, passName } = this;
    throw new Error(`bad SSA in ${fn.name} after ${passName}: ${problem}\n${printFunc(fn, { ids: true })}`);
  }

  private checkEdges(block: Block): void {
    const { id, preds, succs } = block;
    if (new Set(preds).size !== preds.length || new Set(succs).size !== succs.length) {
      this.fail(`b${id} has two edges to or from one block`);
    }
    for (const pred of preds) {
      if (!this.blocks.has(pred) || !pred.succs.includes(block)) this.fail(`b${pred.id} does not lead to b${id}`);
    }
    for (const succ of succs) {
      if (!this.blocks.has(succ) || !succ.preds.includes(block)) this.fail(`b${succ.id} does not follow b${id}`);
    }
    if (!isExitWellFormed(this.fn, block)) this.fail(`the exit of b${id} is malformed`);
  }

  private checkValue(block: Block, index: number): void {
    const value = block.values[index];
    const { id, op, args } = value;
    const previous = index > 0 ? block.values[index - 1] : null;
    if (this.places.has(value)) this.fail(`v${id} is listed twice`);
    this.places.set(value, index);
    if (value.block !== block) this.fail(`v${id} is in b${block.id} but names b${value.block.id}`);
    const arity = op === Op.Phi ? block.preds.length : opInfo[op].arity;
    if (arity >= 0 && args.length !== arity) this.fail(`v${id} needs ${arity} operands`);
    if (!isWellTyped(this.fn, value)) this.fail(`v${id} is ill-typed`);
    if (op === Op.Phi && previous !== null && previous.op !== Op.Phi) this.fail(`the phi v${id} does not come first`);
    if ((op === Op.Param || op === Op.Context) && block !== this.fn.blocks[0]) this.fail(`v${id} is outside the entry`);
    if (op === Op.Result && args[0] !== (previous?.op === Op.Result ? previous.args[0] : previous)) {
      this.fail(`v${id} does not follow its call`);
    }
  }

  private checkUses(block: Block, dominators: Dominators): void {
    const isAvailable = (value: Value, at: Block, index: number): boolean => {
      const place = this.places.get(value);
      return place !== undefined && (value.block === at ? place < index : dominators.dominates(value.block, at));
    };
    block.values.forEach((value, place) => {
      value.args.forEach((arg, index) => {
        const from = value.op === Op.Phi ? block.preds[index] : null;
        if (from !== null && dominators.place(from) < 0) return;
        if (from === null ? isAvailable(arg, block, place) : isAvailable(arg, from, Infinity)) return;
        this.fail(`v${arg.id} does not dominate its use by v${value.id}`);
      });
    });
    for (const control of block.controls) {
      if (!isAvailable(control, block, Infinity))
        this.fail(`v${control.id} does not dominate the exit of b${block.id}`);
    }
  }

  private checkRecovery(dominators: Dominators): void {
    const guards = dominators.order.filter((block) => block.exit === Exit.Guard);
    if (guards.length > 1) this.fail("there is more than one guard");
    if (guards.length === 0) return;
    const entry = guards[0].succs[1];
    for (const block of dominators.order) {
      if (dominators.dominates(entry, block) && !block.succs.every((succ) => dominators.dominates(entry, succ))) {
        this.fail(`b${block.id} leaves the recovery region`);
      }
    }
  }
}

export function verify(fn: Func, passName: string): void {
  new Verifier(fn, passName).run();
}
