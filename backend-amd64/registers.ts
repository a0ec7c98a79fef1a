// amd64's registers, numbered so that Go's argument registers come first.

import { firstFloat, type Location, setOf, setOfRange } from "../backend/machine.ts";
import type { RegisterFile } from "../backend/target.ts";
import { sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import type { Lane } from "../middle/ssa/simd.ts";

export enum R {
  AX,
  BX,
  CX,
  DI,
  SI,
  R8,
  R9,
  R10,
  R11,
  DX,
  R12,
  R13,
  R15,
  R14,
}

const x15: Location = firstFloat + 15;
const calleeSaved = setOf(R.R12, R.R13, R.R15);
const floats = setOfRange(0, 14);

export const registers: RegisterFile = {
  allocatable: [setOfRange(R.AX, R.R15), floats],
  calleeSaved,
  withoutFrame: [setOfRange(R.AX, R.DX), floats],
  context: R.DX,
  goroutine: R.R14,
  scratch: [x15, x15],
  canSwap: true,
  cArguments: [R.DI, R.SI, R.DX, R.CX, R.R8, R.R9],
  cResult: R.AX,
  destroyedByAllocator: setOf(R.AX, R.R8, R.R9),
  destroyedByC: [setOfRange(R.AX, R.DX) & ~setOf(R.BX), floats],
};

/** For each register, its names by the size in bytes. */
const names = Array.from({ length: R.R14 + 1 }, (_, register): Record<number, string> => {
  const name = R[register].toLowerCase();
  if (name[0] === "r") return { 1: `%${name}b`, 2: `%${name}w`, 4: `%${name}d`, 8: `%${name}` };
  return { 1: `%${name.replace("x", "")}l`, 2: `%${name}`, 4: `%e${name}`, 8: `%r${name}` };
});

export function registerName(register: Location, size: number): string {
  if (register < firstFloat) return names[register][size];
  return `%${size === 64 ? "z" : size === 32 ? "y" : "x"}mm${register - firstFloat}`;
}

export const suffixes: Readonly<Record<number, string>> = { 1: "b", 2: "w", 4: "l", 8: "q" };

/** Narrow integers are computed in 32 bits. */
export const workingSize = (type: Ty): number => Math.max(sizeOfTy(type), 4);
export const floatSuffix = (type: Ty): string => (type === Ty.F32 ? "ss" : "sd");

/** The instruction that loads or stores a float or a vector. */
export const floatMove = (type: Ty): string =>
  type > Ty.Vec128 ? "vmovups" : type === Ty.Vec128 ? "movups" : `mov${floatSuffix(type)}`;

/** By the size of a lane. */
export const integerLetters: Readonly<Record<number, string>> = { 1: "b", 2: "w", 4: "d", 8: "q", 16: "dq" };
export const laneLetters = ({ isFloat, size }: Lane): string =>
  isFloat ? (size === 4 ? "ps" : "pd") : integerLetters[size];
