// Causes that the user accepts: by --allow everywhere, and by `//funcval:allow` on a line or in a function's comment.

import { sourceName, symbolsNamed } from "../names.ts";
import type { Place } from "../record/facts.ts";
import { causeKinds, type Spot } from "./causes.ts";

const directive = /(?:^|\s)\/\/funcval:allow(?:\s+(.*?))?(?:\s+\/\/.*)?$/;

/** A function is told from a misspelt kind by the dot after its package. */
export function parseAllowances(list: string, refuse: (message: string) => Error): string[] {
  const names = list.split(/[\s,]+/).filter((name) => name !== "");
  const wrong = names.find((name) => !name.includes(".") && !causeKinds.some((kind) => kind === name));
  if (wrong === undefined && names.length > 0) return names;
  const complaint = wrong === undefined ? "name what to allow" : `there is no cause ${wrong}`;
  throw refuse(`${complaint}: the causes are ${causeKinds.join(", ")}, and functions as in pkg.Name`);
}

export class Allowances {
  private readonly files = new Map<string, ReadonlyMap<number, readonly string[]>>();

  constructor(
    readonly everywhere: readonly string[],
    private readonly linesOf: (file: string) => readonly string[],
    private readonly refuse: (place: Place, message: string) => Error,
  ) {}

  /** What is allowed at the spot, and in whatever is called from there. */
  at({ places }: Spot, inherited: readonly string[]): readonly string[] {
    const added = places.flatMap((place) => this.onLine(place));
    return added.length === 0 ? inherited : [...new Set([...inherited, ...added])].sort();
  }

  private onLine({ file, line }: Place): readonly string[] {
    const known = this.files.get(file) ?? this.read(file);
    this.files.set(file, known);
    return known.get(line) ?? [];
  }

  /** A comment on its own line applies to the next line of code, or to all of a function that starts there. */
  private read(file: string): Map<number, readonly string[]> {
    const allowed = new Map<number, readonly string[]>();
    let [waiting, ofFunction]: string[][] = [[], []];
    for (const [index, text] of this.linesOf(file).entries()) {
      const found = text.includes("//funcval:allow") ? directive.exec(text) : null;
      const refuse = (message: string) =>
        this.refuse({ file, line: index + 1, column: text.indexOf("//funcval:") + 1 }, message);
      if (found !== null) waiting = [...waiting, ...parseAllowances(found[1] ?? "", refuse)];
      if (/^\s*\/\//.test(text)) continue;
      if (/^(func|var|type|const)\b/.test(text)) ofFunction = waiting;
      if (waiting.length + ofFunction.length > 0) allowed.set(index + 1, [...ofFunction, ...waiting]);
      waiting = [];
    }
    return allowed;
  }
}

/** The allowance that names one of these functions. */
export const allowedCallOf = (allowed: readonly string[], symbols: readonly string[]): string | undefined =>
  allowed.find(
    (name) => name.includes(".") && symbols.length > 0 && symbolsNamed(name, symbols.map(sourceName)).length > 0,
  );
