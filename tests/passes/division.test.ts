import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fold } from "../../middle/passes/fold.ts";
import { simplify } from "../../middle/passes/simplify.ts";
import { hasTrait, Op, Trait } from "../../middle/ssa/ops.ts";
import { parseFunc } from "../../middle/ssa/parse.ts";

const context = { arch: "amd64", data: () => null, verify: true, escapesKnown: true };

function evaluate(value, x) {
  if (value.op === Op.Param) return x;
  if (value.op === Op.Const) return value.bits;
  assert.not(hasTrait(value.op, Trait.Divides), "a division is left");
  return fold({
    op: value.op,
    type: value.type,
    args: value.args.map((arg) => ({ type: arg.type, bits: evaluate(arg, x) })),
  });
}

for (const width of [8, 16, 32, 64]) {
  for (const op of ["DivS", "DivU", "ModS", "ModU"]) {
    test(`${op} of ${width} bits by a constant equals the division`, () => {
      const integer = fc.bigInt(-(2n ** BigInt(width - 1)), 2n ** BigInt(width - 1) - 1n);
      const divisors = fc.oneof(integer, fc.bigInt(-20n, 20n)).filter((divisor) => divisor !== 0n);
      const property = fc.property(integer, divisors, (x, divisor) => {
        const type = `i${width}`;
        const body = `x = Param ${type} [0]\nd = Const ${type} ${divisor}\nq = ${op} ${type} x, d\nReturn q`;
        const fn = parseFunc(`func "f" (${type}) -> (${type})\nb0:\n${body}\n`);
        simplify(fn, context, true);
        const [a, b] = [x, divisor].map((n) => (op.endsWith("U") ? BigInt.asUintN(width, n) : n));
        assert.is(evaluate(fn.blocks[0].controls[0], x), BigInt.asIntN(width, op.startsWith("Div") ? a / b : a % b));
      });
      fc.assert(property, { seed: 1, numRuns: 400 });
    });
  }
}

test("a test for a multiple of a power of two needs no division", () => {
  const property = fc.property(fc.bigInt(-128n, 127n), fc.bigInt(0n, 6n), (x, power) => {
    const body = `x = Param i8 [0]\nd = Const i8 ${1n << power}\nz = Const i8 0\nm = ModS i8 x, d\nq = Eq i8 m, z\nReturn q`;
    const fn = parseFunc(`func "f" (i8) -> (i8)\nb0:\n${body}\n`);
    simplify(fn, context);
    assert.is(evaluate(fn.blocks[0].controls[0], x), x % (1n << power) === 0n ? 1n : 0n);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test.run();
