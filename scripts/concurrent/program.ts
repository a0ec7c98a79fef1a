// Makes a concurrent program from a seed. Its functions keep items in registers, frames and captures, while they call
// the library's actions and each other. Every item is checked afterwards, so a program that ends well prints only "ok".

import { Random } from "../generate/random.ts";
import { features, stores } from "./features.ts";

export interface Program {
  readonly seed: number;
  readonly features: readonly string[];
  readonly processors: number;
  /** Declarations of package main. */
  readonly source: string;
}

/** A program with an odd seed has C, and so starts from libc. */
export const hasC = (seed: number): boolean => seed % 2 === 1;

const levels = 3;

/** A declaration that holds items, and the expressions for each of them. */
function holder(random: Random, name: string): { declaration: string; places: string[] } {
  const two = (open: string, close: string) => [0, 1].map((i) => `${name}${open}${i}${close}`);
  const pair = "w.fresh(), w.fresh()";
  const [value, places] = random.weighted<readonly [string, string[]]>([
    [5, ["w.fresh()", [name]]],
    [1, [`[2]ref{${pair}}`, two("[", "]")]],
    [1, [`[]ref{${pair}}`, two("[", "]")]],
    [1, [`struct{ f0, f1 ref }{${pair}}`, two(".f", "")]],
    [1, [`map[int]ref{0: w.fresh(), 1: w.fresh()}`, two("[", "]")]],
    [1, ["new(w.fresh())", [`(*${name})`]]],
  ]);
  return { declaration: `${name} := ${value}`, places };
}

class Writer {
  readonly functions: string[] = [];

  constructor(
    private readonly random: Random,
    private readonly prefix: string,
    private readonly actions: readonly string[],
    private readonly ways: readonly string[],
  ) {}

  /** Gives the name of a new function, which may call those of the level below. */
  step(below: readonly string[]): string {
    const { random } = this;
    const holders = random.some(1, 6, (i) => holder(random, `v${i}`));
    const places = ["r", ...holders.flatMap((each) => each.places)];
    const body = [
      ...holders.map(({ declaration }) => declaration),
      ...random.some(2, 7, () => this.statement(places, below)),
      ...places.slice(1).map((place) => `${place}.checked()`),
      "return r.checked()",
    ];
    const name = `${this.prefix}_${this.functions.length}`;
    this.functions.push(`func ${name}(w *worker, r ref) ref {\n${body.map((line) => `\t${line}\n`).join("")}}\n`);
    return name;
  }

  private statement(places: readonly string[], below: readonly string[]): string {
    const { random, ways } = this;
    const [to, from] = [random.pick(places), random.pick(places)];
    const action = () => `${to} = ${random.pick(this.actions)}(w, ${to})`;
    const literal = () => `func(w *worker, given ref) ref { ${action()}; return given }`;
    return random.weighted<() => string>([
      [8, action],
      [2, () => `${to} = w.fresh()`],
      [1, () => `${to}, ${from} = ${from}, ${to}`],
      [1, () => `for range ${2 + random.below(4)} { ${action()} }`],
      [1, () => `defer func() { ${from}.checked() }()`],
      [below.length && 1, () => `${to} = ${random.pick(below)}(w, ${from})`],
      [below.length && ways.length && 4, () => `${to} = ${random.pick(ways)}(w, ${random.pick(below)}, ${from})`],
      [ways.length && 2, () => `${from} = ${random.pick(ways)}(w, ${literal()}, ${from})`],
    ])();
  }
}

export function generate(seed: number): Program {
  const random = new Random(seed);
  const rarity = 2 + random.below(4);
  const chosen = Object.entries(features).filter(([, { needsC }]) =>
    needsC ? hasC(seed) && !random.oneIn(3) : random.oneIn(rarity),
  );
  const all = (kind: "actions" | "ways" | "services") => chosen.flatMap(([, feature]) => feature[kind] ?? []);
  const actions = [...all("actions"), ...random.some(2, 6, () => random.pick(stores))];
  const writer = new Writer(random, `step${seed}`, actions, all("ways"));
  let steps: string[] = [];
  for (let level = 0; level < levels; level++) steps = random.some(2, 3, () => writer.step(steps));
  const workers = Array.from({ length: random.pick([1, 2, 3, 4, 8, 16]) }, () => random.pick(steps));
  const entry = `programs[${seed}] = program{[]step{${workers.join(", ")}}, []func(*worker){${all("services").join(", ")}}}`;
  return {
    seed,
    features: chosen.map(([name]) => name),
    processors: random.pick([1, 2, 2, 3, 4, 16]),
    source: `${writer.functions.join("\n")}\nfunc init() {\n\t${entry}\n}\n`,
  };
}
