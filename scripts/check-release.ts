// check-release.ts GOROOT [KNOWN]: lists what a release of Go asks of funcval that funcval does not supply, for the
// target that GOARCH names. With a second GOROOT, what that one asks too is left out.

import { realpathSync } from "node:fs";
import { demandsOf } from "./release-demands.ts";

const goroots = process.argv.slice(2);
if (goroots.length < 1 || goroots.length > 2) {
  console.error("usage: check-release.ts GOROOT [KNOWN_GOROOT]");
  process.exit(2);
}

const [demands, known] = goroots.map((goroot) => demandsOf(realpathSync(goroot)));
let count = 0;
for (const [heading, lines] of demands) {
  const shown = [...lines].filter((line) => !known?.get(heading)?.has(line)).sort();
  if (shown.length > 0) console.log([heading, ...shown].join("\n  "));
  count += shown.length;
}
console.log(`${count} to look into`);
