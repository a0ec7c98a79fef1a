import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cMacros } from "../../abi/runtime.ts";
import { arches, folderWith, root, run } from "../support/funcval.ts";
import { build, execute, testCases } from "../support/programs.ts";

const cases = join(root, "tests/cases/runtime");

testCases("runtime", "under load");
for (const folder of ["closures", "evaluation"])
  testCases(folder, "under collector stress", { env: { GODEBUG: "gcstress=1024" } });

for (const name of ["busy-loops", "finalizers", "randomness"]) {
  test(`runtime/${name}.go on arm64`, () => {
    const { status, output } = execute(build(join(cases, `${name}.go`), { arch: "arm64" }), { arch: "arm64" });
    assert.fixture(output, readFileSync(join(cases, `${name}.out`), "utf8"));
    assert.is(status, 0);
  });
}

const mount = (root: string, point: string, kind: string, options = "rw") =>
  `36 27 0:32 ${root} @/${point} rw,relatime shared:9 master:1 - ${kind} ${kind} ${options}\n`;
const unified = mount("/", "v2", "cgroup2");
const hybrid = unified + mount("/", "set", "cgroup", "rw,cpuset") + mount("/", "v1", "cgroup", "rw,cpuacct,cpu");
const v1 = (quota: number) => ({ "v1/a/cpu.cfs_quota_us": `${quota}\n`, "v1/a/cpu.cfs_period_us": "1000\n" });
const three = "3000 1000\n";

/** The process's groups, its mounts under a folder @, the files in that, and what is left of 16 CPUs. */
const quotas: [string, string, string, Record<string, string>, number][] = [
  ["a container's root", "0::/\n", unified, { "v2/cpu.max": three }, 3],
  ["a nested group", "0::/a/b:c\n", unified, { "v2/cpu.max": "9 1\n", "v2/a/b:c/cpu.max": three }, 3],
  ["a fraction", "0::/", unified, { "v2/cpu.max": "4001 1000" }, 5],
  ["less than two CPUs", "0::/\n", unified, { "v2/cpu.max": "10 1000\n" }, 2],
  ["more than there are", "0::/\n", unified, { "v2/cpu.max": "9223372036854775807 2\n" }, 16],
  ["no limit", "0::/\n", unified, { "v2/cpu.max": "max 1000\n" }, 16],
  ["no period", "0::/\n", unified, { "v2/cpu.max": "3000 0\n" }, 16],
  ["no controller", "0::/\n", unified, {}, 16],
  ["no group", "", unified, { "v2/cpu.max": three }, 16],
  ["version 1", "0::/\n3:cpuset:/b\n2:cpuacct,cpu:/a\n1:pids:/\n", hybrid, { ...v1(4000), "v2/cpu.max": three }, 4],
  ["version 1 without a limit", "2:cpu:/a\n0::/\n", hybrid, { ...v1(-1), "v2/cpu.max": three }, 16],
  ["version 1 for other controllers", "3:cpuset:/a\n0::/\n", hybrid, { ...v1(4000), "v2/cpu.max": three }, 3],
  [
    "a mount of part of the tree",
    "0::/pod/app\n",
    mount("/po", "near", "cgroup2") + mount("/pod", "v2", "cgroup2"),
    { "near/d/app/cpu.max": "9 1\n", "v2/app/cpu.max": three },
    3,
  ],
  ["a mount of the group", "0::/pod\n", mount("/pod", "v2", "cgroup2"), { "v2/cpu.max": three }, 3],
  ["escapes", "0::/a b/c\n", mount("/a\\040b", "x\\134y\\040", "cgroup2"), { "x\\y /c/cpu.max": three }, 3],
  [
    "a group outside the namespace",
    "0::/../a\n",
    unified + mount("/..", "outer", "cgroup2"),
    { "v2/cpu.max": "9 1\n", "a/cpu.max": "9 1\n", "outer/a/cpu.max": three },
    3,
  ],
  [
    "many mounts and long lines",
    "0::/\n",
    `${mount("/", "t", "tmpfs").repeat(300)}broken\n${mount("/", "o", "overlay", "x".repeat(20_000))}${unified}`,
    { "v2/cpu.max": three },
    3,
  ],
];

/** GODEBUG, and the value of a setting whose default is 7. */
const settings: [string, number][] = [
  ["", 7],
  ["name=0", 0],
  ["a=1,name=2,,name=-3,b", -3],
  ["name=2,name,name=,name=x", 2],
  ["names=1,rename=1,a=name=1", 7],
];

for (const arch of arches) {
  let executable: string;
  function ask(topic: string, questions: string[]): number[] {
    executable ??= build(join(cases, "parts/parts.go"), { arch, flags: ["-ldflags=-checklinkname=0"] });
    const { output } = execute(executable, { arch, args: [topic, ...questions] });
    return output.trim().split("\n").map(Number);
  }

  for (const [name, cgroup, mounts, files, expected] of quotas) {
    test(`the CPU quota with ${name} on ${arch}`, () => {
      const folder = folderWith({ ...files, cgroup });
      writeFileSync(join(folder, "mountinfo"), mounts.replaceAll("@", folder));
      assert.equal(ask("quota", [folder]), [expected]);
    });
  }

  test(`the last number in GODEBUG counts on ${arch}`, () => {
    const [lists, values] = [settings.map(([list]) => list), settings.map(([, value]) => value)];
    assert.equal(ask("setting", lists), values);
  });
}

test("the page allocator agrees with a model", () => {
  const executable = join(folderWith(), "pages");
  const compiled = run("gcc", [
    "-O1",
    ...cMacros,
    "-iquote",
    join(root, "runtime-c"),
    "-o",
    executable,
    join(cases, "parts/page-model.c"),
  ]);
  assert.is(compiled.status, 0, compiled.stderr);
  assert.is(execute(executable).output, "ok\n");
});

test.run();
