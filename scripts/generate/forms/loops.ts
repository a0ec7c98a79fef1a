// Loops that the vectoriser may take: over one to three arrays of any lanes, with conditions, sums, extremes, records and
// early exits. Each is a function of its own, called with lengths round the vectors' and with arrays that overlap.

import { statement } from "../marks.ts";
import type { Random } from "../random.ts";
import type { Forms, Scope } from "../scope.ts";
import { programMark } from "./functions.ts";

const integers = ["uint8", "uint8", "int8", "uint16", "int16", "uint32", "int32", "int", "uint64"];
const floats = ["float32", "float64"];
const isFloat = (type: string) => type.startsWith("float");
const bitsOf = (type: string) => Number(/\d+/.exec(type)?.[0] ?? 64);

type Leaf = readonly [text: string, type: string];

class Terms {
  constructor(
    private readonly random: Random,
    readonly leaves: Leaf[],
  ) {}

  constant(type: string): string {
    const { random } = this;
    if (isFloat(type)) return random.pick(["0", "1", "-1", "0.5", "255", "-3.25"]);
    const most = Math.min(bitsOf(type), 32) - Number(type[0] === "i");
    const size = random.pick([
      1 + random.below(9),
      97,
      2 ** (1 + random.below(most)) - 1,
      2 ** random.below(most),
      1 + random.below(2 ** most - 1),
    ]);
    return `${type[0] === "i" && random.oneIn(4) ? -size : size}`;
  }

  convert([text, from]: Leaf, type: string): string {
    if (isFloat(from) && !isFloat(type))
      return `${type}(${this.random.pick(["int32", "int32", "int"])}(tame(${text})))`;
    return from === type ? text : `${type}(${text})`;
  }

  of(type: string, depth: number): string {
    const { random } = this;
    if (depth <= 0) return this.convert(random.pick(this.leaves), type);
    const [x, y] = [
      () => this.of(type, depth - 1),
      () => (random.oneIn(2) ? this.constant(type) : this.of(type, depth - 1 - random.below(2))),
    ];
    const other = () => (random.oneIn(isFloat(type) ? 2 : 12) ? random.pick(floats) : random.pick(integers));
    const through = (inner: string) => this.convert([this.of(inner, depth - 1), inner], type);
    // The conversion keeps arm64 from fusing a product.
    const shared: [number, () => string][] = [
      [6, () => `${type}(${x()} ${random.pick(["+", "-", "+", "*"])} ${y()})`],
      [3, () => through(other())],
      [2, () => `${random.pick(["min", "max"])}(${x()}, ${y()})`],
      [1, () => `(-${x()})`],
    ];
    if (isFloat(type)) return random.weighted([...shared, [1, () => `(${x()} / ${this.of(type, 0)})`]])();
    const count = () => (random.oneIn(5) ? "shift" : `${random.below(bitsOf(type))}`);
    return random.weighted([
      ...shared,
      [3, () => `(${x()} ${random.pick(["&", "|", "^", "&^"])} ${y()})`],
      [4, () => `(${x()} ${random.pick([">>", ">>", "<<"])} ${count()})`],
      [2, () => `(${x()} ${random.pick(["/", "%"])} ${this.constant(type)})`],
      [1, () => `((${this.of(type, 0)} * ${this.constant(type)}) >> ${count()})`],
      [1, () => `(^${x()})`],
    ])();
  }

  condition(depth: number): string {
    const { random } = this;
    if (depth > 0 && random.oneIn(2))
      return `(${this.condition(depth - 1)} ${random.pick(["&&", "||"])} ${this.condition(depth - 1)})`;
    const type = random.oneIn(4) ? random.pick(integers) : random.pick(this.leaves)[1];
    const right = random.oneIn(3) ? this.of(type, 0) : this.constant(type);
    return `${this.of(type, random.below(2))} ${random.pick(["==", "!=", "<", "<=", ">", ">="])} ${right}`;
  }
}

function assignment(random: Random, terms: Terms, target: string, type: string): string {
  const value = () => terms.of(type, random.below(4));
  return random.weighted<() => string>([
    [6, () => `${target} = ${value()}`],
    [1, () => `${target} += ${value()}`],
    [2, () => `if ${terms.condition(1)} { ${target} = ${value()} } else { ${target} = ${value()} }`],
    [1, () => `if ${terms.condition(1)} { ${target} = ${value()} }`],
    [
      2,
      () =>
        `{ v := ${value()}; if ${terms.condition(0)} { v = ${value()} } else if v > ${terms.constant(type)} { v = 1 }; ${target} = v }`,
    ],
    [1, () => `${target} = ${random.pick(["0", terms.constant(type)])}`],
  ])();
}

function reduction(random: Random, terms: Terms, type: string): string {
  const value = () => terms.of(type, random.below(3));
  return random.weighted<() => string>([
    [4, () => `total ${random.pick(["+", "+", "-", "^", "|", "&"])}= ${value()}`],
    [2, () => `if ${terms.condition(2)} { total${random.pick(["++", "--", ` += ${value()}`])} }`],
    [1, () => `if ${terms.condition(0)} { total += ${value()} } else { total -= ${value()} }`],
    [2, () => `total = ${random.pick(["min", "max"])}(total, ${value()})`],
    [1, () => `if v := ${value()}; v ${random.pick(["<", ">", ">="])} total { total = v }`],
  ])();
}

function loop(s: Scope): string {
  const { random } = s;
  const anyType = () => (random.oneIn(4) ? random.pick(floats) : random.pick(integers));
  const source = anyType();
  const [second, target] = [0, 1].map(() => (random.oneIn(3) ? anyType() : source));
  const sum = random.pick([...integers, "int", "int"]);
  const step = bitsOf(source) < 32 && random.oneIn(3) ? random.pick([2, 4]) : 1;
  const index = () => random.pick(step === 1 ? ["i", "i", "i", "i", "i+1"] : ["i", "i+1", `i+${step - 1}`]);
  const [own, written] = random.oneIn(4) ? ["p.x", "p.out"] : ["x", "out"];
  const terms = new Terms(random, [[`${own}[${index()}]`, source]]);
  terms.leaves.push(
    ...random.some(0, 2, () =>
      random.pick<Leaf>([
        [`${own}[${index()}]`, source],
        [`y[${step === 1 ? index() : "j"}]`, second],
      ]),
    ),
  );
  if (random.oneIn(3))
    terms.leaves.push(
      random.pick<Leaf>([
        ["k", source],
        ["uint8(n)", "uint8"],
        ["i", "int"],
      ]),
    );
  const stores = () =>
    (step === 1
      ? ["i"]
      : random.oneIn(3)
        ? ["j"]
        : Array.from({ length: step - random.below(2) }, (_, at) => `i+${at}`)
    ).map((at) => statement(assignment(random, terms, `${written}[${at}]`, target)));
  const body = random.weighted<() => string[]>([
    [5, stores],
    [3, () => [statement(reduction(random, terms, sum))]],
    [1, () => [...stores(), statement(reduction(random, terms, sum))]],
    [3, () => [`if ${terms.condition(2)} { return ${sum}(i) }\n`]],
  ])();
  const limit = random.pick([
    `i < len(${own})`,
    `i+${step} <= len(${own})`,
    `i < len(${own})-1 && j < len(y)`,
    "i < n",
  ]);
  const name = s.name(`loop${programMark}`);
  s.draft.declarations.push(
    `//go:noinline\nfunc ${name}(x []${source}, y []${second}, out []${target}, k ${source}, n int, shift uint) (total ${sum}) {\n` +
      `p := opaque(&struct{ x []${source}; out []${target} }{x, out})\n_ = p\ntotal = ${terms.constant(sum)}\n` +
      `for i, j := ${random.below(2)}, 0; ${limit}; i, j = i+${step}, j+1 {\n${body.join("")}}\nreturn\n}\n`,
  );
  return `tryLoop(${name})`;
}

export const loops: Forms = [[1, loop]];
