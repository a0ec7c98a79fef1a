// Looks for cliffs in the runtime: costs that grow with a count, long pauses, and work that only one core can do.

import { execFileSync, spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { lockTimingTag } from "../../abi/runtime.ts";
import { compile, funcval, gc, type Settings } from "./measure.ts";
import { formatTime, layOut } from "./table.ts";

const manyProcessors = { ...process.env, GOMAXPROCS: "64" };

function build(compiler: readonly string[], source: string, scratch: string, flags: readonly string[] = []): string {
  const executable = join(scratch, `${basename(source, ".go")}-${compiler === gc ? "gc" : "funcval"}`);
  compile(compiler, ["build", ...flags, "-o", executable, source]);
  return executable;
}

const outputOf = (executable: string, ...args: string[]) => execFileSync(executable, args, { encoding: "utf8" }).trim();

export function compareGrowth({ runs, only, scratch }: Settings): string {
  const sides = [gc, funcval].map((compiler) => build(compiler, "bench/runtime/facilities.go", scratch));
  const facilities = outputOf(sides[0])
    .split("\n")
    .map((line) => line.split(" "));
  const body = facilities
    .filter(([name]) => only.test(name))
    .map(([name, usual]) => {
      const best = (factor: number) => {
        const turns = Array.from({ length: runs }, () => sides.map((side) => +outputOf(side, name, `${factor}`) / 1e9));
        return sides.map((_, side) => Math.min(...turns.map((turn) => turn[side])));
      };
      const [once, tenfold] = [best(1), best(10)];
      return [
        `\`${name}\``,
        Number(usual).toLocaleString("en"),
        ...[once, tenfold].map(([theirs, ours]) => (theirs / ours).toFixed(2)),
        ...sides.map((_, side) => (tenfold[side] / once[side]).toFixed(1)),
      ];
    });
  return layOut(["Facility", "Count", "Speed", "At ten times", "gc's growth", "funcval's"], body);
}

export function compareAwkwardPauses({ scratch }: Settings): string {
  const sides = [gc, funcval].map((compiler) => build(compiler, "bench/runtime/pauses.go", scratch));
  const heaps = { mapped: "8 GB of arrays of pointers", shapes: "3,000 shapes of object, on 64 processors" };
  return layOut(
    ["Heap", "gc's median pause", "funcval's"],
    Object.entries(heaps).map(([kind, text]) => [text, ...sides.map((side) => formatTime(+outputOf(side, kind)))]),
  );
}

/** By the name of the variable that holds the lock, the largest first. */
function sharesOf(timed: string, command: string, ...args: string[]): [name: string, share: number][] {
  const { stderr, status } = spawnSync(command, args, { encoding: "utf8", env: manyProcessors });
  if (status !== 0) throw new Error(`${command} failed:\n${stderr}`);
  const total = Number(/^locktimes total (\d+)$/m.exec(stderr)?.[1]);
  const symbols = [...outputOf("nm", "-n", timed).matchAll(/^(\w+) [bBdD] (.*)$/gm)];
  const shares = new Map<string, number>();
  for (const [, address, time] of stderr.matchAll(/^locktimes (\d+) \d+ (\d+)$/gm)) {
    const name = symbols.findLast(([, start]) => Number.parseInt(start, 16) <= +address)?.[2] ?? address;
    shares.set(name, (shares.get(name) ?? 0) + +time / total);
  }
  return [...shares].sort(([, a], [, b]) => b - a);
}

/** The pauses are timed as a hold of the semaphore that they need. */
const pauses = "runtime.worldSemaphore";

export function measureSerialShares({ scratch }: Settings): string {
  const timed = (source: string) => build(funcval, source, scratch, [`-tags=${lockTimingTag}`]);
  const [trees, server] = [timed("bench/runtime/trees.go"), timed("bench/server/server.go")];
  const client = build(gc, "bench/server/load.go", scratch);
  const percent = (share: number) => `${(100 * share).toFixed(2)}%`;
  const programs = {
    "`bintrees` in 64 goroutines": sharesOf(trees, trees),
    "The server, with 100 MB live": sharesOf(server, client, server, "100", "10s", "0"),
  };
  const body = Object.entries(programs).map(([program, shares]) => {
    console.error(shares.map(([name, share]) => `${name} ${percent(share)}`).join("\n"));
    const paused = shares.find(([name]) => name === pauses)?.[1] ?? 0;
    const locks = shares.filter(([name]) => name !== pauses);
    const [[busiest, most]] = locks;
    const all = locks.reduce((sum, [, share]) => sum + share, 0);
    return [program, percent(paused), `${percent(most)}, \`${busiest}\``, percent(paused + most), percent(all)];
  });
  return layOut(["Program", "Pauses", "The busiest lock", "Serial share", "All locks"], body);
}
