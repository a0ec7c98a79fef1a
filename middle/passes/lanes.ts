// Finds out whether a loop treats the elements of some arrays alike and independently, and describes what it does to one.
// The loop must be a test of a counter and a single block. Floats are never summed, as that would change their order.

import { type Block, Exit, type Value } from "../ssa/ir.ts";
import { hasTrait, isFloatTy, isIndexBound, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import type { VectorStep } from "../ssa/vector.ts";
import { constantOperand, isConstant } from "./rewriter.ts";

/** These keep within the registers of the smaller target. */
const mostSteps = 10;
const mostOperands = 4;

const lanewiseOps = new Set([Op.Add, Op.Sub, Op.And, Op.Or, Op.Xor, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FSqrt]);
const reducingOps = new Set([Op.Add, Op.Or, Op.Xor]);

export class Lanes {
  type = Ty.Void;
  readonly steps: VectorStep[] = [];
  /** Accesses, which stand for their arrays, and invariant values. A step's operand number 1 is the first. */
  readonly operands: Value[] = [];
  readonly checks: Value[] = [];
  reduction: { readonly phi: Value; readonly op: Op; readonly input: number } | null = null;
  private readonly stepIndexes = new Map<Value, number>();

  private constructor(
    readonly header: Block,
    readonly body: Block,
    readonly counter: Value,
    readonly limit: Value,
  ) {}

  static of(header: Block): Lanes | null {
    const [body] = header.succs;
    const [test] = header.controls;
    if (header.exit !== Exit.If || header.preds.length !== 2 || test.op !== Op.LtS) return null;
    if (body.exit !== Exit.Jump || body.succs[0] !== header || body.preds.length !== 1) return null;
    const lanes = new Lanes(header, body, test.args[0], test.args[1]);
    return lanes.readHeader(test) && lanes.steps.length <= mostSteps && lanes.operands.length <= mostOperands
      ? lanes
      : null;
  }

  isInside({ block }: Value): boolean {
    return block === this.header || block === this.body;
  }

  private isInvariant(value: Value, depth = 0): boolean {
    if (!this.isInside(value)) return true;
    const isMovable = hasTrait(value.op, Trait.Pure) && !hasTrait(value.op, Trait.Guarded);
    return isMovable && depth < 4 && value.args.every((arg) => this.isInvariant(arg, depth + 1));
  }

  private nextOf(phi: Value): Value {
    return phi.args[this.header.preds.indexOf(this.body)];
  }

  private readHeader(test: Value): boolean {
    const { counter, header } = this;
    if (counter.op !== Op.Phi || counter.block !== header || counter.type !== Ty.I64) return false;
    const next = this.nextOf(counter);
    if (constantOperand(next, Op.Add) !== 1n || next.args[0] !== counter || !this.isInvariant(this.limit)) return false;
    const others = header.values.filter((value) => value !== counter && value !== test);
    if (others.length > 1 || !this.body.values.every((value) => this.readEffect(value))) return false;
    return others.length === 0 ? this.steps.some(({ op }) => op === Op.Store) : this.readReduction(others[0]);
  }

  private readReduction(phi: Value): boolean {
    const next = phi.op === Op.Phi ? this.nextOf(phi) : null;
    if (next === null || next.block !== this.body || !reducingOps.has(next.op) || !next.args.includes(phi))
      return false;
    const input = this.stepOf(next.args[next.args[0] === phi ? 1 : 0]);
    this.reduction = { phi, op: next.op, input };
    return input >= 0;
  }

  /** Whether the index rises by one with the counter. */
  private followsCounter(index: Value): boolean {
    if (index === this.counter) return true;
    const varying = index.op === Op.Add ? index.args.filter((arg) => !this.isInvariant(arg)) : [];
    return varying.length === 1 && this.followsCounter(varying[0]);
  }

  private isElement({ op, args: [base, offset] }: Value, type: Ty): boolean {
    if (op !== Op.AddPtr || !this.isInvariant(base)) return false;
    const shift = Math.log2(sizeOfTy(type));
    if (shift === 0) return this.followsCounter(offset);
    return constantOperand(offset, Op.Shl) === BigInt(shift) && this.followsCounter(offset.args[0]);
  }

  /** Memory is read and written in the loop's own order. */
  private readEffect(value: Value): boolean {
    const { op, args } = value;
    if (op === Op.Load)
      return this.isElement(args[0], value.type) && this.addStep(value, value.type, op, [], value) >= 0;
    if (op === Op.Store) {
      const input = this.isElement(args[0], args[1].type) ? this.stepOf(args[1]) : -1;
      return this.addStep(value, args[1].type, op, [input], value) >= 0;
    }
    if (!hasTrait(op, Trait.Effect)) return true;
    this.checks.push(value);
    if (op === Op.NilCheck) return this.isInvariant(args[0]);
    return (
      op === Op.BoundsCheck && isIndexBound(value.aux) && this.followsCounter(args[0]) && this.isInvariant(args[1])
    );
  }

  /** The index of the step that computes the value, or -1. */
  private stepOf(value: Value): number {
    const known = this.stepIndexes.get(value);
    if (known !== undefined) return known;
    const { op, type, args } = value;
    if (this.body.values.length > 8 * mostSteps || (type === Ty.Ptr && !isConstant(value, 0n))) return -1;
    if (this.isInvariant(value)) return this.addStep(value, type, Op.Copy, [], value);
    // On amd64 a fused operation stands behind a branch, and so is in no such loop.
    if (lanewiseOps.has(op) || op === Op.FMulAdd)
      return this.addStep(
        value,
        type,
        op,
        args.map((arg) => this.stepOf(arg)),
        value.aux,
      );
    const count = op === Op.Shl || op === Op.ShrU ? constantOperand(value, op) : null;
    const isShift = count !== null && type !== Ty.I8 && !isFloatTy(type) && count > 0n && count < 8 * sizeOfTy(type);
    return isShift ? this.addStep(value, type, op, [this.stepOf(args[0])], Number(count)) : -1;
  }

  private addStep(value: Value, type: Ty, op: Op, inputs: readonly number[], operand: Value | number): number {
    this.type ||= type;
    let index = -1;
    if (type === this.type && type !== Ty.V128 && !inputs.includes(-1) && (op !== Op.Load || type !== Ty.Ptr)) {
      index =
        this.steps.push({ op, inputs, operand: typeof operand === "number" ? operand : this.numberOf(operand) }) - 1;
    }
    this.stepIndexes.set(value, index);
    return index;
  }

  /** Accesses of the same array share a number. */
  private numberOf(operand: Value): number {
    const isSameArray = (other: Value) =>
      this.isAccess(operand) && this.isAccess(other) && other.args[0] === operand.args[0] && other.aux === operand.aux;
    return this.operands.findIndex(isSameArray) + 1 || this.operands.push(operand);
  }

  isAccess(operand: Value): boolean {
    return operand.block === this.body && (operand.op === Op.Load || operand.op === Op.Store);
  }
}
