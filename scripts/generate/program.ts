// One generated program: a function, and the declarations that only it uses. The same seed gives the same text.

import { declaration } from "./forms/assignments.ts";
import { carries } from "./forms/carries.ts";
import { edges } from "./forms/edges.ts";
import { programMark } from "./forms/functions.ts";
import { lines } from "./forms/lines.ts";
import { loops } from "./forms/loops.ts";
import { memory } from "./forms/memory.ts";
import { statement, unmarked } from "./marks.ts";
import { withPrelude } from "./prelude.ts";
import { Random } from "./random.ts";
import { type Draft, Scope } from "./scope.ts";

export interface Program {
  /** It also decides the values that the prelude's state starts with. */
  readonly seed: number;
  /** With the marks of marks.ts. */
  readonly text: string;
}

/** What a program costs to compile is in proportion to this. */
const room = 145;

const withBody = (body: string) => `func program${programMark}() (r int) {\n${body}return\n}\n`;

/** It does only what the prelude does for every program. */
export const emptyProgram = (seed: number): Program => ({ seed, text: withBody("") });

export function generate(seed: number): Program {
  const draft: Draft = { random: new Random(seed), declarations: [], names: 0, room };
  const scope = new Scope(draft, [{ name: "r", type: "int" }]);
  const body = draft.random.some(2, 4, () => scope.statement([[1, declaration]]));
  body.unshift(statement("r = g.i"));
  body.push(...draft.random.some(2, 4, () => scope.statement(edges)));
  body.push(scope.statement(draft.random.oneIn(4) ? lines : memory));
  body.push(...draft.random.some(1, 2, () => scope.statement(loops)));
  if (draft.random.oneIn(4)) body.push(scope.statement(carries));
  while (draft.room > 0) body.push(scope.statement());
  return { seed, text: withBody(body.join("") + scope.observe(scope.variables)) + draft.declarations.join("") };
}

/** As the `index`th of a file, where its function is `program_INDEX`. */
export const declarationsOf = ({ text }: Program, index: number): string =>
  unmarked(text).replaceAll(programMark, `_${index}`);

/** A file for a person to read and run: it prints each value that the programs see. */
export function source(programs: readonly Program[]): string {
  const calls = programs.map(({ seed }, i) => `run(${seed}, program_${i})\n`).join("");
  return withPrelude(`${programs.map(declarationsOf).join("\n")}\nfunc main() {\ntracing = true\n${calls}}`);
}
