// Usage: planted-faults.ts [WORDS]
// Tests the runtime's checks: plants one fault at a time, and runs the same generated programs until one fails. It exits
// with 1 if a fault lasts for a minute. WORDS chooses the faults whose names have them.

import { join } from "node:path";
import { hostArch, isArch } from "../../driver/toolchain/architectures.ts";
import { copyProject, faultsNamed, plant } from "../planting.ts";
import { faults } from "./faults.ts";
import { describe, type Setting, tryPrograms } from "./trial.ts";

if (!isArch(hostArch)) throw new Error(`funcval has no target for ${hostArch}`);

const [programCount, mostSeconds] = [60, 60];
const seeds = Array.from({ length: 20 * programCount }, (_, turn) => turn % programCount);
const chosen = faultsNamed(faults, process.argv[2]);
const copy = copyProject();
const setting: Setting = {
  entry: join(copy, "dist/funcval.js"),
  arch: hostArch,
  folder: copy,
  milliseconds: 300,
  patience: 15,
};

async function hunt(): Promise<string> {
  for await (const outcome of tryPrograms(setting, seeds)) {
    const seconds = Math.ceil(outcome.elapsed / 1000);
    if (seconds > mostSeconds) break;
    if (outcome.failure !== null) return `caught in ${seconds} s by ${describe(outcome, 2).replace("\n", ": ")}`;
  }
  process.exitCode = 1;
  return `not caught in ${mostSeconds} s`;
}

for (const fault of chosen) {
  const mend = plant(copy, fault);
  console.log(`When ${fault.name}:\n  ${await hunt()}`);
  mend();
}
