// Conversions to, from and between floats. Their arithmetic needs nothing of its own.

import type { Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { sizeOfTy } from "../middle/ssa/ops.ts";
import { reg } from "./operands.ts";

export function convert(s: Selector, value: Value, mnemonic: string): void {
  const [arg] = value.args;
  const x = s.use(arg);
  const result = s.def(value);
  s.emit((out) => out.emit(mnemonic, reg(result, sizeOfTy(value.type)), reg(x, sizeOfTy(arg.type))));
}
