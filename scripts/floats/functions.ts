// Generated functions of floating-point expressions, in the settings that decide what gc fuses on arm64.

import { Random } from "../generate/random.ts";

export const settings = [
  "expression",
  "statements",
  "calls",
  "complex",
  "memory",
  "kernels",
  "structs",
  "arrays",
] as const;
export type Setting = (typeof settings)[number];

export interface Sample {
  readonly seed: number;
  readonly setting: Setting;
  /** How many expressions it has that are no part of another. */
  readonly expressions: number;
  /** Declares `f<seed>`, and what only that uses. */
  readonly text: string;
  /** The statement that tries it. */
  readonly call: string;
}

const constants = ["0.1", "0.3", "1.7", "3", "2", "-1", "1", "0.5", "4", "-2.25", "1e-3"];

class Writer {
  readonly declarations: string[] = [];
  expressions = 0;
  private names = 0;

  constructor(
    readonly random: Random,
    readonly seed: number,
    readonly type: string,
  ) {}

  name(prefix: string): string {
    return `${prefix}${this.seed}_${this.names++}`;
  }

  /** Never a constant. `extras` are further ways to make a part. */
  expression(
    leaves: readonly string[],
    depth: number,
    extras: readonly ((part: () => string) => string)[] = [],
  ): string {
    const { random, type } = this;
    const write = (left: number): string => {
      if (left === 0) return random.pick(leaves);
      const part = () => write(random.oneIn(4) ? 0 : left - 1);
      const sign = () => random.pick(["+", "+", "-"]);
      const withConstant = (operator: string) =>
        (random.oneIn(2) ? [part(), random.pick(constants)] : [random.pick(constants), part()]).join(` ${operator} `);
      return random.weighted<() => string>([
        [left > 1 ? 8 : 1, () => `(${part()} ${sign()} ${part()})`],
        [left > 1 ? 3 : 8, () => `(${part()} * ${part()})`],
        [2, () => `(${withConstant(random.pick(["*", "*", "/", sign()]))})`],
        [1, () => `(${part()} / ${part()})`],
        [1, () => `(-${part()})`],
        [1, () => (random.oneIn(3) ? `${type}(${type.replace(/\d+/, otherWidth)}(${part()}))` : `${type}(${part()})`)],
        [extras.length === 0 ? 0 : 6, () => random.pick(extras)(part)],
      ])();
    };
    this.expressions++;
    return write(depth);
  }

  /** Assignments, branches and loops over the variables, to which it adds some. */
  statements(variables: string[], write: (leaves: readonly string[], depth: number) => string): string {
    const { random } = this;
    const value = () => write(variables, 1 + random.below(2));
    const update = () => `${random.pick(variables)} ${random.pick(["=", "+=", "+=", "-=", "*="])} ${value()}`;
    const declare = (initial: string) => {
      const name = this.name("v");
      variables.push(name);
      return `${name} := ${initial}; _ = ${name}`;
    };
    const statement = () =>
      random.weighted([
        [6, () => declare(value())],
        [1, () => declare(`${this.type}(${random.pick(constants)})`)],
        [4, update],
        [this.type.startsWith("float") ? 2 : 0, () => `if ${random.pick(variables)} > 0.25 { ${update()} }`],
        [1, () => `for range 3 { ${update()} }`],
      ])();
    return random.some(1, 4, () => `${statement()}\n`).join("");
  }
}

function otherWidth(width: string, _: number, type: string): string {
  return type.startsWith("float") ? (width === "32" ? "64" : "32") : width === "64" ? "128" : "64";
}

const params = ["a", "b", "c", "d"];

function withStatements(w: Writer): string {
  const variables = [...params];
  const body = w.statements(variables, (leaves, depth) => w.expression(leaves, depth));
  return `${body}return ${w.expression(variables, 2)}`;
}

/** Statements that make a function heavier to gc's inliner, and lead to no code. */
const ballast = (count: number) => "_ = x\n".repeat(count);

/** Callees on both sides of the limit of gc's inliner, and of ours. */
function withCalls(w: Writer): string {
  const { random, type } = w;
  const body = () =>
    `${ballast(random.oneIn(2) ? 0 : random.below(40))}return ${w.expression(["x", "y"], 1 + random.below(2))}`;
  const literals: string[] = [];
  const callee = () => {
    const name = w.name("g");
    const kind = random.pick(["plain", "plain", "plain", "noinline", "generic", "literal", "method"]);
    const signature = `(x, y ${type}) ${type}`;
    if (kind === "literal") literals.push(`${name} := func${signature} {\n${body()}\n}; _ = ${name}\n`);
    else if (kind === "generic")
      w.declarations.push(
        `func ${name}[T float32 | float64](x, y T) T { return ${w.expression(["x", "y"], 2).replaceAll(`${type}(`, "T(")} }`,
      );
    else if (kind === "method") {
      w.declarations.push(
        `type ${name} struct{ x, y ${type} }\nfunc (p ${name}) of() ${type} {\nx, y := p.x, p.y; _, _ = x, y\n${body()}\n}`,
      );
      return (part: () => string) => `(${name}{${part()}, ${part()}}).of()`;
    } else
      w.declarations.push(`${kind === "noinline" ? "//go:noinline\n" : ""}func ${name}${signature} {\n${body()}\n}`);
    return (part: () => string) => `${name}(${part()}, ${random.oneIn(4) ? random.pick(constants) : part()})`;
  };
  const callees = random.some(1, 3, callee);
  return `${literals.join("")}return ${w.expression(params, 3, callees)}`;
}

function withMemory(w: Writer): string {
  const { random, type } = w;
  const vector = `vector[${type}]`;
  const write = (leaves: readonly string[], depth: number) => w.expression(leaves, depth);
  const name = w.name("g");
  const declare = (signature: string, body: string) =>
    w.declarations.push(`//go:noinline\nfunc ${name}${signature} {\n${body}\n}`);
  const fields = ["p.x", "p.y", "p.z", "q.x", "q.y", "q.z"];
  return random.pick([
    () => {
      const pointer = random.oneIn(2);
      const variables = [...fields];
      const start = random.oneIn(2) ? w.statements(variables, write) : "";
      declare(
        `(p, q ${pointer ? "*" : ""}${vector}) ${type}`,
        `${start}return ${write(variables, 2 + random.below(2))}`,
      );
      return `return ${name}(${pointer ? "&" : ""}${vector}{a, b, c}, ${pointer ? "&" : ""}${vector}{d, a / 3, b / 7})`;
    },
    () => {
      const loop = `s[i] ${random.pick(["=", "+=", "-="])} ${write(["s[i]", "t[i]", "t[i]", "k"], 1 + random.below(2))}`;
      declare(`(s, t []${type}, k ${type})`, `for i := range s { ${loop} }`);
      return `s := series(a, b)\n${name}(s, series(c, d), a)\nreturn digest(s)`;
    },
    () => {
      const globals = ["x", "y", "z"].map((suffix) => name + suffix);
      w.declarations.push(`var ${globals.join(", ")} ${type} = 0.3, 1.1, -0.7`);
      const variables = [...globals, "a", "b"];
      return `${w.statements(variables, write)}return ${write(variables, 2)}`;
    },
  ])();
}

/** Sums of products of elements, as in filters, stencils, matrices and transforms. */
function kernel(w: Writer): string {
  const { random, type } = w;
  const name = w.name("g");
  const sum = (leaves: readonly string[]) => {
    const product = () => `${random.pick(leaves)} * ${random.pick(random.oneIn(5) ? constants : leaves)}`;
    w.expressions++;
    return random.some(2, 4, product).reduce((all, next) => `${all} ${random.oneIn(4) ? "-" : "+"} ${next}`);
  };
  const near = ["s[i]", "t[i]", "t[i+1]", "t[i-1]", "k"];
  const cells = ["m[0]", "m[1]", "m[2]", "m[3]", "t[0]", "t[1]", "k"];
  const complex = type === "float32" ? "complex64" : "complex128";
  const body = random.pick([
    () => `for i := 1; i < len(s)-1; i++ {\n${random.some(1, 2, () => `s[i] = ${sum(near)}\n`).join("")}}`,
    () => `var total ${type}\nfor i := 1; i < len(s)-1; i++ { total += ${sum(near)} }\ns[0] = total`,
    () => `m := (*[4]${type})(t[2:])\n_ = m\n${random.some(1, 3, (i) => `s[${i}] = ${sum(cells)}`).join("\n")}`,
    () =>
      `for i := range s {\nx, y := s[i], t[i]\ns[i], t[i] = ${sum(["x", "y", "k"])}, ${sum(["x", "y", "k"])}\n_, _ = x, y\n}`,
    () => {
      w.declarations.push(`//go:noinline\nfunc ${name}z(z []${complex}, w ${complex}) {
for i := 1; i < len(z); i++ { z[i] = ${w.expression(["z[i]", "z[i-1]", "w"], 1).replace(/float\d\d/g, complex)} * w; ${random.pick(["", "w *= z[0]"])} }\n}`);
      return `z := []${complex}{complex(s[0], t[0]), complex(s[1], t[1]), complex(s[2], k)}\n${name}z(z, z[1])\ns[0], s[1] = real(z[2]), imag(z[2])`;
    },
  ])();
  w.declarations.push(`//go:noinline\nfunc ${name}(s, t []${type}, k ${type}) {\n${body}\n}`);
  return `s := series(a, b)\n${name}(s, series(c, d), a)\nreturn digest(s)`;
}

/** Chains of the methods of a type in geometry.go. */
function withMethods(w: Writer, vector: string): string {
  const { random } = w;
  const name = w.name("g");
  const scalar = (depth: number): string =>
    depth === 0 || random.oneIn(2)
      ? random.pick(["k", "k", "0.3"])
      : random.pick([() => `${chain(depth - 1)}.dot(${chain(depth - 1)})`, () => `${chain(depth - 1)}.length()`])();
  const chain = (depth: number): string =>
    depth === 0
      ? random.pick(["p", "q"])
      : random.weighted([
          [
            5,
            () =>
              `${chain(depth - 1)}.${random.pick(["plus", "plus", "minus", "cross", "reflected", "towards"])}(${chain(depth - 1)})`,
          ],
          [4, () => `${chain(depth - 1)}.times(${scalar(depth - 1)})`],
          [1, () => `${chain(depth - 1)}.unit()`],
        ])();
  const statement = () =>
    random.pick([() => `p = ${chain(2)}`, () => `q.grow(${scalar(1)})`, () => `q.move(${chain(1)})`])();
  const statements = [...random.some(0, 2, statement), `return ${chain(1 + random.below(2))}.dot(${chain(1)})`];
  w.expressions += statements.length;
  w.declarations.push(`//go:noinline\nfunc ${name}(p, q ${vector}, k float64) float64 {\n${statements.join("\n")}\n}`);
  return `return ${name}(${vector}{a, b, c}, ${vector}{d, a / 3, b / 7}, c / 5)`;
}

function typesFor(setting: Setting): readonly string[] {
  if (setting === "complex") return ["complex128", "complex128", "complex64"];
  return setting === "structs" || setting === "arrays" ? ["float64"] : ["float64", "float32"];
}

export function sample(seed: number): Sample {
  const random = new Random(seed);
  const setting = settings[seed % settings.length];
  const type = random.pick(typesFor(setting));
  const w = new Writer(random, seed, type);
  const plain = () => `return ${w.expression(params, 2 + random.below(setting === "complex" ? 1 : 3))}`;
  const body = {
    expression: plain,
    statements: () => withStatements(w),
    calls: () => withCalls(w),
    complex: () => (random.oneIn(3) ? withStatements(w) : plain()),
    memory: () => withMemory(w),
    kernels: () => kernel(w),
    structs: () => withMethods(w, "vec"),
    arrays: () => withMethods(w, "triple"),
  }[setting]();
  const text = [`//go:noinline\nfunc f${seed}(a, b, c, d ${type}) ${type} {\n${body}\n}`, ...w.declarations].join(
    "\n\n",
  );
  const call = `${setting === "complex" ? "tryComplex" : "try"}(f${seed})`;
  return { seed, setting, expressions: w.expressions, text, call };
}
