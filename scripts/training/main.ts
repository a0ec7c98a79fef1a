// Runs each job of jobs/ with -edgeprofile, and rewrites the two tables of middle/frequency from the counts.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseEdges } from "../../driver/load/edge-profile.ts";
import { packageOfName } from "../../middle/profile.ts";
import { biases, biasOf, probabilityOf } from "../../middle/ssa/bias.ts";
import { compile, funcval } from "../benchmarks/measure.ts";
import { biasFor, type Example, fit, missRate } from "./fit.ts";

interface Branch extends Example {
  readonly func: string;
  readonly key: string;
  readonly runs: number;
}

/** A branch that ran less often than this in all the jobs says little of other programs. */
const leastRuns = 100;
/** The library's profile leaves out a branch whose estimate is this close. */
const tolerance = 0.1;

/** Each job has a say in a branch by the logarithm of its runs, so that no one loop decides. */
function collect(scratch: string): Branch[] {
  const [executable, profile] = [join(scratch, "jobs"), join(scratch, "edges")];
  compile(funcval, ["build", "-C", "scripts/training/jobs", `-edgeprofile=${profile}`, "-o", executable, "."]);
  const env = { ...process.env, GOROOT: execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim() };
  const branches = new Map<string, Branch>();
  for (const job of execFileSync(executable, { encoding: "utf8" }).trim().split("\n")) {
    rmSync(profile);
    execFileSync(executable, [job], { env, stdio: "inherit" });
    for (const [func, counts] of parseEdges(readFileSync(profile), profile)) {
      for (const [key, { yes, no, features }] of counts.branches) {
        // What runs only as every program starts would otherwise count once for each job.
        const say = Math.log10(Math.max((yes + no) / 10, 1));
        const { share = 0, weight = 0, runs = 0 } = branches.get(`${func} ${key}`) ?? {};
        const mean = (share * weight + (say * yes) / (yes + no)) / (weight + say);
        if (say > 0)
          branches.set(`${func} ${key}`, {
            func,
            key,
            features,
            share: mean,
            weight: weight + say,
            runs: runs + yes + no,
          });
      }
    }
  }
  return [...branches.values()];
}

const isStandard = ({ func }: Branch): boolean => !/^(main$|[^/]*\.)/.test(packageOfName(func));

function libraryProfile(branches: readonly Branch[], weights: ReadonlyMap<string, number>): Map<string, string> {
  const profile = new Map<string, string>();
  for (const branch of branches.filter((each) => isStandard(each) && each.runs >= leastRuns)) {
    const { func, key, share, weight, features } = branch;
    const isKnown = features.length === 0;
    const estimate = isKnown ? Math.round(share) : probabilityOf(biasFor(weights, branch));
    // What no job did, another program may do all the time. So only the estimate can make a way cold.
    const blended = (share * weight + estimate / 2) / (weight + 1 / 2);
    const isClose =
      Math.abs(blended - estimate) < tolerance && (isKnown || Math.abs(biasOf(blended) - biasOf(estimate)) < 8);
    const entry = `${key}=${biasOf(blended, biases.cold - 1)}`;
    if (!isClose) profile.set(func, profile.has(func) ? `${profile.get(func)} ${entry}` : entry);
  }
  return profile;
}

function write(name: string, table: ReadonlyMap<string, string | number>): void {
  const sorted = [...table].sort(([a], [b]) => (a < b ? -1 : 1));
  writeFileSync(join("middle/frequency", name), `${JSON.stringify(Object.fromEntries(sorted), null, 2)}\n`);
}

const scratch = mkdtempSync(join(tmpdir(), "funcval-train-"));
try {
  const branches = collect(scratch);
  const examples = branches
    .filter(({ features }) => features.length > 0)
    .map((each) => ({ ...each, weight: Math.min(each.weight, 5) }));
  const [fromLibrary, others] = [fit(examples.filter(isStandard)), examples.filter((each) => !isStandard(each))];
  const percent = (bias: (example: Example) => number) => `${(100 * missRate(others, bias)).toFixed(1)}%`;
  console.log(`${examples.length} branches. Of the runs of the ${others.length} outside the standard library:`);
  console.log(`${percent(() => 0)} go against the order of the source`);
  console.log(
    `${percent((each) => biasFor(fromLibrary, each))} go against weights that are fitted on the library alone`,
  );
  console.log(`${percent(({ share }) => share - 1 / 2)} go against their own profile`);
  const weights = new Map([...fit(examples)].map(([name, weight]) => [name, Math.round(weight * 10) / 10]));
  write("weights.json", new Map([...weights].filter(([, weight]) => weight !== 0)));
  write("library.json", libraryProfile(branches, weights));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
