// asm and diff, against the assembler, readelf and gc. scripts/check-listings.mjs does the same on far more code.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseGcListing } from "../../inspect/diff/gc-listing.ts";
import { instructionText, splitOperands } from "../../inspect/listing/instruction.ts";
import { toGcSyntax } from "../../inspect/listing/print.ts";
import { arches, folderWith, funcval, root } from "../support/funcval.ts";
import { checkListings, functionsIn, json, moduleOf, output, programs } from "./support.ts";

for (const arch of arches) {
  const env = { GOARCH: arch };

  test(`${arch}: bytes are the assembler's, and sizes are readelf's and gc's`, () => {
    const folder = moduleOf(["variety.go", "hidden.go"].map((name) => join(programs, name)));
    const { count, problems } = checkListings(["./..."], arch, folder);
    assert.ok(count > 30);
    assert.equal(problems, []);
  });

  test(`${arch}: sizes are those in the executable`, () => {
    const program = join(folderWith(), "variety");
    output(["build", "-o", program, "variety.go"], { env });
    const symbols = functionsIn(program);
    const linked = json(["diff", "variety.go"], { env }).functions.filter(({ name }) => symbols.has(name));
    assert.ok(linked.length >= 8);
    for (const { name, funcval } of linked) assert.is(funcval.bytes, symbols.get(name).size, name);
  });

  test(`${arch}: the cases of a switch in a loop each jump through its table`, () => {
    const listing = output(["asm", join(programs, "../../cases/language/dispatch.go")], { env });
    assert.ok(listing.match(/jmp +\*|br +x16/g).length >= 7);
  });

  const listingOf = (imported, declaration) => {
    const source = `package p\n\nimport "${imported}"\n\n${declaration}\n`;
    return output(["asm", "."], { env, cwd: folderWith({ "go.mod": "module m\n\ngo 1.26\n", "p.go": source }) });
  };

  test(`${arch}: a chain of carries stays in the flags to its end`, () => {
    const listing = listingOf(
      "math/bits",
      `func Add(a, b, c, x, y uint64) (uint64, uint64, uint64) {
	a, carry := bits.Add64(a, x, 0)
	b, carry = bits.Add64(b, y, carry)
	return a, b, c + carry
}`,
    );
    assert.is(listing.match(/\badc/g).length, 2);
    assert.not.match(listing, /\b(set[bc]|cset|btl?|cmp)\b/);
  });

  test(`${arch}: a choice in constant time is one comparison and a conditional move`, () => {
    const listing = listingOf(
      "crypto/subtle",
      "func Least(x, y int) int { return subtle.ConstantTimeSelect(subtle.ConstantTimeLessOrEq(x, y), x, y) }",
    );
    assert.equal(listing.match(/\b(cmp|test|cmov|csel|c?set|j[a-z]+ |b\.|[ct]bn?z)/g), [
      "cmp",
      arch === "amd64" ? "cmov" : "csel",
    ]);
  });

  test(`${arch}: what was just stored as words is copied as words`, () => {
    const listing = listingOf(
      "encoding/binary",
      `func Pass(f func([16]byte), x, y uint64) {
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:], x)
	binary.LittleEndian.PutUint64(id[8:], y)
	f(id)
}`,
    );
    assert.match(listing, arch === "amd64" ? /call +\*/ : "blr");
    assert.not.match(listing, /movups +\w*\(|ldu?r +q/);
  });

  test(`${arch}: instances stand beside gc's shapes, and the context register is marked`, () => {
    const functions = new Map(json(["diff", "variety.go"], { env }).functions.map((fn) => [fn.name, fn]));
    assert.is(functions.get("main.largest[int]").gc.symbol, "main.largest[go.shape.int]");
    assert.is(functions.get("main.largest[main.celsius]").gc.symbol, "main.largest[go.shape.float64]");
    assert.is(functions.get("main.(*stack[string]).push").gc.symbol, "main.(*stack[go.shape.string]).push");
    assert.is(functions.get("main.largest[int] (wrapper)").funcval, null);
    for (const side of ["gc", "funcval"]) {
      const text = (name) =>
        functions
          .get(name)
          [side].listing.map(({ text }) => text)
          .join("\n");
      assert.match(text("main.moves.func1"), "8(CTX)");
      assert.match(text("main.main"), /, CTX$/m);
      assert.not.match(text("main.arithmetic"), /CTX|PCDATA|\b(AX|R0)\b/);
      assert.ok(functions.get("main.dispatch")[side].bounds > 0);
    }
  });
}

test("our instructions in gc's syntax", () => {
  const rows = [
    ["amd64", "cmpq 16(%r14),%rsp", "CMPQ SP, 16(R14)"],
    ["amd64", "movzbl -1(%rsi,%r9,1),%edi", "MOVBLZX -1(SI)(R9*1), DI"],
    ["amd64", "cmovae %rbx,%rax", "CMOVQCC BX, AX"],
    ["amd64", 'movq $("main.(*T).M"+8),main.x(%rip)', "MOVQ $main.(*T).M+8(SB), main.x(SB)"],
    ["amd64", "lock xaddl %ecx,(%rdx)", "LOCK; XADDL CX, (DX)"],
    ["arm64", "ldrb w1, [x0, x2]", "MOVBU (R0)(R2), R1"],
    ["arm64", "str d0, [x1, x2, lsl #3]", "FMOVD F0, (R1)(R2<<3)"],
    ["arm64", "ldp x29, x30, [sp], #16", "LDP.P 16(RSP), (R29, R30)"],
    ["arm64", "csel x4, x3, xzr, ne", "CSEL NE, R3, ZR, R4"],
    ["arm64", "sub w0, w1, w2, asr #31", "SUBW R2->31, R1, R0"],
  ];
  for (const [arch, gnu, gc] of rows) {
    const [, name, operands] = /^((?:lock )?\S+) (.*)/.exec(gnu);
    assert.is(instructionText(toGcSyntax[arch]({ name, operands: splitOperands(operands) })), gc);
  }
  assert.match(
    output(["asm", "--syntax=gc", "--func=counter.func1", "counter.go"], { env: { GOARCH: "amd64" } }),
    "8(DX)",
  );
});

test("a line of gc's that is not understood is reported", () => {
  const odd = ["\t0x0000 00000 (a.go:1)\tMOVQ\t%what, AX", "something else"];
  assert.equal(parseGcListing(["p.f STEXT size=1 args=0x0", ...odd].join("\n")).unparsed, odd);
});

test("a symbol of gc's may have commas", () => {
  const line = "\t0x0000 00000 (a.go:1)\tLEAQ\tgo:itab.*os.File,io.Writer(SB), AX";
  const [{ instructions }] = parseGcListing(`p.f STEXT size=7 args=0x0\n${line}`).functions;
  assert.equal(instructions[0].operands, ["go:itab.*os.File,io.Writer(SB)", "AX"]);
});

test("--ssa shows the function at that pass", () => {
  const ssa = (pass) => json(["asm", "--ssa", pass, "--func", "main.counter", "counter.go"]).functions[0].ssa;
  assert.match(ssa("escape"), /\bAlloc\b/i);
  assert.not.match(ssa("escape"), "runtime.alloc");
  assert.match(ssa("final"), "runtime.alloc");
  assert.match(funcval(["asm", "--ssa", "nothing", "counter.go"], { cwd: programs }).stderr, "the passes are lower, ");
});

test("one instruction gives both halves of a product on amd64", () => {
  const source =
    'package p\n\nimport "math/bits"\n\nfunc F(x, y uint64) (uint64, uint64) { return bits.Mul64(x, y) }\n';
  const listing = output(["asm", "p.go"], { cwd: folderWith({ "p.go": source }), env: { GOARCH: "amd64" } });
  assert.equal(listing.match(/\bi?mulq\b/gi)?.length, 1);
});

test("--fail-on compares with gc, or with an earlier run", () => {
  const source = (body) => `package p\n\nvar kept *int\n\nfunc F(n int) { ${body} }\n`;
  const cwd = folderWith({ "old.go": source("kept = nil"), "new.go": source("kept = &n"), "bad.json": "[]" });
  const old = output(["diff", "--json", "old.go"], { cwd });
  const against = `--against=${join(folderWith({ "old.json": old }), "old.json")}`;
  const diff = (...args) => funcval(["diff", "--summary", ...args], { cwd });
  assert.is(diff("--fail-on=allocs,bytes", against, "old.go").status, 0);
  assert.is(diff("--fail-on=allocs", "new.go").status, 0);
  const worse = diff("--fail-on=allocs", against, "new.go");
  assert.is(worse.status, 1);
  assert.match(worse.stderr, /^funcval: command-line-arguments.F: allocs 1, against 0 before \(.*new.go:\d+\)\n$/);
  const firstFormat = `--against=${join(root, "tests/inspect/saved/diff-1.json")}`;
  assert.is(diff("--fail-on=allocs", firstFormat, "old.go").status, 0);
  assert.is(diff("--fail-on=allocs", firstFormat, "new.go").stderr, worse.stderr);
  assert.is(diff("--fail-on=speed", "new.go").status, 2);
  assert.match(diff("--fail-on=bytes", "--against=bad.json", "new.go").stderr, "is not the output of");
});

test("GScript can be explained and listed, but gc cannot compile it", () => {
  const cwd = folderWith({ "hello.gs": 'println("hello");\n' });
  const { status, stderr } = funcval(["diff", "hello.gs"], { cwd });
  assert.is(status, 1);
  assert.match(stderr, "gc cannot compile a .gs file");
  assert.match(output(["asm", "hello.gs"], { cwd }), 'hello.gs:1  println("hello");');
  assert.ok(json(["explain", "hello.gs"], { cwd }).functions.length > 0);
});

test.run();
