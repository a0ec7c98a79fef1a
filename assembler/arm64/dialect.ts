// Go's assembly for arm64.

import type { Dialect } from "../dialect.ts";
import { goroutineReads } from "../goroutine-reads.ts";
import { enterAssembly, enterGo } from "./bridges.ts";
import { translate } from "./function.ts";
import { registerNamed } from "./operands.ts";

export const arm64: Dialect = {
  registerNamed,
  // The code itself asks the processor what it has.
  heading: "\t.arch armv8.5-a+aes+sha2+sha3+sm4+rng+sve+memtag\n\t.balign 16\n",
  translate,
  enterAssembly,
  enterGo,
  readsOfGoroutine: (text) => goroutineReads(text, "R28", () => false),
};
