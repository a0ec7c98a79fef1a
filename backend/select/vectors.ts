// Selects an `Op.Vector` as one instruction that prints a whole loop. Its vectors live in temporaries, so the
// allocator and the frame never see a value wider than a word.

import type { Value } from "../../middle/ssa/ir.ts";
import { Op, sizeOfTy, type Ty } from "../../middle/ssa/ops.ts";
import { bytesPerRound, type VectorStep, vectorBytes } from "../../middle/ssa/vector.ts";
import type { Printer } from "../emit/printer.ts";
import { Bank, type Operand } from "../machine.ts";
import type { Selector } from "./selector.ts";

/** A target's instructions on 16 bytes. `index` counts bytes. */
export interface VectorPrinting {
  /** Fills every lane with a scalar. */
  spread(out: Printer, type: Ty, from: Operand, to: Operand): void;
  access(out: Printer, op: Op.Load | Op.Store, vector: Operand, array: Operand, index: Operand): void;
  /** `to` is not the second input. */
  compute(
    out: Printer,
    type: Ty,
    step: Pick<VectorStep, "op" | "operand">,
    inputs: readonly Operand[],
    to: Operand,
  ): void;
  /** Moves the lanes that start some bytes up to the bottom. */
  slide(out: Printer, bytes: number, from: Operand, to: Operand): void;
  lowestWord(out: Printer, from: Operand, to: Operand): void;
  repeatUntil(out: Printer, index: Operand, end: Operand, top: string): void;
}

export function selectVector(s: Selector, value: Value): void {
  const { type, steps, reduction } = value.vector;
  const { printing, vectors } = s.target;
  const operands = value.args.map((arg) => s.lateUse(arg));
  const index = s.temporary();
  const results = steps.map(({ op }) => (op === Op.Store ? index : s.temporary(Bank.Float)));
  const sum = reduction && { ...reduction, operand: 0, vector: s.temporary(Bank.Float), result: s.def(value) };

  const printSteps = (out: Printer) => {
    for (const [i, step] of steps.entries()) {
      const inputs = step.inputs.map((input) => results[input]);
      if (step.op === Op.Load || step.op === Op.Store)
        vectors.access(out, step.op, inputs[0] ?? results[i], operands[step.operand], index);
      else if (step.op !== Op.Copy) vectors.compute(out, type, step, inputs, results[i]);
    }
    if (sum !== null) vectors.compute(out, type, sum, [sum.vector, results[sum.input]], sum.vector);
    printing.addConstant(out, index.location, vectorBytes);
  };
  s.emit((out) => {
    printing.remake(out, { kind: "constant", type: value.args[0].type, bits: 0n }, index.location);
    if (sum !== null) vectors.compute(out, type, { op: Op.Xor, operand: 0 }, [sum.vector, sum.vector], sum.vector);
    for (const [i, { op, operand }] of steps.entries())
      if (op === Op.Copy) vectors.spread(out, type, operands[operand], results[i]);
    const top = out.newLabel();
    out.alignLoop();
    out.place(top);
    for (let done = 0; done < bytesPerRound; done += vectorBytes) printSteps(out);
    vectors.repeatUntil(out, index, operands[0], top);
    if (sum === null) return;
    for (let half = vectorBytes / 2; half >= sizeOfTy(type); half /= 2) {
      vectors.slide(out, half, sum.vector, results[sum.input]);
      vectors.compute(out, type, sum, [sum.vector, results[sum.input]], sum.vector);
    }
    vectors.lowestWord(out, sum.vector, sum.result);
  });
}
