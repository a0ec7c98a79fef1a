// Recognises what people bring from Java and Go, in a statement that has failed to parse, and says what to write instead.

import type { Pos } from "../../syntax/source.ts";
import type { Token } from "../scanner.ts";

const noLambda =
  "there are no lambdas: declare a function here, which can use the variables around it, and pass its name";

/** Each is matched at every token, against the tokens from there with a blank after each. A name is preceded by `$`. */
const habits: readonly (readonly [pattern: RegExp, advice: string])[] = [
  [/^\$while \( /, "there is no while: write for (condition) { ... }"],
  [/^\$do \{ /, "there is no do: write for (;;) { ... } with a break"],
  [/^\$new (\$\S+ \( |\( )/, "there is no new: call the class, as in Point(1, 2)"],
  [/^\$new \S+ \[ /, "there is no new: write int[] a = [length]{} or int[] a = {1, 2}"],
  [/^this [.;,)(] /, "there is no this: name a field or a method by itself, and give a parameter another name"],
  [/^(\( [^(){]*\) )?[-=] > /, noLambda],
  [/^([=(,]|return) func (\S+ )?\( [^{]*\) (\S+ )?\{ /, noLambda],
  [
    /^func \$\S+ \( .*\{ /,
    "a function starts with the type of its result, or void: write int add(int a, int b) { ... }",
  ],
  [/^\$\S+ : = /, "there is no :=: write the type first, as in int n = 1;"],
  [/^for \( \S+ \$\S+ : /, "there is no loop over elements: write for (int i = 0; i < len(a); i++)"],
  [/^\$(public|private|protected|static) /, "there are no modifiers such as public and static: leave them out"],
  [/^switch /, "there is no switch: write if and else if"],
  [/^(extends|implements) /, "there is no inheritance: give the class a field of the other's type"],
  [/^\$(package|import) /, "there are no packages or imports: a program is one file, and the library is always there"],
];

const farthest = 40;

/** `failed` is the token at which the parser gave up. */
export function findHabit(tokens: readonly Token[], failed: number): { pos: Pos; advice: string } | null {
  const ends = (index: number) => tokens[index].kind === "symbol" && ";{}".includes(tokens[index].text);
  let first = failed;
  while (first > 0 && failed - first < farthest && !ends(first - 1)) first--;
  const word = ({ kind, text }: Token) => `${kind === "symbol" ? text : kind === "name" ? `$${text}` : kind} `;
  for (let at = first; at <= failed; at++) {
    const rest = tokens
      .slice(at, failed + farthest)
      .map(word)
      .join("")
      .replace(/; .*/, "; ");
    const habit = habits.find(([pattern]) => pattern.test(rest));
    if (habit !== undefined) return { pos: tokens[at].pos, advice: habit[1] };
  }
  return null;
}
