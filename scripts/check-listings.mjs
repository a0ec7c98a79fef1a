// Checks asm and diff on both targets: bytes against the assembler's, sizes against readelf's and gc's, and that all of
// gc's listing is understood. It takes the test cases and the benchmarks, or else the standard packages named.
//
//   node --import tsx scripts/check-listings.mjs [net/http ...]

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkListings, moduleOf } from "../tests/inspect/support.ts";
import { arches, root } from "../tests/support/funcval.ts";

const folders = ["model", "captures", "closures", "evaluation", "runtime"].map((name) => `tests/cases/${name}`);
const files = [...folders, "bench/closures", "bench/general"].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".go"))
    .map((name) => join(root, folder, name)),
);
const named = process.argv.slice(2);
const folder = moduleOf(named.length > 0 ? [] : files);
for (const arch of arches) {
  const { count, problems } = checkListings(named.length > 0 ? named : ["./..."], arch, folder, { FUNCVAL_VERIFY: "" });
  for (const problem of problems) console.log(problem);
  console.log(`${arch}: ${count} functions, ${problems.length} problems`);
  if (problems.length > 0) process.exitCode = 1;
}
