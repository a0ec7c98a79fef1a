// Makes a Go file of some declarations and the part of prelude.go that they need.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

/** All that a file can need. The prelude uses package reflect only for the patterns of package unsafe. */
export const imports = ["math/bits", "reflect", "runtime", "runtime/debug", "sync/atomic", "syscall", "unsafe"];

const withoutComments = (text: string) => text.replace(/\/\/.*/g, "");

const prelude = readFileSync(new URL("prelude.go", import.meta.url), "utf8")
  .replace(/^[\s\S]*?\nimport \([^)]*\)\n/, "")
  .split(/\n\n(?=\S)/)
  .map((text) => ({
    text,
    // A method is needed with its type.
    names: [...text.matchAll(/^(?:func \(\w+ \*?|func |type |var )(\w+)/gm)].map((match) => match[1]),
  }));

export function withPrelude(own: string): string {
  const needed = new Set([own]);
  for (const user of needed) {
    const words = new Set(withoutComments(user).match(/\w+/g));
    for (const { text, names } of prelude) if (names.some((name) => words.has(name))) needed.add(text);
  }
  const body = [own, ...prelude.map(({ text }) => text).filter((text) => needed.has(text))].join("\n\n");
  const used = imports.filter((name) => withoutComments(body).includes(`${basename(name)}.`));
  return `package main\n\n${used.map((name) => `import "${name}"\n`).join("")}\n${body}\n`;
}
