// AVX-512 keeps masks in registers of their own. They are not allocated: a mask is a vector between instructions, and one
// that needs such a register computes the comparisons and the logic behind its mask straight into it.

import type { Print, Role } from "../backend/machine.ts";
import type { Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import { type Lane, laneOf, operationOf, Simd } from "../middle/ssa/simd.ts";
import { reg } from "./operands.ts";
import { integerLetters, laneLetters } from "./registers.ts";

/** For integers, and for floats, of which only "not equal" holds for a NaN. */
const predicates: Partial<Record<Simd, readonly [number, number]>> = {
  [Simd.Equal]: [0, 0],
  [Simd.NotEqual]: [4, 4],
  [Simd.GreaterEqual]: [5, 13],
  [Simd.Greater]: [6, 14],
};
const logic: Partial<Record<Simd, string>> = {
  [Simd.And]: "kandq",
  [Simd.Or]: "korq",
  [Simd.Xor]: "kxorq",
  [Simd.AndNot]: "kandnq",
};
/** Each level may double the vectors that one instruction reads. */
const deepestLogic = 2;

export function comparing(operation: Simd, lane: Lane): [mnemonic: string, predicate: string] {
  const mnemonic = lane.isFloat ? "vcmp" : lane.isSigned ? "vpcmp" : "vpcmpu";
  return [mnemonic + laneLetters(lane), `$${predicates[operation]?.[Number(lane.isFloat)]}`];
}

export function selectMask(s: Selector, mask: Value, lane: Lane, role: Role): readonly [Print, string] {
  const size = sizeOfTy(mask.type);
  const count = size / lane.size;
  const vector = (value: Value) => {
    const operand = s.read(value, role);
    return () => reg(operand, size);
  };
  /** Only those of 512 bits are worth computing again. */
  const operationIn = (value: Value) =>
    value.op === Op.Simd && value.type === Ty.Vec512 && s.isNearby(value) ? operationOf(value.aux) : null;
  const hasLanes = ({ aux }: Value) => laneOf(aux).size === lane.size;
  const isComparison = (value: Value) => (operationIn(value) ?? -1) in predicates && hasLanes(value);

  function compare({ aux, args }: Value, to: string): Print {
    const [x, y] = args.map(vector);
    return (out) => out.emit(...comparing(operationOf(aux), laneOf(aux)), y(), x(), to);
  }

  /** Registers above the result's are free. The bits past the last lane are zero. */
  function compute(value: Value, register: number, depth: number): Print {
    const [to, other] = [`%k${register}`, `%k${register + 1}`];
    const operation = operationIn(value);
    if (isComparison(value)) return compare(value, to);
    if (operation === Simd.FromBits && hasLanes(value)) {
      const bits = s.read(value.args[0], role);
      return (out) => out.emit(`kmov${integerLetters[count / 8]}`, reg(bits, count === 64 ? 8 : 4), to);
    }
    const mnemonic = operation === null || depth === deepestLogic ? undefined : logic[operation];
    if (mnemonic === undefined) {
      const x = vector(value);
      return (out) => out.emit(`vpmov${integerLetters[lane.size]}2m`, x(), to);
    }
    const [x, y] = value.args;
    const first = compute(x, register, depth + 1);
    let second: Print = (out) => out.emit(`knot${integerLetters[count / 8]}`, to, to);
    if (operation === Simd.And && isComparison(y)) second = compare(y, `${to}{${to}}`);
    else if (operation !== Simd.Xor || y.op !== Op.Const || y.bits !== -1n) {
      const operand = compute(y, register + 1, depth + 1);
      second = (out) => {
        operand(out);
        out.emit(mnemonic, to, other, to);
      };
    }
    return (out) => {
      first(out);
      second(out);
    };
  }
  return [compute(mask, 1, 0), "%k1"];
}
