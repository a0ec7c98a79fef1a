// The allocation checker accepts what the allocator makes, and rejects each way of spoiling it.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { firstSlot, nowhere, Role } from "../../backend/machine.ts";
import { allocateRegisters } from "../../backend/regalloc/allocate.ts";
import { checkAllocation } from "../../backend/regalloc/checker.ts";
import { selectInstructions } from "../../backend/select/cover.ts";
import { amd64 } from "../../backend-amd64/target.ts";
import { arm64 } from "../../backend-arm64/target.ts";
import { parseFunc } from "../../middle/ssa/parse.ts";

/** A sum is carried round a loop and across a call, and a float has to be spilled for it. */
const text = `func "f" (i64 reg 0, f64 reg 0) -> (i64 reg 0, f64 reg 0)
b0:
  v0 = Param i64 [0]
  v1 = Param f64 [1]
  Jump -> b1
b1 <- b0, b2:
  v2 = Phi i64 v0, v5
  v3 = Call "g" (i64 reg 0) -> (i64 reg 0) v2
  v4 = Result i64 v3 [0]
  v5 = Xor i64 v4, v2
  v6 = LtS i8 v5, v0
  If v6 -> b2, b3
b2 <- b1:
  Jump -> b1
b3 <- b1:
  Return v5, v1
`;

const instsOf = (code) => code.blocks.flatMap((block) => block.insts);
const movesOf = (code) => instsOf(code).flatMap((inst) => [...(inst.before ?? []), ...(inst.after ?? [])]);
const operandsOf = (code) => instsOf(code).flatMap((inst) => inst.operands);

const faults = [
  [
    "a spill to the wrong slot",
    (code) => {
      movesOf(code).find((move) => move.to >= firstSlot).to += 8;
    },
    /does not hold v\d+/,
  ],
  [
    "a value kept in a register that a call destroys",
    (code, registers) => {
      instsOf(code).find((inst) => inst.isCall).destroys = registers.allocatable;
    },
    /does not hold v\d+/,
  ],
  [
    "an argument in the wrong register",
    (code) => {
      operandsOf(code).find((operand) => operand.role === Role.Use && operand.fixed !== nowhere).location++;
    },
    /is not in (a )?register/,
  ],
  [
    "a callee-saved register that is not saved",
    (code) => {
      code.saved = 0;
    },
    /is not saved/,
  ],
];

for (const target of [amd64, arm64]) {
  for (const [name, spoil, complaint] of faults) {
    test(`the checker rejects ${name} on ${target.arch}`, () => {
      const { code } = selectInstructions(parseFunc(text), target);
      allocateRegisters(code, target.registers);
      checkAllocation("f", code, target.registers);
      spoil(code, target.registers);
      assert.throws(() => checkAllocation("f", code, target.registers), complaint);
    });
  }
}

test.run();
