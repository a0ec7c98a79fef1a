// Runs generated concurrent programs on the perturbed runtime. It exits with 1 if any fails, and keeps what that printed.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { hostArch, isArch } from "../../driver/toolchain/architectures.ts";
import { describe, tryPrograms } from "./trial.ts";

const usage = `usage: main.ts FIRST-SEED [COUNT] [options]
  --minutes N            goes on with the next seeds until their programs have run for so long
  --repeat N             runs each program so many times (1)
  --target amd64|arm64
  --out FOLDER           where to save the reports of failures`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    minutes: { type: "string", default: "0" },
    repeat: { type: "string", default: "1" },
    target: { type: "string", default: hostArch },
    out: { type: "string", default: join(tmpdir(), "funcval-failures") },
  },
});
const [first, count = 1] = positionals.map(Number);
const [minutes, repeats, arch] = [Number(options.minutes), Number(options.repeat), options.target];
if (!isArch(arch) || !(minutes >= 0) || ![first, count - 1, repeats - 1].every((n) => Number.isInteger(n) && n >= 0)) {
  console.error(usage);
  process.exit(2);
}

const batchSize = 200;
const folder = mkdtempSync(join(tmpdir(), "funcval-concurrent-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const entry = fileURLToPath(new URL("../../dist/funcval.js", import.meta.url));
const setting = { entry, arch, folder, milliseconds: arch === hostArch ? 300 : 600, patience: 120 };

let [done, runs, failures, spent] = [0, 0, 0, 0];
while (done < count || spent < minutes * 60_000) {
  const size = minutes > 0 ? batchSize : Math.min(batchSize, count - done);
  const seeds = Array.from({ length: size * repeats }, (_, i) => first + done + Math.floor(i / repeats));
  const before = spent;
  for await (const outcome of tryPrograms(setting, seeds)) {
    spent = before + outcome.elapsed;
    runs++;
    if (outcome.failure === null) continue;
    const path = join(options.out, `${arch}-${outcome.program.seed}.txt`);
    mkdirSync(options.out, { recursive: true });
    writeFileSync(path, `${outcome.failure}\n\n${outcome.program.source}`);
    console.log(`${describe(outcome, 4)}\nsaved as ${path}`);
    failures++;
  }
  done += size;
  console.log(
    `seeds ${first} to ${first + done - 1}: ${failures} of ${runs} runs failed, in ${Math.round(spent / 1000)} s`,
  );
}
process.exitCode = failures === 0 ? 0 : 1;
