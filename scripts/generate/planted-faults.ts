// Usage: planted-faults.ts [WORDS]
// Tests the generator: plants one fault at a time in a copy of the compiler, and counts the generated programs that then
// differ from gc. WORDS chooses the faults whose names have them.
//
// Each program counts only by its own wrong result: the verifier is off, the runtime and the library are compiled without
// the fault, each program has its own process, and one that is not built, or differs anyway, does not count.
// None counts if the fault spoils the prelude that they share, which empty programs show.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Arch, hostArch, isArch } from "../../driver/toolchain/architectures.ts";
import { copyProject, faultsNamed, plant } from "../planting.ts";
import { Oracle } from "./compare.ts";
import { funcval } from "./compilers.ts";
import { faults } from "./faults.ts";
import { emptyProgram, generate } from "./program.ts";

const programs = Array.from({ length: 100 }, (_, seed) => generate(seed));
const controls = [0, 1, 2, 3].map(emptyProgram);
const fewestCatches = 20;
const chosen = faultsNamed(faults, process.argv[2]);
const copy = copyProject();

// The command holds the hash of the compiler that goes into the cache's keys. With the sound compiler's command, a
// faulty one finds the library already built.
const commandFiles = ["dist/command.js", "dist/command.bytecode"].map((name) => join(copy, name));
const soundCommand = commandFiles.map((path) => readFileSync(path));

const folder = join(copy, "programs");
mkdirSync(folder);
const oracle = new Oracle(folder);

/** To be called while the compiler is sound. It gives a count of the programs that have gone wrong since. */
function counterFor(arch: Arch): () => number {
  const compiler = funcval(folder, join(copy, "dist/funcval.js"), { arch, gcflags: "" }, false);
  const before = oracle.judge(compiler, programs);
  return () => {
    const after = oracle.judge(compiler, [...programs, ...controls], true);
    if (after.slice(programs.length).some(({ kind }) => kind !== "agrees")) {
      console.log("the next fault spoils the prelude");
      return 0;
    }
    const sound = after.filter((_, i) => before[i]?.kind === "agrees");
    return sound.filter(({ kind, outcome }) => kind === "differs" && outcome.kind !== "not built").length;
  };
}

const targets = new Set(chosen.map(({ arch }) => arch ?? hostArch).filter(isArch));
for (const [target, countCatches] of [...targets].map((arch) => [arch, counterFor(arch)] as const)) {
  for (const fault of chosen.filter(({ arch }) => (arch ?? hostArch) === target)) {
    plant(copy, fault)();
    for (const [i, path] of commandFiles.entries()) writeFileSync(path, soundCommand[i]);
    const catches = countCatches();
    console.log(`${catches} of ${programs.length} programs differ on ${target} when ${fault.name}`);
    if (catches < fewestCatches) process.exitCode = 1;
  }
}
