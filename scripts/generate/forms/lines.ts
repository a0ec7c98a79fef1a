// The lines at which deferred calls find their callers, at a return and in a panic.

import type { Forms, Scope } from "../scope.ts";

/** With so few returns and defers, and none in a loop, gc makes the calls at the return statement. */
function deferredLine(s: Scope): string {
  const { random } = s;
  const defer = () => (random.oneIn(3) ? "if n != 1 { defer seeLineIs(&line) }" : "defer seeLineIs(&line)");
  const body = [...random.some(1, 3, defer), ...random.some(1, 3, (i) => `if n == ${i} {\nreturn thisLine()\n}`)];
  if (random.oneIn(3)) body.push("for i := range upTo(2) { n += i }");
  return `opaque(func(n int) (line int) {\n${body.join("\n")}\nreturn thisLine()\n})(${s.of("Small", 0)})`;
}

/** A send panics at its own line if it is the only case, and otherwise at the `select`. */
function selectLine(s: Scope): string {
  const others = s.random.pick(["", "default:\n", "case <-chan int(nil):\n"]);
  return `opaque(func() {\ndefer seePanicLine()\nc := make(chan int)\nclose(c)\nselect {\ncase c <- 1:\n${others}}\n})()`;
}

export const lines: Forms = [
  [3, deferredLine],
  [1, selectLine],
];
