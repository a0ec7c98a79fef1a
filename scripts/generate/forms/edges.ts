// Short statements at the edges where compilers go wrong, with their results seen at once. Nested in other forms, most of
// these would be masked, skipped or given harmless values.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";

const signed = ["int8", "int16"];
const unsigned = ["uint8", "uint16"];

/** Its top bit is likely set, and its register holds more than its own bits. */
const dirty = (s: Scope, type: string) => `${type}(next() | 0x8080 + ${s.of("Small", 0)})`;

const numbers: Forms = [
  [
    1,
    (s) => `${dirty(s, s.random.pick([...signed, ...unsigned]))} ${s.random.pick(["/", "%"])} ${3 + s.random.below(9)}`,
  ],
  [1, (s) => `${dirty(s, s.random.pick(signed))} ${s.random.pick(["/", "%"])} ${3 + s.random.below(9)}`],
  [2, (s) => `${dirty(s, s.random.pick([...unsigned, ...unsigned, ...signed]))} >> ${1 + s.random.below(7)}`],
  [
    2,
    (s) =>
      `${s.random.pick(["int32", "uint32"])}(${s.random.pick(["int64", "uint64"])}(${dirty(s, s.random.pick([...signed, ...signed, "uint8"]))}))`,
  ],
];

/** Each iteration has its own variables, even where a closure or a pointer shares them. */
function sharedIteration(s: Scope): string {
  const name = s.name();
  const head = s.random.pick([
    `${name} := range 3`,
    `_, ${name} := range g.four`,
    `${name} := 0; ${name} < 4; ${name}++`,
  ]);
  return `for ${head} { ${s.random.pick([`keepAt(&${name})`, `keep(func() { see(${name}) }); ${name}++`])} }`;
}

/** The bound is more than a name, and the call after it changes what it is made of. */
function boundBeforeCall(s: Scope): string {
  const name = s.name();
  const low = s.random.pick([`${name}&3`, `${name}+1`, `2-${name}`]);
  return `{\n${name} := ${s.random.below(2)}\nsee(${s.of(s.random.pick(["string", "[]int"]), 0)}[${low}:func() int { ${name}++; return 4 }()])\n}`;
}

function storeOnOnePath(s: Scope): string {
  const field = s.random.pick(["i16", "i32", "u8", "u64"]);
  const head = s.random.pick(["if next()&7 != 3", "for range 1 + next()&1"]);
  return `{\nbefore := g.${field}\n${head} { ${s.random.pick(["g", "h"])}.${field} += 3 }\nsee(g.${field} - before)\n}`;
}

/** Of any size, so that the last piece is seldom a whole word or vector. */
function oddCopy(s: Scope): string {
  const size = 3 + s.random.below(60);
  return `{\nto := new([${size}]uint8)\noctets[${size - 1}] |= 1\n*to = [${size}]uint8(octets[:])\nsee(to[:])\n}`;
}

export const edges: Forms = [
  [3, (s) => s.random.some(2, 3, () => statement(`see(${s.shallow(numbers)})`)).join("")],
  [2, sharedIteration],
  [1, boundBeforeCall],
  [2, storeOnOnePath],
  [2, oddCopy],
];
