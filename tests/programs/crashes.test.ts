import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

/** The statement that crashes, and the line that gc's build prints for it. */
const crashes = [
  ["var f func(); f()", "panic: runtime error: invalid memory address or nil pointer dereference"],
  ["var p *[4]int; println(p[zero])", "panic: runtime error: invalid memory address or nil pointer dereference"],
  // An emulator reports this as a fault at address 0.
  ...(process.arch === "x64"
    ? [
        [
          "defer func() { recover() }(); println(*(*int)(unsafe.Pointer(uintptr(zero + 1<<55))))",
          "fatal error: fault",
          "amd64",
        ],
      ]
    : []),
  ["_ = []int{1}[zero+3]", "panic: runtime error: index out of range [3] with length 1"],
  ['_ = "abc"[zero+4:]', "panic: runtime error: slice bounds out of range [4:3]"],
  ["println(1 / zero)", "panic: runtime error: integer divide by zero"],
  ["var m map[int]int; m[0] = 1", "panic: assignment to entry in nil map"],
  ["_ = any(zero).(string)", "panic: interface conversion: interface {} is int, not string"],
  ["c := make(chan int); close(c); c <- 1", "panic: send on closed channel"],
  ["<-make(chan int)", "fatal error: all goroutines are asleep - deadlock!"],
  ["debug.SetMaxStack(100 << 20); recurse()", "fatal error: stack overflow"],
  ['go func() { panic("lost") }(); select {}', "panic: lost"],
  ['defer func() { recover(); panic("b") }(); panic("a")', "panic: a [recovered]\n\tpanic: b"],
];

const firstCaseLine = 6;
const source = `package main
import ("os"; "runtime/debug"; "unsafe")
var zero int; var _ unsafe.Pointer
func recurse() { recurse(); zero++ }
func main() { switch len(os.Args[1]) {
${crashes.map(([statement], i) => `case ${i}: ${statement}`).join("\n")}
}}
`;

for (const arch of arches) {
  let executable: string;
  for (const [i, [statement, message, only = arch]] of crashes.entries()) {
    if (only !== arch) continue;
    test(`${statement} on ${arch}`, () => {
      executable ??= build(join(folderWith({ "crash.go": source }), "crash.go"), { arch });
      const { status, output } = execute(executable, { arch, args: ["x".repeat(i)] });
      assert.match(output, `${message}\n`);
      assert.match(output, new RegExp(`crash\\.go:${statement.includes("recurse") ? 4 : firstCaseLine + i}\\b`));
      assert.is(status, 2);
    });
  }
}

test.run();
