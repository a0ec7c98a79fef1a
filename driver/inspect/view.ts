// Where reports go: standard output, with its width and colour.

import { readFileSync, statSync } from "node:fs";
import type { View } from "../../inspect/terminal.ts";
import { shortPath } from "../report/diagnostics.ts";

const widthOfAFile = 120;
const narrowest = 40;

/** A //line directive can name any file, or none. */
function readLines(file: string): string[] {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8").replace(/\n$/, "").split(/\r?\n/) : [];
  } catch {
    return [];
  }
}

export function standardView(): View {
  const { isTTY, columns } = process.stdout;
  const { COLUMNS, NO_COLOR, TERM } = process.env;
  const files = new Map<string, string[]>();
  const paths = new Map<string, string>();
  const remembered =
    <T>(known: Map<string, T>, compute: (file: string) => T) =>
    (file: string) => {
      const value = known.get(file) ?? compute(file);
      known.set(file, value);
      return value;
    };
  return {
    width: Math.max(Number.parseInt(COLUMNS ?? "", 10) || (isTTY && columns) || widthOfAFile, narrowest),
    colour: Boolean(isTTY) && !NO_COLOR && TERM !== "dumb",
    shortPath: remembered(paths, shortPath),
    linesOf: remembered(files, readLines),
  };
}

/** With an empty line between one section and the next. */
export function printSections(sections: readonly (readonly string[])[]): void {
  const filled = sections.filter((lines) => lines.length > 0);
  process.stdout.write(filled.map((lines) => `${lines.join("\n")}\n`).join("\n"));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
