// Addressable operands: variables, their fields and elements, what pointers point at, and the prelude's state, which is
// both the global `g` and what `h` points at.

import type { Scope, Variable } from "../scope.ts";
import { elementTypes, stateFields, structFields } from "../types.ts";

const mention = (s: Scope, variable: Variable): string => {
  if (!variable.isFixed) s.operands.push(variable);
  return variable.name;
};

/** The ways to reach something of the type from a variable. */
function pathsFrom(s: Scope, variable: Variable, type: string): (() => string)[] {
  const { name, type: own } = variable;
  if (own === type) return [() => mention(s, variable)];
  if (own === `*${type}`) return [() => `(*${mention(s, variable)})`];
  if (elementTypes[own] === type)
    return [() => `${mention(s, variable)}[${s.hasDepth ? s.of("Small") : s.random.below(4)}]`];
  return Object.entries(structFields[own] ?? {})
    .flatMap(([field, its]) => pathsFrom(s, { ...variable, name: `${name}.${field}`, type: its }, type))
    .map((path) => () => {
      if (own.startsWith("*")) mention(s, variable);
      return path();
    });
}

/** What may be read as another type, because it promises more. */
const stricter: Readonly<Record<string, string>> = { Text: "string", Ints: "[]int", Bytes: "[]byte" };

export function placeOf(s: Scope, wanted: string, isWritten: boolean): string {
  const { random } = s;
  const type = stricter[wanted] ?? wanted;
  const paths = s.variables.flatMap((each) => (isWritten && each.isFixed ? [] : pathsFrom(s, each, type)));
  const isInState = type in stateFields;
  // Recent variables are the likeliest.
  if (paths.length > 0 && !(isInState && random.oneIn(4)))
    return random.pick(random.oneIn(2) ? paths.slice(-2) : paths)();
  const root = random.oneIn(3) ? "h" : "g";
  const owners = random.oneIn(3) ? [type, "Wide", "*Pair", "*int", ...Object.keys(elementTypes)] : [type];
  return random.pick(owners.flatMap((own) => pathsFrom(s, { name: `${root}.${stateFields[own]}`, type: own }, type)))();
}
