// Go's assembly for amd64.

import type { Dialect } from "../dialect.ts";
import { goroutineReads } from "../goroutine-reads.ts";
import { enterAssembly, enterGo } from "./bridges.ts";
import { translate } from "./function.ts";
import { registerNamed } from "./operands.ts";

export const amd64: Dialect = {
  registerNamed,
  heading: "\t.balign 32\n",
  translate,
  enterAssembly,
  enterGo,
  readsOfGoroutine: (text) =>
    goroutineReads(
      text,
      "R14",
      (from) => from.kind === "memory" && (from.base === "TLS" || from.index?.name === "TLS"),
    ),
};
