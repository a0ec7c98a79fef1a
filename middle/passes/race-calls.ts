// -race: tells the detector in runtime-c/race of a function's start and end, its watches and its atomic operations. It runs
// after inlining, so what the runtime has inlined from other packages stays unseen.

import { type Block, Exit, type Func, FuncFlag, type Position, type Value } from "../ssa/ir.ts";
import { hasTrait, isWatch, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import { isInFrame } from "./barriers.ts";
import type { PassContext } from "./pass.ts";

/** In the order of `enum atomic` in runtime-c/race/race.c. */
const atomicOps = [Op.AtomicLoad, Op.AtomicStore, Op.AtomicSwap, Op.AtomicAdd, Op.AtomicAnd, Op.AtomicOr, Op.AtomicCas];

class Caller {
  private block: Block;
  private pos: Position;

  constructor(
    private readonly fn: Func,
    private readonly arch: Arch,
  ) {
    [this.block, this.pos] = [fn.blocks[0], fn.pos];
  }

  run(): void {
    const { fn } = this;
    for (const block of fn.blocks) {
      const { values } = block;
      const isArrival = ({ op }: Value) => op === Op.Param || op === Op.Context;
      this.block = block;
      block.values = values.filter(isArrival);
      if (block === fn.blocks[0]) this.call("enter", []);
      for (const value of values) {
        this.pos = value.pos;
        if (isWatch(value.op)) this.watch(value);
        else if (atomicOps.includes(value.op)) this.atomic(value);
        else if (!isArrival(value)) block.values.push(value);
      }
      if (block.exit === Exit.Return) this.call("exit", []);
    }
  }

  private watch({ op, args: [base, size], aux }: Value): void {
    if (isInFrame(base)) return;
    const address = aux === 0 ? base : this.add(Op.AddPtr, Ty.Ptr, [base, this.int(aux)]);
    this.call(op === Op.WatchRead ? "read" : "write", [address, size]);
  }

  private atomic(value: Value): void {
    const [address, ...operands] = value.args;
    const stored = operands.at(-1);
    const kind = 2 * atomicOps.indexOf(value.op) + (sizeOfTy((stored ?? value).type) === 8 ? 1 : 0);
    const result = value.type === Ty.I8 ? Ty.I32 : value.type;
    const call = this.call("atomic", [this.int(kind), address, ...operands], result);
    if (result !== Ty.Void) {
      if (result === value.type) value.become(Op.Result, [call]);
      else value.become(Op.Truncate, [this.add(Op.Result, result, [call])]);
      this.block.values.push(value);
    }
    if (stored?.type !== Ty.Ptr) return;
    this.add(Op.MarkCard, Ty.Void, [address]);
    this.add(Op.KeepAlive, Ty.Void, [stored]);
  }

  private call(name: string, args: Value[], result = Ty.Void): Value {
    const types = args.map(({ type }) => type);
    const signature = scalarSignature(this.arch, types, result === Ty.Void ? [] : [result]);
    const call = { signature, callee: `fv_race_${name}`, context: false, leaks: "none" } as const;
    return this.fn.append(this.block, Op.CallC, Ty.Void, args, this.pos, 0, call);
  }

  private int(n: number): Value {
    return this.fn.append(this.block, Op.Const, Ty.I64, [], this.pos, 0, BigInt(n));
  }

  private add(op: Op, type: Ty, args: Value[]): Value {
    return this.fn.append(this.block, op, type, args, this.pos);
  }
}

const concernsDetector = ({ op, args }: Value): boolean =>
  isWatch(op) ? !isInFrame(args[0]) : hasTrait(op, Trait.Call) || atomicOps.includes(op);

export function callDetector(fn: Func, { arch }: PassContext): void {
  const isHeard = (fn.flags & FuncFlag.Racing) !== 0 && fn.blocks.some(({ values }) => values.some(concernsDetector));
  if (isHeard) return new Caller(fn, arch).run();
  for (const block of fn.blocks)
    if (block.values.some(({ op }) => isWatch(op))) block.values = block.values.filter(({ op }) => !isWatch(op));
}
