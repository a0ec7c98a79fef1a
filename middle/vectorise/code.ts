// Appends scalar code to new blocks, which no other block leads to until the whole has turned out to be possible.

import { signed } from "../ssa/bits.ts";
import { type Block, Exit, type Func, type Payload, type Position, type Value } from "../ssa/ir.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";

/** Thrown where a loop turns out not to suit the vectors that are being tried. */
export const unsuited = Symbol("unsuited");

export function refuse(): never {
  throw unsuited;
}

/** Gives null, having dropped the blocks that it made, if `make` refuses. */
export function attempt<T>(fn: Func, make: () => T): T | null {
  const { length } = fn.blocks;
  try {
    return make();
  } catch (thrown) {
    if (thrown !== unsuited) throw thrown;
    fn.blocks.length = length;
    return null;
  }
}

export class Code {
  constructor(
    readonly fn: Func,
    public block: Block,
    readonly pos: Position,
  ) {}

  /** For a new block. */
  fresh(): Code {
    return new Code(this.fn, this.fn.newBlock(this.pos), this.pos);
  }

  add(op: Op, type: Ty, args: Value[], aux = 0, payload: Payload = null): Value {
    return this.fn.append(this.block, op, type, args, this.pos, aux, payload);
  }

  int(value: number | bigint, type = Ty.I64): Value {
    return this.add(Op.Const, type, [], 0, isFloatTy(type) ? BigInt(value) : signed(type, BigInt(value)));
  }

  op(op: Op, x: Value, y: Value | number): Value {
    return this.add(op, x.type, [x, typeof y === "number" ? this.int(y) : y]);
  }

  test(op: Op, x: Value, y: Value | number): Value {
    return this.add(op, Ty.I8, [x, typeof y === "number" ? this.int(y, x.type) : y]);
  }

  select(condition: Value, yes: Value, no: Value): Value {
    return this.add(Op.Select, yes.type, [condition, yes, no]);
  }

  resize(value: Value, type: Ty, isSigned: boolean): Value {
    if (value.type === type) return value;
    return this.add(
      sizeOfTy(type) < sizeOfTy(value.type) ? Op.Truncate : isSigned ? Op.SignExtend : Op.ZeroExtend,
      type,
      [value],
    );
  }

  jump(to: Code): void {
    this.block.end(Exit.Jump, [], [to.block]);
  }

  branch(condition: Value, yes: Code, no: Code, bias = 0): void {
    this.block.end(Exit.If, [condition], [yes.block, no.block]);
    this.block.bias = bias;
  }

  /** Goes on in a new block if the condition holds. */
  require(condition: Value, otherwise: Code, bias: number): void {
    const next = this.fresh();
    this.branch(condition, next, otherwise, bias);
    this.block = next.block;
  }
}
