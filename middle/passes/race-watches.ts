// -race: notes each use of memory before any optimisation can remove it. The notes on an object go if it is promoted,
// and race-calls.ts makes calls of the rest.

import type { Access } from "../../abi/helpers.ts";
import { runtimeStructs } from "../../abi/runtime.ts";
import { helperOf } from "../analysis/calls.ts";
import { type Block, Exit, type Func, type Position, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import type { Passed } from "../ssa/signature.ts";

const { WatchRead, WatchWrite } = Op;

/** As `return a, 1` does for a result named a, which Go does not count as a write. */
const putsBack = ({ args: [address, stored], aux }: Value): boolean =>
  stored.op === Op.Load && stored.args[0] === address && stored.aux === aux;

class Watcher {
  private pos: Position;

  constructor(
    private readonly fn: Func,
    private readonly block: Block,
  ) {
    this.pos = block.pos;
  }

  run(): void {
    const { block } = this;
    const { values } = block;
    block.values = [];
    for (const value of values) {
      this.pos = value.pos;
      this.before(value);
      block.values.push(value);
    }
    this.pos = block.pos;
    if (block.exit === Exit.Return) this.watchBlocks(WatchRead, this.fn.signature.results, block.controls);
  }

  private before(value: Value): void {
    const { op, args, aux } = value;
    if (op === Op.Load) this.watch(WatchRead, args[0], sizeOfTy(value.type), aux);
    else if (op === Op.Store && !putsBack(value)) this.watch(WatchWrite, args[0], sizeOfTy(args[1].type), aux);
    else if (op === Op.Move || op === Op.Zero) {
      if (op === Op.Move) this.watch(WatchRead, args[1], value.layout.size);
      this.watch(WatchWrite, args[0], value.layout.size);
    } else if (hasTrait(op, Trait.Call)) {
      const { params, results } = value.call.signature;
      const blocks = results.filter(({ block }) => block !== null);
      this.watchBlocks(WatchRead, params, args.slice(args.length - blocks.length - params.length));
      this.watchBlocks(WatchWrite, blocks, args.slice(args.length - blocks.length));
      this.beforeHelper(value);
    }
  }

  /** The runtime is not watched, so its callers say what it does for them. Only strings are ordered, which never change. */
  private beforeHelper(call: Value): void {
    const helper = helperOf(call);
    if (helper === undefined || helper.operation === "order") return;
    for (const access of helper.reads) this.watchAccess(WatchRead, access, call.args);
    for (const access of helper.writes) this.watchAccess(WatchWrite, access, call.args);
  }

  private watchAccess(op: Op, { pointer, count, unit, through }: Access, args: readonly Value[]): void {
    const address = through === undefined ? args[pointer] : this.add(Op.Load, Ty.Ptr, [args[pointer]], through);
    const size =
      typeof unit === "number"
        ? this.int(unit)
        : this.add(Op.Load, Ty.I64, [args[unit.layout]], runtimeStructs.layout.size);
    this.watch(op, address, count === undefined ? size : this.add(Op.Mul, Ty.I64, [args[count], size]));
  }

  private watchBlocks(op: Op, passed: readonly Passed[], addresses: readonly Value[]): void {
    for (const [i, { block }] of passed.entries()) if (block !== null) this.watch(op, addresses[i], block.size);
  }

  private watch(op: Op, address: Value, size: Value | number, offset = 0): void {
    if (address.op !== Op.GetG)
      this.add(op, Ty.Void, [address, typeof size === "number" ? this.int(size) : size], offset);
  }

  private int(n: number): Value {
    return this.fn.append(this.block, Op.Const, Ty.I64, [], this.pos, 0, BigInt(n));
  }

  private add(op: Op, type: Ty, args: Value[], aux = 0): Value {
    return this.fn.append(this.block, op, type, args, this.pos, aux);
  }
}

export function watchMemory(fn: Func): void {
  for (const block of fn.blocks) new Watcher(fn, block).run();
}
