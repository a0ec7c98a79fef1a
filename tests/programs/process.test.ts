// What the runtime promises its process. The expected results are those of gc's build, unless a row says otherwise.

import { chmodSync, chownSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";
import { testCases } from "../support/programs.ts";

interface Row {
  /** In tests/cases/runtime/roles. */
  role: string;
  /** Arguments of env(1): variables, and signals to block or ignore. */
  env?: string[];
  /** All of the output, or a pattern in it. */
  prints: string | RegExp;
  omits?: RegExp;
  /** The exit status, or the signal. */
  ends?: number | string;
  /** An emulator has threads, signals and limits of its own. */
  onHostOnly?: boolean;
}

const brokenPipe = "write |1: broken pipe\n";
const brokenOutput = "write /dev/stdout: broken pipe\n";
const asleep = /^fatal error: all goroutines are asleep - deadlock!\n/;
const overflow = (limit: number) =>
  new RegExp(`^fits\nruntime: goroutine stack exceeds ${limit}-byte limit\n.*fatal error: stack overflow`, "s");
const single = { prints: /main\.panicInCompany/, omits: /bystander|runtime\.main/, ends: 2 };
const all = { prints: /main\.bystander/, omits: /runtime\.main/, ends: 2 };
const system = { prints: /runtime\.main.*main\.bystander/s, ends: 2 };

const signals: Row[] = [
  {
    role: "blocked",
    env: ["--block-signal=USR1,TERM,QUIT,CHLD"],
    prints: `true false false false\n${"user defined signal 1\n".repeat(3)}`,
    ends: "SIGTERM",
  },
  {
    role: "child's signals",
    env: ["--block-signal=USR1,TERM", "--ignore-signal=HUP,INT,PIPE"],
    prints: "SigBlk:0000200\nSigIgn:0400801\n",
    onHostOnly: true,
  },
  {
    role: "nohup",
    env: ["--ignore-signal=HUP,INT,TERM,TSTP"],
    prints: "true true false\nhangup false\nalive\n",
    ends: "SIGTERM",
  },
  {
    role: "notified",
    prints: "quit\naborted\nstopped\nsignal 40\nruntime error: invalid memory address or nil pointer dereference 0\n",
    ends: "SIGINT",
  },
  { role: "ignored", prints: /^alive\nSIGTRAP: trace trap\nPC=0x\w+ m=\d+ sigcode=\d+\n.*signals\.go/s, ends: 2 },
  { role: "broken pipe", prints: brokenPipe, ends: "SIGPIPE" },
  { role: "broken pipe", env: ["--block-signal=PIPE"], prints: brokenPipe, ends: "SIGPIPE" },
  {
    role: "broken pipe, notified",
    env: ["--block-signal=PIPE"],
    prints: `${brokenPipe}${brokenOutput}broken pipe\n${brokenOutput}`,
  },
  { role: "quit", env: ["GOTRACEBACK=none"], prints: /^SIGQUIT: quit\n.*created by main/s, ends: 2 },
  { role: "no preemption signal", env: ["GODEBUG=asyncpreemptoff=1"], prints: "0\n" },
];

const threads: Row[] = [
  {
    role: "locked in init",
    env: ["GODEBUG=cgocheck=2"],
    prints: /^fatal error: .*cgocheck=2 is not supported/,
    ends: 2,
  },
  { role: "locked in init", prints: "true true false\n" },
  { role: "changed before any goroutine", prints: "0\n" },
  { role: "ended threads do not count", prints: "done\n" },
  { role: "too many threads", prints: /exceeds 20-thread limit\nfatal error: thread exhaustion/, ends: 2 },
  { role: "too many threads already", prints: /exceeds 2-thread limit\nfatal error: thread exhaustion/, ends: 2 },
  { role: "all threads", prints: /^0 invalid argument\n.*results differ between threads/s, ends: 2 },
  { role: "exec", prints: "no such file or directory\nreplaced\n" },
  { role: "default processors", env: ["GOMAXPROCS=5"], prints: "5\n1\n" },
  { role: "processors follow", prints: "true\ntrue\n", onHostOnly: true },
  { role: "processors stay", prints: "true\n", onHostOnly: true },
  { role: "processors stay", env: ["GODEBUG=updatemaxprocs=0"], prints: "true\n", onHostOnly: true },
  { role: "idle", prints: "true true\ntrue\n", onHostOnly: true },
];

const crashes: Row[] = [
  { role: "panic", ...single },
  { role: "panic", env: ["GOTRACEBACK=none"], prints: "panic: lost\n", ends: 2 },
  { role: "panic", env: ["GOTRACEBACK=1"], ...all },
  { role: "panic", env: ["GOTRACEBACK=3"], ...system },
  { role: "panic", env: ["GOTRACEBACK=crash"], ...system, ends: "SIGABRT" },
  { role: "set traceback", env: ["LEVEL=none"], ...single },
  { role: "set traceback", env: ["LEVEL=single", "GOTRACEBACK=all"], ...all },
  { role: "set traceback", env: ["LEVEL=all", "GOTRACEBACK=none"], ...all },
  { role: "panic beside a loop", env: ["GOTRACEBACK=all"], prints: /\[runnable\]:/, omits: /unavailable/, ends: 2 },
  { role: "panic lets main end", prints: /^panic: lost\n/, ends: 2 },
  { role: "fatal in a panic", prints: /^panic: first\n\tfatal error: sync: unlock of unlocked mutex\n/, ends: 2 },
  { role: "panic in Error", prints: /panic while printing panic value: type \*errors\.errorString\n/, ends: 2 },
  { role: "crash output", prints: /^panic: lost\n\ngoroutine 1 /, ends: 2 },
  // gc leaves the first line out of the crash output.
  { role: "out of memory", prints: /^fatal error: runtime: out of memory\n.*crashes\.go/s, ends: 2, onHostOnly: true },
  { role: "little memory", prints: "fits\n", onHostOnly: true },
  { role: "main stack", prints: overflow(1 << 20), ends: 2 },
  { role: "small stack", prints: overflow(128 << 10), ends: 2 },
  { role: "deep already", prints: "1000000000 0 1048576\nfits\n" },
  { role: "fault", prints: /^true\ntrue\ntrue\nunexpected fault address 0x\w+\nfatal error: fault\n/, ends: 2 },
  { role: "main exits", prints: /^fatal error: no goroutines \(main called runtime\.Goexit\)/, ends: 2 },
  { role: "main exits early", prints: asleep, ends: 2 },
  { role: "unread timers", prints: asleep, ends: 2 },
  // gc waits for the time that the timer had.
  { role: "stopped timer", prints: asleep, ends: 2 },
  // gc drops what does not fit.
  { role: "slow standard error", prints: "300000\n", onHostOnly: true },
  { role: "closed poller", prints: /failed with 9\nfatal error: runtime: netpoll failed/, ends: 2 },
];

const bubbles: Row[] = [
  {
    role: "bubbles",
    prints: "389 0\n1s 1000h0m1s\nfalse\ndeadlock: all goroutines in bubble are blocked\ntrue\n",
  },
  { role: "stuck bubble", prints: /^panic: deadlock: main bubble .*main\.bystander/s, omits: /main\.spin/, ends: 2 },
  { role: "signal from outside", prints: /fatal error: semaphore wake of synctest goroutine from outside/, ends: 2 },
  {
    role: "old timers",
    env: ["GODEBUG=asynctimerchan=2"],
    prints: "1 synctest.Run not supported with asynctimerchan!=0\n",
  },
];

function check(command: string[], { role, env = [], prints, omits, ends = 0 }: Row): void {
  const script = 'ulimit -c 0; exec env -u GOMAXPROCS -u GODEBUG -u GOTRACEBACK --default-signal "$@" 2>&1';
  const { status, signal, stdout } = run("sh", ["-c", script, "sh", ...env, ...command, role], { timeout: 30_000 });
  const output = stdout.replace(/^qemu: uncaught.*\n/m, "");
  if (typeof prints === "string") assert.fixture(output, prints);
  else assert.match(output, prints, output);
  if (omits !== undefined) assert.not.match(output, omits, output);
  assert.is(signal ?? status, ends);
}

const hostArch = process.arch === "x64" ? "amd64" : process.arch;
const executables = new Map<string, string>();

function rolesFor(arch: string): string {
  if (!executables.has(arch)) {
    const executable = join(folderWith(), "roles");
    const options = { cwd: join(root, "tests/cases/runtime/roles"), env: { GOARCH: arch } };
    const { status, stderr } = funcval(["build", "-ldflags=-checklinkname=0", "-o", executable, "."], options);
    assert.is(status, 0, stderr);
    executables.set(arch, executable);
  }
  return executables.get(arch);
}

for (const arch of arches) {
  const emulator = arch === hostArch ? [] : [arch === "arm64" ? "qemu-aarch64" : "qemu-x86_64"];
  for (const row of [...signals, ...threads, ...crashes, ...bubbles]) {
    if (row.onHostOnly && arch !== hostArch) continue;
    test(`${[row.role, ...(row.env ?? [])].join(" ")} on ${arch}`, () => check([...emulator, rolesFor(arch)], row));
  }
}

// Only root can give a file away.
(process.getuid() === 0 ? test : test.skip)("a set-user-ID program shows no stacks", () => {
  const copy = join(folderWith(), "program");
  copyFileSync(rolesFor(hostArch), copy);
  chownSync(copy, 65534, 65534);
  chmodSync(copy, 0o4700);
  check([copy], { role: "privileged", env: ["GOTRACEBACK=all"], prints: "none\nSIGQUIT: quit\n", ends: 2 });
});

testCases("process", "on the host");

test.run();
