// The collector beside a running program: its barrier, its checking mode, its log, and what it does without memory.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, root } from "../support/funcval.ts";
import { build, execute, testCases } from "../support/programs.ts";

const cases = join(root, "tests/cases/collector");
const checked = { GODEBUG: "gcstress=16384,gccheckmark=1" };

testCases("memory", "on the host");
for (const arch of arches) testCases("heap", `on ${arch}`, { arch });

for (const arch of arches) {
  for (const name of readdirSync(cases).filter((file) => file.endsWith(".go"))) {
    test(`collector/${name} on ${arch}`, () => {
      const executable = build(join(cases, name), { arch });
      for (const env of [checked, { GOGC: "5" }, { GODEBUG: "gcstoptheworld=1", GOGC: "5" }]) {
        const { status, output } = execute(executable, { arch, env });
        assert.fixture(output, readFileSync(join(cases, name.replace(/go$/, "out")), "utf8"));
        assert.is(status, 0);
      }
    });
  }
}

test("the records of dead weak pointers do not raise the heap's goal", () => {
  const folder = folderWith({
    "main.go": `package main
import ("runtime"; "weak")
func main() {
	for range 2_000_000 { weak.Make(new([3]*int)) }
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	print(m.HeapSys >> 20)
}
`,
  });
  // With the world stopped, the figure does not depend on how the system shares out its cores.
  const { output } = execute(build(join(folder, "main.go")), { env: { GODEBUG: "gcstoptheworld=1" } });
  assert.ok(Number.parseInt(output, 10) < 24, `${output} MiB`);
});

const source = `package main
import ("os"; "runtime"; "runtime/debug"; "syscall"; "unsafe")
var old = make([]*int, 1000)
var sink []byte
var all [][]byte
var pipe = func() (ends [2]int) { syscall.Pipe(ends[:]); return }()
//go:noinline
func use(slot **int) { println(*slot) }
// smuggle has the kernel store a pointer to a new object.
func smuggle(slot uintptr) {
	sink = make([]byte, 8)
	syscall.RawSyscall(syscall.SYS_WRITE, uintptr(pipe[1]), uintptr(unsafe.Pointer(&sink)), 8)
	syscall.RawSyscall(syscall.SYS_READ, uintptr(pipe[0]), slot, 8)
	for range 50 { sink = make([]byte, 100) }
}
func churn() { for range 200_000 { sink = make([]byte, 100) } }
func limit() { syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 400 << 20, Max: 400 << 20}) }
func main() {
	switch os.Args[1] {
	case "barrier":
		for i := range old { smuggle(uintptr(unsafe.Pointer(&old[i]))) }
	case "stack":
		slots, never := make(chan uintptr), make(chan int)
		go func() { var slot *int; slots <- uintptr(unsafe.Pointer(&slot)); <-never; use(&slot) }()
		for slot := <-slots; ; { smuggle(slot) }
	case "log":
		churn()
		runtime.GC()
	case "memory":
		for limit(); ; { all = append(all, make([]byte, 1<<20)) }
	case "stacks":
		for limit(); ; { go func() { select {} }() }
	case "threads":
		for debug.SetMaxThreads(20); ; runtime.Gosched() { go func() { runtime.LockOSThread(); select {} }() }
	case "mappings":
		for protection := 0; ; protection ^= syscall.PROT_READ {
			if _, _, err := syscall.Syscall6(syscall.SYS_MMAP, 0, 4096, uintptr(protection), syscall.MAP_PRIVATE|syscall.MAP_ANON, 0, 0); err != 0 { break }
		}
		for range 100_000 { go func() { select {} }() }
	}
}
`;

let executable: string;
function runPart(part: string, env = {}) {
  executable ??= build(join(folderWith({ "parts.go": source }), "parts.go"));
  return execute(executable, { env, args: [part] });
}

test("the checking mode finds a pointer that was stored without a barrier", () => {
  const { status, output } = runPart("barrier", checked);
  assert.match(output, /the pointer 0x\w+ at 0x\w+ was stored without a write barrier\n/);
  assert.match(output, "fatal error: checkmark found unmarked object");
  assert.is(status, 2);
});

test("the checking mode finds a pointer on a stack that was not scanned again", () => {
  const { status, output } = runPart("stack", checked);
  assert.match(output, /the pointer 0x\w+ at 0x\w+ on the stack of goroutine \d+ was not scanned\n/);
  assert.is(status, 2);
});

test("with the world stopped, no barrier is needed", () => {
  assert.is(runPart("barrier", { GODEBUG: `${checked.GODEBUG},gcstoptheworld=1` }).status, 0);
});

test("gctrace prints a line for each collection, in gc's format", () => {
  // Under stress the kind of each collection follows from its number, and not from how long the last one took.
  const lines = runPart("log", { GODEBUG: "gctrace=1,gcstress=1000000" }).output.trimEnd().split("\n");
  const format =
    /^gc (\d+) @T+s \d+%: T\+T\+T ms clock, T\+T\/0\/T\+T ms cpu, \d+->\d+->\d+ MB, \d+ MB goal, \d+ MB stacks, \d+ MB globals, \d+ P( \(\w+\))?$/;
  const matches = lines.map((line) => format.exec(line.replace(/\d+\.\d{3}/g, "T")));
  assert.equal(
    matches.map((match) => Number(match?.[1])),
    lines.map((_, i) => i + 1),
  );
  assert.equal([matches[1]?.[2], matches.at(-1)?.[2]], [" (minor)", " (forced)"]);
});

for (const [part, message] of [
  ["memory", "fatal error: runtime: out of memory"],
  ["stacks", "fatal error: runtime: out of memory"],
  ["mappings", "fatal error: runtime: out of memory"],
  ["threads", "fatal error: thread exhaustion"],
]) {
  test(`running out of ${part} ends with a message and a traceback`, () => {
    const { status, output } = runPart(part);
    assert.match(output.slice(0, 1000), message);
    assert.match(output, /^main\.main\(.*\n\t.*parts\.go:\d+/m);
    assert.is(status, 2);
  });
}

test.run();
