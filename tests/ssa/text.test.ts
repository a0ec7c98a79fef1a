import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseFunc } from "../../middle/ssa/parse.ts";
import { printFunc } from "../../middle/ssa/print.ts";
import { verify } from "../../middle/ssa/verify.ts";

const everything = `func "main.(*T).M" (i64 reg 0, {size 32 stride 16 pointers 0} stack 0) -> (f64 reg 0) stack 32 NoSplit Shared
  slot 16 align 8
b0:
  v0 = Param i64 [0]
  v1 = Param ptr [1]
  v2 = Alloc ptr closure "main.f.func1" {size 12 align 4} unzeroed pinned
  v3 = Const f64 -0
  v4 = Const f32 0x7fc00001
  v5 = Const f64 1e-300
  v6 = Addr ptr "a \\"b\\"" [-8]
  Move {size 8} v2, v1
  Store v2, v4 [8]
  v7 = Call "f" (i64) -> (i8) context leaks none v2, v0
  v8 = Result i8 v7 [0]
  If v8 -> b1, b2 bias -28
b1:
  CallClosure () v6
  Switch v0 [0 1 0] -> b2, b3
b2 <- b1, b0:
  v9 = Phi f64 v3, v5
  Return v9
b3:
  Unreachable
`;

test("printing what was parsed gives the same text", () => {
  const fn = parseFunc(everything);
  verify(fn, "parse");
  assert.fixture(printFunc(fn), everything);
});

test("positions survive, with their inlined frames", () => {
  const text = `func "f" () @"a.go":1:1\nb0:\n  Return @"c.go":5:6 in wrapper "g" @"b.go":3:4 in "h" @"a.go":2:2\n`;
  assert.fixture(printFunc(parseFunc(text), { positions: true }), text);
});

const mistakes: [body: string, message: RegExp][] = [
  ["Return y", /y is not defined/],
  ["y = Plus i64 x, x\nReturn y", /unknown word Plus/],
  ["y = Add i32 x, x\nReturn x", /ill-typed/],
  ["y = Neg i64 z\nz = Neg i64 x\nReturn y", /does not dominate/],
  ["Return", /exit of b0 is malformed/],
  ["c = Eq i8 x, x\nIf c -> a, a\na:\nReturn x", /two edges/],
  ["Jump -> a\na:\ny = Phi i64 x, x\nReturn y", /needs 1 operands/],
  ['c = Call "g" () -> (i64)\ny = Neg i64 x\nr = Result i64 c [0]\nReturn r', /does not follow its call/],
  ["g = GetG ptr\nGuard g -> a, b\na:\nReturn x\nb:\nJump -> a", /leaves the recovery region/],
];

for (const [body, message] of mistakes) {
  test(`rejects: ${message.source}`, () => {
    assert.throws(
      () => verify(parseFunc(`func "f" (i64) -> (i64)\nentry:\nx = Param i64 [0]\n${body}`), "test"),
      message,
    );
  });
}

test.run();
