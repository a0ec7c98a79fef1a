// Arithmetic on many words. A carry stays in the flags only while nothing comes between, so the chains have more words
// than there are registers, and other work and other readers among their steps.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";

const constants = ["0", "1", "1<<32 - 1", "1<<32 + 1", "1 << 63", "1<<64 - 1"];

function chains(s: Scope): string {
  const { random } = s;
  const [words, flags] = [random.some(3, 30, () => s.name()), [s.name(), s.name()]];
  const word = () => random.pick(words);
  const operand = () => (random.oneIn(5) ? random.pick(constants) : word());
  const orBlank = (name: string) => (random.oneIn(8) ? "_" : name);
  const chain = () => {
    const [carry, other] = random.oneIn(2) ? flags : flags.toReversed();
    const name = random.pick(["Add64", "Sub64"]);
    const step = (into: string) => `${orBlank(word())}, ${carry} = bits.${name}(${operand()}, ${operand()}, ${into})`;
    const aside = () =>
      random.pick([
        `${word()} += ${carry}`,
        `${word()} -= ${carry}`,
        `${word()} = ${carry} + ${random.pick([word(), other, carry])}`,
        `${word()} = ${carry} - ${word()}`,
        `${word()} &= -${carry}`,
        `${word()} = uint64(octets[${carry}])`,
        `${word()}, ${word()} = bits.Mul64(${word()}, ${operand()})`,
        `${other} = ${carry}`,
      ]);
    const rest = random.some(1, 6, () => (random.oneIn(4) ? aside() : step(carry)));
    return [step(random.pick(["0", "0", carry, other])), ...rest, aside()].map(statement).join("");
  };
  const all = [...words, ...flags];
  const start = all.map((name) => (flags.includes(name) ? "uint64(next() & 1)" : "uint64(next() >> (next() & 64))"));
  const body = random.some(1, 5, chain).join("");
  const seen = random.oneIn(2) ? words : all;
  return (
    `{\n${all.join(", ")} := ${start.join(", ")}\n_, _ = ${flags.join(", ")}\n` +
    `${random.oneIn(3) ? `for range upTo(3) {\n${body}}\n` : body}` +
    `for _, word := range [...]uint64{${seen.join(", ")}} { see(word) }\n}`
  );
}

export const carries: Forms = [[1, chains]];
