// Copying and zeroing blocks of memory: inline up to a size, and otherwise by the runtime's C.

import { barrier } from "../../abi/runtime.ts";
import { Op, sizeOfTy, Ty } from "../../middle/ssa/ops.ts";
import type { Location, Print } from "../machine.ts";
import { emitCall } from "./calls.ts";
import type { Place, Selector } from "./selector.ts";

const largestInlineBlock = 128;
const largestCopyInWords = 32;
/** How many values back a store may still be on its way to memory. */
const storeWindow = 24;

/** A load that spans two recent stores waits until both are done, which takes longer than copying a few words. */
function isFreshFromWords(s: Selector, from: Place, size: number): boolean {
  for (let back = 1; size <= largestCopyInWords && back <= storeWindow; back++) {
    const store = s.neighbour(-back);
    if (store?.op !== Op.Store || sizeOfTy(store.args[1].type) !== 8) continue;
    const { base, offset } = s.destination(store.args[0], store.aux);
    if (base === from.base && offset >= from.offset && offset < from.offset + size) return true;
  }
  return false;
}

export function copyBlock(s: Selector, to: Place, from: Place, size: number): void {
  if (size > largestInlineBlock) callLibrary(s, size > barrier.copyStep ? "fv_copy" : "fv_memmove", [to, from, size]);
  else if (size > 0) s.target.selection.copy(s, to, from, cover(size, isFreshFromWords(s, from, size) ? 8 : 16));
}

export function zeroBlock(s: Selector, to: Place, size: number): void {
  if (size > 2 * largestInlineBlock) callLibrary(s, size > barrier.copyStep ? "fv_fill" : "fv_memset", [to, 0, size]);
  else if (size > 0) s.target.selection.zero(s, to, size);
}

function callLibrary(s: Selector, name: string, args: readonly (Place | number)[]): void {
  const { printing, registers } = s.target;
  const pass = (arg: Place | number, register: Location): Print => {
    if (typeof arg === "number")
      return (out) => printing.remake(out, { kind: "constant", type: Ty.I64, bits: BigInt(arg) }, register);
    const { base, offset } = arg;
    if (typeof base === "string") return (out) => printing.remake(out, { kind: "frame", base, offset }, register);
    s.use(base, register);
    return (out) => offset !== 0 && printing.addConstant(out, register, offset);
  };
  const steps = args.map((arg, i) => pass(arg, registers.cArguments[i]));
  const callee = s.symbol(name);
  s.code.calls = true;
  const print: Print = (out) => {
    for (const step of steps) step(out);
    printing.call(out, callee);
  };
  emitCall(s, print, registers.destroyedByC);
}

/** Accesses of one width, of which the last may overlap the one before. */
export interface Cover {
  readonly width: number;
  readonly offsets: readonly number[];
}

export function cover(size: number, widest = 16): Cover {
  const width = Math.min(widest, 2 ** (31 - Math.clz32(size)));
  return {
    width,
    offsets: Array.from({ length: Math.ceil(size / width) }, (_, i) => Math.min(i * width, size - width)),
  };
}
