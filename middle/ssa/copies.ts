// A pass replaces a value by making it a `Copy` of another. Its users see through that until dead code is next removed.

import type { Value } from "./ir.ts";
import { Op } from "./ops.ts";

export function original(value: Value): Value {
  let source = value;
  while (source.op === Op.Copy) source = source.args[0];
  return source;
}

export function skipCopies(values: Value[]): void {
  for (let i = 0; i < values.length; i++) if (values[i].op === Op.Copy) values[i] = original(values[i]);
}
