// Puts a vector loop before each loop that `Lanes` can describe. It does as many whole rounds as can neither fail a
// check nor see each other's stores, which is worked out at run time. The original loop then does the rest, so panics
// and overlapping slices behave as they did. Under SetPanicOnFault it does all the work, if there are stores, so that
// a fault finds every earlier element written and no later one.

import { runtimeStructs } from "../../abi/runtime.ts";
import { splitEdge } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, FuncFlag, type Payload, type Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { scalarSignature } from "../ssa/signature.ts";
import { bytesPerRound, vectorBytes } from "../ssa/vector.ts";
import { Lanes } from "./lanes.ts";
import type { PassContext } from "./pass.ts";
import { isConstant } from "./rewriter.ts";

/** A shorter loop is done before the preparations would be. */
const fewestBytes = 2 * bytesPerRound;
const fewestElements = 16;

class Vectoriser {
  private block: Block;
  private readonly edge: number;
  private readonly size: number;

  constructor(
    private readonly fn: Func,
    private readonly lanes: Lanes,
    private readonly context: PassContext,
  ) {
    const { header, body } = lanes;
    this.edge = 1 - header.preds.indexOf(body);
    this.block = header;
    this.size = sizeOfTy(lanes.type);
  }

  run(): void {
    const { fn, lanes, edge } = this;
    const { header, counter, reduction } = lanes;
    const start = counter.args[edge];
    const entry = splitEdge(fn, header.preds[edge], header);
    const join = splitEdge(fn, entry, header);
    const [prepare, work] = [fn.newBlock(header.pos), fn.newBlock(header.pos)];
    const fewest = Math.max(fewestBytes / this.size, fewestElements);
    join.preds = [];

    this.block = entry;
    const total = this.add(Op.Sub, Ty.I64, [this.atStart(lanes.limit), start]);
    entry.end(Exit.If, [this.add(Op.LeS, Ty.I8, [this.int(fewest), total])], [prepare, join]);

    this.block = prepare;
    const count = this.add(Op.And, Ty.I64, [this.safeCount(total), this.int(-bytesPerRound / this.size)]);
    prepare.end(Exit.If, [this.add(Op.Ne, Ty.I8, [count, this.int(0)])], [work, join]);

    this.block = work;
    const result = this.emitWork(this.add(Op.Mul, Ty.I64, [count, this.int(this.size)]));
    const progress: [Value, Value][] = [[counter, this.add(Op.Add, Ty.I64, [start, count])]];
    if (reduction !== null)
      progress.push([reduction.phi, this.add(reduction.op, lanes.type, [reduction.phi.args[edge], result])]);
    work.end(Exit.Jump, [], [join]);

    this.block = join;
    for (const [{ type, args }, reached] of progress)
      args[edge] = this.add(Op.Phi, type, [args[edge], args[edge], reached]);
  }

  private emitWork(bytes: Value): Value {
    const { type, steps, reduction } = this.lanes;
    const operands = this.operands();
    if (steps.length === 2 && steps[1].op === Op.Store && isConstant(operands[0], 0n) && reduction === null) {
      const signature = scalarSignature(this.context.arch, [Ty.Ptr, Ty.I32, Ty.I64], []);
      const call = { signature, callee: "fv_fill", context: false, leaks: "none" } as const;
      return this.add(Op.CallC, Ty.Void, [operands[1], this.int(0, Ty.I32), bytes], call);
    }
    const loop = { type, steps, reduction: reduction && { op: reduction.op, input: reduction.input } };
    return this.add(Op.Vector, reduction === null ? Ty.Void : type, [bytes, ...operands], loop);
  }

  private operands(): Value[] {
    return this.lanes.operands.map((operand) =>
      this.lanes.isAccess(operand)
        ? this.add(Op.AddPtr, Ty.Ptr, [this.atStart(operand.args[0]), this.int(operand.aux)])
        : this.atStart(operand),
    );
  }

  private safeCount(total: Value): Value {
    const { lanes } = this;
    let count = total;
    const onlyIf = (op: Op, x: Value, y: Value, otherwise = this.int(0)) => {
      count = this.add(Op.Select, Ty.I64, [this.add(op, Ty.I8, [x, y]), count, otherwise]);
    };
    // The total may have wrapped.
    onlyIf(Op.LtS, lanes.counter.args[this.edge], this.atStart(lanes.limit));
    for (const { op, args } of lanes.checks) {
      const [x, length] = args.map((arg) => this.atStart(arg));
      if (op === Op.NilCheck) {
        onlyIf(Op.Ne, x, this.int(0, Ty.Ptr));
        continue;
      }
      const room = this.add(Op.Sub, Ty.I64, [length, x]);
      onlyIf(Op.LtU, count, room, room);
      onlyIf(Op.LtU, x, length);
    }
    const operands = this.operands();
    const written = new Set(lanes.steps.filter(({ op }) => op === Op.Store).map(({ operand }) => operand - 1));
    if (written.size > 0) {
      const panicsOnFault = this.add(Op.Load, Ty.I8, [this.add(Op.GetG, Ty.Ptr, [])]);
      panicsOnFault.aux = runtimeStructs.g.panicOnFault;
      onlyIf(Op.Eq, panicsOnFault, this.int(0, Ty.I8));
    }
    const arrays = [...operands.keys()].filter((i) => lanes.isAccess(lanes.operands[i]));
    for (const i of written) {
      for (const j of arrays.filter((other) => other < i || !written.has(other))) {
        const distance = this.add(
          Op.Sub,
          Ty.I64,
          [i, j].map((k) => this.add(Op.PtrToInt, Ty.I64, [operands[k]])),
        );
        const isSame = this.add(Op.Eq, Ty.I8, [distance, this.int(0)]);
        const shifted = this.add(Op.Add, Ty.I64, [distance, this.int(vectorBytes - 1)]);
        onlyIf(
          Op.LeU,
          this.int(2 * vectorBytes - 1),
          shifted,
          this.add(Op.Select, Ty.I64, [isSame, count, this.int(0)]),
        );
      }
    }
    return count;
  }

  /** What the value is in the first iteration. */
  private atStart(value: Value): Value {
    if (!this.lanes.isInside(value)) return value;
    if (value.op === Op.Phi) return value.args[this.edge];
    const args = value.args.map((arg) => this.atStart(arg));
    return this.fn.append(this.block, value.op, value.type, args, value.pos, value.aux, value.payload);
  }

  private add(op: Op, type: Ty, args: Value[], payload: Payload = null): Value {
    return this.fn.append(this.block, op, type, args, this.lanes.body.values[0].pos, 0, payload);
  }

  private int(value: number, type = Ty.I64): Value {
    return this.add(Op.Const, type, [], BigInt(value));
  }
}

/** Reports whether it changed anything. */
export function vectorise(fn: Func, context: PassContext): boolean {
  if ((fn.flags & (FuncFlag.Runtime | FuncFlag.NoSplit)) !== 0) return false;
  let changed = false;
  for (const block of fn.blocks.slice()) {
    const lanes = Lanes.of(block);
    if (lanes === null) continue;
    new Vectoriser(fn, lanes, context).run();
    changed = true;
  }
  return changed;
}
