// Random Go statements, dense in closures. Every closure spends fuel when it is called, so every program ends.

import { Expressions, integerTypes, type Variable, valueTypes } from "./expressions.ts";
import type { Random } from "./random.ts";

/** A statement is text, with lists of statements between the pieces. Any statement can be dropped to shrink a program. */
export type Statement = readonly (string | Statement[])[];

interface Scope {
  readonly variables: Variable[];
  readonly depth: number;
  readonly inLoop: boolean;
}

const closureType = "func(int) int";
const deepest = 4;

export class Statements {
  private names = 0;
  private room = 0;

  constructor(private readonly random: Random) {}

  /** The body of a `func() (r int)`. */
  program(size: number): Statement[] {
    this.room = size;
    const scope = { variables: [{ name: "r", type: "int" }], depth: 0, inLoop: false };
    const body: Statement[] = [];
    while (this.room > 0) body.push(this.statement(scope));
    return [...body, ...scope.variables.map((variable) => this.observe(variable))];
  }

  private name(): string {
    return `v${this.names++}`;
  }

  private block(outer: Scope, declared: readonly Variable[] = [], inLoop = outer.inLoop): Statement[] {
    const scope = { variables: [...outer.variables, ...declared], depth: outer.depth + 1, inLoop };
    return Array.from({ length: 1 + this.random.below(4) }, () => this.statement(scope));
  }

  private observe({ name, type }: Variable): Statement {
    if (type === closureType) return [`note(${name}(1))`];
    return [`note(${type.startsWith("*") ? "*" : ""}${name})`];
  }

  private literal(scope: Scope): Statement {
    const [param, result] = [this.name(), this.name()];
    const own = [param, result].map((name) => ({ name, type: "int" }));
    const value = new Expressions(this.random, [...scope.variables, ...own]).of("int", 2);
    return [
      `func(${param} int) (${result} int) {\nif spend() { return }\n`,
      this.block(scope, own, false),
      `return ${value}\n}`,
    ];
  }

  private statement(scope: Scope): Statement {
    const isSimple = this.room-- <= 0 || scope.depth >= deepest || this.random.below(5) < 2;
    const x = new Expressions(this.random, [...scope.variables]);
    const forms = isSimple
      ? this.simple(scope, x)
      : this.random.oneIn(2)
        ? this.closures(scope, x)
        : this.control(scope, x);
    return this.random.pick(forms)() ?? [`note(${x.of("int")})`];
  }

  private declare(scope: Scope, type: string, value: Statement): Statement {
    const name = this.name();
    scope.variables.push({ name, type });
    return [`${name} := `, ...value, `; _ = ${name}`];
  }

  private simple(scope: Scope, x: Expressions): (() => Statement | null)[] {
    const { random } = this;
    const type = random.pick(valueTypes);
    const integer = random.pick([...integerTypes, "int", "int", "int"]);
    const onPlace = (of: string, make: (place: string) => Statement) => () => {
      const place = x.place(of, true);
      return place === null ? this.declare(scope, of, [x.of(of)]) : make(place);
    };
    const withClosure = (make: (closure: string) => string) => () => {
      const closure = x.place(closureType, false);
      return closure === null ? null : [make(closure)];
    };
    return [
      () => this.declare(scope, type, [x.of(type)]),
      onPlace(type, (place) => [`${place} = ${x.of(type)}`]),
      onPlace("int", (place) => [`${place} = ${x.of("int")}`]),
      onPlace(integer, (place) => [`${place} ${random.pick(["+", "-", "*", "^", "|"])}= ${x.of(integer, 2)}`]),
      onPlace("int", (place) => [`${place}++`]),
      onPlace(type, (place) => [`${place}, ${x.place(type, true)} = ${x.of(type, 1)}, ${place}`]),
      onPlace(type, (place) => this.declare(scope, `*${type}`, [`&${place}`])),
      onPlace("[]int", (place) => [`${place}[${x.of("int", 1)}&1] = ${x.of("int", 2)}`]),
      onPlace("[]int", (place) => [`${place} = append(${place}[:len(${place})&3:len(${place})&3], ${x.of("int", 1)})`]),
      () => this.observe(random.pick(scope.variables)),
      () => [`note(${x.of(type)})`],
      () => integerTypes.map((each) => `note(${x.of(each, 2)});`),
      withClosure((closure) => `note(${closure}(${x.of("int", 1)}))`),
      withClosure((closure) => `r = twice(${closure}, ${x.of("int", 1)})`),
      withClosure((closure) => `kept = append(kept, ${closure})`),
      withClosure((closure) => `defer ${closure}(${x.of("int", 1)})`),
      () => [
        `if ${x.of("bool", 2)} { ${scope.inLoop ? random.pick(["break", "continue", "continue", "return"]) : random.oneIn(4) ? "return" : "r++"} }`,
      ],
    ];
  }

  private closures(scope: Scope, x: Expressions): (() => Statement | null)[] {
    const apart = () => this.block(scope, [], false);
    return [
      () => this.declare(scope, closureType, this.literal(scope)),
      () => this.declare(scope, closureType, this.literal(scope)),
      () => ["note(", ...this.literal(scope), `(${x.of("int", 1)}))`],
      () => ["kept = append(kept, ", ...this.literal(scope), ")"],
      () => ["note(twice(", ...this.literal(scope), `, ${x.of("int", 1)}))`],
      () =>
        this.declare(scope, closureType, [
          `${x.place("Pair", true) ?? "new(Pair)"}.${this.random.pick(["Plus", "Grow"])}`,
        ]),
      () => {
        const name = this.name();
        scope.variables.push({ name, type: closureType });
        return [`var ${name} ${closureType}; ${name} = `, ...this.literal(scope), `; note(${name}(2))`];
      },
      () => ["defer func() {\n", apart(), "}()"],
      () => ["func() {\ndefer func() { note(recover() != nil) }()\n", apart(), "}()"],
    ];
  }

  private control(scope: Scope, x: Expressions): (() => Statement | null)[] {
    const { random } = this;
    const [first, second] = [this.name(), this.name()];
    const counter = { name: first, type: "int", isFixed: true };
    const loop = (head: string, declared: readonly Variable[]): Statement => [
      `for ${head} {\n${declared.map(({ name }) => `_ = ${name}\n`).join("")}`,
      // A closure that outlives its iteration shows whose variables it has.
      declared
        .filter(() => random.oneIn(2))
        .map(({ name }) => [`kept = append(kept, func(n int) int { return n + ${name} })`]),
      this.block(scope, declared, true),
      "}",
    ];
    const clause = (value: number) => [`case ${value}:\n`, this.block(scope), random.oneIn(4) ? "fallthrough\n" : ""];
    return [
      () => [`if ${x.of("bool")} {\n`, this.block(scope), "}"],
      () => [`if ${x.of("bool")} {\n`, this.block(scope), "} else {\n", this.block(scope), "}"],
      () =>
        loop(
          `${first} := ${random.below(3) - 1}; ${first} ${random.pick(["<", "<="])} ${random.below(4)}; ${first}++`,
          [counter],
        ),
      () => loop(`${first} := ${x.of("int", 1)} & 3; ${first} >= 0; ${first}--`, [counter]),
      () => loop(`${first} := range ${x.of("int", 1)} & 3`, [{ name: first, type: "int" }]),
      () => loop(`${first}, ${second} := range ${x.of("[]int", 1)}`, [counter, { name: second, type: "int" }]),
      () =>
        loop(`${first} := range ${random.oneIn(2) ? "upTo(3)" : "mapped(upTo(3), func(n int) int { return n * n })"}`, [
          { name: first, type: "int" },
        ]),
      () => [
        `switch ${x.of("int", 2)} & 7 {\n`,
        ...[0, 1, 2, 3, 5, 6].slice(0, 1 + random.below(6)).flatMap(clause),
        "default:\n}",
      ],
      () => [
        `switch ${first} := ${x.of("Shape", 2)}.(type) {\ncase Pair:\n_ = ${first}\n`,
        this.block(scope, [{ name: first, type: "Pair" }]),
        "default:\n",
        this.block(scope),
        "}",
      ],
    ];
  }
}
