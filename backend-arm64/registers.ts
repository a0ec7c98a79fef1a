// arm64's registers, under their own numbers. x16 and x17 are scratch within one instruction's lines.

import { firstFloat, type Location, setOf, setOfRange } from "../backend/machine.ts";
import type { RegisterFile } from "../backend/target.ts";
import { sizeOfTy, type Ty } from "../middle/ssa/ops.ts";

export const x16: Location = 16;
export const x17: Location = 17;
/** Free for other use once a frame has saved it. */
export const linkRegister: Location = 30;

const floats = setOfRange(0, 30);

export const registers: RegisterFile = {
  allocatable: [setOfRange(0, 15) | setOfRange(19, 27), floats],
  calleeSaved: setOfRange(19, 25),
  withoutFrame: [setOfRange(0, 15) | setOfRange(26, 27), setOfRange(0, 15)],
  context: 26,
  goroutine: 28,
  scratch: [x17, firstFloat + 31],
  canSwap: false,
  cArguments: [0, 1, 2, 3, 4, 5],
  cResult: 0,
  destroyedByAllocator: setOf(0, 15),
  destroyedByC: [setOfRange(0, 15), floats],
};

const floatPrefixes: Readonly<Record<number, string>> = { 1: "b", 2: "h", 4: "s", 8: "d", 16: "q" };

export function registerName(register: Location, size: number): string {
  return register >= firstFloat ? floatPrefixes[size] + (register - firstFloat) : (size === 8 ? "x" : "w") + register;
}

/** Narrow integers are computed in 32 bits. */
export const workingSize = (type: Ty): number => Math.max(sizeOfTy(type), 4);
