// Operands as they are written, which is alike for both targets.

import type { Place } from "./tokens.ts";

export interface Register {
  readonly kind: "register";
  readonly name: string;
  /** After a dot: an arrangement such as B16, or an extension such as UXTW. */
  readonly form: string;
  readonly lane: number | null;
  readonly shift: { readonly operator: string; readonly amount: number } | null;
}

export interface SymbolName {
  /** With dots and slashes. It starts with a dot if it is the package's own. */
  readonly name: string;
  /** What stands between < and >, which is nothing for a name that only its file sees. */
  readonly selector: string | null;
}

/** As in `name+8(SB)(AX*4)`. With `$` before it, it is an address. */
export interface Memory {
  readonly kind: "memory" | "address";
  readonly symbol: SymbolName | null;
  readonly offset: bigint;
  /** A register, or SB, FP, SP or PC. */
  readonly base: string | null;
  readonly index: Register | null;
  readonly scale: number;
  /** With `*` before it. */
  readonly isIndirect: boolean;
}

export type Operand =
  | Register
  | Memory
  | { readonly kind: "integer"; readonly value: bigint }
  | { readonly kind: "float"; readonly value: number }
  /** One character for each byte. */
  | { readonly kind: "string"; readonly value: string }
  /** A label, a condition or a system register. */
  | { readonly kind: "name"; readonly name: string }
  /** In brackets or in parentheses. */
  | { readonly kind: "list"; readonly registers: readonly Register[] };

export interface Instruction extends Place {
  readonly name: string;
  /** What follows the name after dots. */
  readonly suffixes: readonly string[];
  readonly operands: readonly Operand[];
}

export const register = (name: string): Register => ({ kind: "register", name, form: "", lane: null, shift: null });

/** Every register that the operands name. */
export function registersIn(operands: readonly Operand[]): string[] {
  return operands.flatMap((operand) => {
    if (operand.kind === "register") return operand.name;
    if (operand.kind === "list") return operand.registers.map(({ name }) => name);
    return "base" in operand ? [operand.base ?? [], operand.index?.name ?? []].flat() : [];
  });
}

export function floatBits(value: number, size: number): bigint {
  const view = new DataView(new ArrayBuffer(8));
  if (size === 4) view.setFloat32(4, value);
  else view.setFloat64(0, value);
  return view.getBigUint64(0);
}
