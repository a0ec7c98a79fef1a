// Go's assembly and cgo. Each program's main.out is what gc's build prints.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";

const cases = join(root, "tests/cases/native");
const withCgo = { CGO_ENABLED: "1" };

for (const GOARCH of arches) {
  for (const CC of ["gcc", "clang"]) {
    for (const name of readdirSync(cases).filter((entry) => entry !== "go.mod")) {
      test(`${name} prints what gc's build does, on ${GOARCH} with ${CC}`, () => {
        const { status, stdout, stderr } = funcval(["run", `./${name}`], {
          cwd: cases,
          env: { ...withCgo, GOARCH, CC },
        });
        assert.equal([stderr, stdout, status], ["", readFileSync(join(cases, name, "main.out"), "utf8"), 0]);
      });
    }
  }
}

test("asm lists a function of assembly with its lines, and its bridge", () => {
  const { stdout } = funcval(["asm", "--func", "lookup", "./assembly"], { cwd: cases, env: { GOARCH: "amd64" } });
  assert.match(stdout, /^main\.lookup\.abi0 +translated from \S*code_amd64\.s\n +26 +movq 8\(%rsp\), %rax$/m);
  assert.match(stdout, /call main\.lookup\.abi0/);
});

const moduleWith = (files) => folderWith({ "go.mod": "module m\n\ngo 1.26\n", ...files });
const runIn = (cwd, flags = [], env = {}) => funcval(["run", ...flags, "."], { cwd, env: { ...withCgo, ...env } });
const callsF = "package main\n\nfunc f() int\n\nfunc main() { println(f()) }\n";
const cProgram = (preamble, call) =>
  `package main\n\n/*\n${preamble}\n*/\nimport "C"\n\nfunc main() { println(${call}) }\n`;

for (const [GOARCH, body, message] of [
  ["amd64", "FROBQ AX, BX", /a\.s:2: unrecognized instruction "FROBQ"/],
  ["amd64", "VFROBPS X0, X1", /a\.s:2: invalid instruction/],
  ["amd64", "MOVQ (AX), (BX)", /a\.s:2: invalid instruction/],
  ["amd64", "JMP nowhere", /a\.s:2: undefined label nowhere/],
  ["amd64", "MOVQ $const_missing, AX", /a\.s:2: undefined: const_missing/],
  ["amd64", "MOVQ (TLS), AX; MOVQ 48(AX), AX", /a\.s:2: this reads gc's record of a goroutine at offset 48/],
  ["amd64", '#include "lost.h"', /a\.s:2: #include: cannot find "lost.h"/],
  ["amd64", "#define A A\nA", /a\.s:3: macros or includes are nested/],
  ["arm64", "FROB R0, R1", /a\.s:2: unrecognized instruction "FROB"/],
  ["arm64", "ADD R0", /a\.s:2: ADD takes 2 or 3 operands/],
]) {
  test(`${GOARCH}: ${body} is an error at its line, though nothing calls it`, () => {
    const cwd = moduleWith({ "a.go": "package p\n", "a.s": `TEXT ·f(SB),$0\n${body}\nRET\n` });
    const { status, stderr } = funcval(["build", "."], { cwd, env: { GOARCH } });
    assert.match(stderr, message);
    assert.is(status, 1);
  });
}

test("an edit of assembly or of its header is seen, in files with CRLF and a BOM too", () => {
  const code = (extra) => `\ufeff#include "inc/value.h"\r\nTEXT ·f(SB),$0-8\r\nSET(N${extra})\r\nRET\r\n`;
  const header = (n) => `#define N ${n}\r\n#define SET(x) \\\r\n MOVQ $(x), AX; \\\r\n MOVQ AX, ret+0(FP)\r\n`;
  const cwd = moduleWith({ "main.go": callsF, "a.s": code(""), "inc/value.h": header(1) });
  const result = () => runIn(cwd, [], { GOARCH: "amd64" }).stderr;
  assert.is(result(), "1\n");
  writeFileSync(join(cwd, "inc/value.h"), header(2));
  assert.is(result(), "2\n");
  writeFileSync(join(cwd, "a.s"), code("+5"));
  assert.is(result(), "7\n");
});

test("C, C++, assembly, a .syso and pkg-config work together, and a header elsewhere is watched", () => {
  const outside = folderWith({ "far.h": "#define FAR 1\n", "object.c": "int from_object(void) { return 1000; }\n" });
  writeFileSync(join(outside, "far.pc"), `Name: far\nDescription: far\nVersion: 1\nCflags: -I${outside}\nLibs: -lm\n`);
  const cwd = moduleWith({
    "main.go": cProgram(
      "#cgo pkg-config: far\nint from_c(void), from_cxx(void), from_object(void);\nextern int from_s;",
      "C.from_c() + C.from_cxx() + C.from_s + C.from_object()",
    ),
    "a.c": "#include <far.h>\nint from_c(void) { return FAR; }\n",
    "b.cc":
      '#include <string>\nextern "C" int from_cxx() { try { throw std::string(10, 0); } catch (std::string &s) { return s.size(); } }\n',
    "c.S": "#define N 100\n.data\n.globl from_s\nfrom_s: .long N\n",
  });
  assert.is(run("gcc", ["-c", "-o", "d.syso", join(outside, "object.c")], { cwd }).status, 0);
  assert.is(runIn(cwd, [], { PKG_CONFIG_PATH: outside }).stderr, "1111\n");
  writeFileSync(join(outside, "far.h"), "#define FAR 2\n");
  assert.is(runIn(cwd, [], { PKG_CONFIG_PATH: outside }).stderr, "1112\n");
});

for (const [preamble, message] of [
  ["#cgo LDFLAGS: -lnosuchlibrary", /cannot find the C library nosuchlibrary/],
  ["#cgo pkg-config: nosuchlibrary", /pkg-config failed for nosuchlibrary/],
  ["#cgo CFLAGS: -fplugin=./evil.so", /invalid flag in #cgo CFLAGS: -fplugin/],
  ["#include <nosuchheader.h>", /main\.go:4.*nosuchheader\.h/],
]) {
  test(`${preamble} gets a message that names the cause`, () => {
    const { status, stderr } = runIn(moduleWith({ "main.go": cProgram(preamble, "C.int(1)") }));
    assert.match(stderr, message);
    assert.is(status, 1);
  });
}

test("a program is static unless it or the library has C for it, and even then if it says so", () => {
  const isStatic = (source, ...flags) => {
    const cwd = moduleWith({ "main.go": source });
    const { status, stderr } = funcval(["build", ...flags, "-o", "program"], { cwd, env: withCgo });
    assert.is(status, 0, stderr);
    assert.is(run("./program", [], { cwd }).stderr, "1\n");
    return !run("readelf", ["-l", "program"], { cwd }).stdout.includes("INTERP");
  };
  const user =
    'package main\nimport "os/user"\nfunc main() { if _, err := user.LookupId("0"); err == nil { println(1) } }\n';
  const c = cProgram("static int one(void) { return 1; }", "C.one()");
  assert.equal([isStatic(user), isStatic(user, "-tags=osusergo")], [false, true]);
  assert.equal([isStatic(c), isStatic(c, "-ldflags=-extldflags=-static")], [false, true]);
});

for (const GOARCH of arches) {
  test(`with cgo on, hosts and users are looked up through libc, on ${GOARCH}`, () => {
    const cwd = moduleWith({
      "main.go": `package main
import ("net"; "os/user")
func main() {
	root, _ := user.LookupId("0")
	_, err := net.LookupHost("localhost")
	println(root.Username, err == nil)
}
`,
    });
    const { stderr } = runIn(cwd, [], { GOARCH, CC: "gcc", GODEBUG: "netdns=cgo+2" });
    assert.match(stderr, /hostLookupOrder\(localhost\) = cgo\n.*root true\n$/s);
  });
}

test.run();
