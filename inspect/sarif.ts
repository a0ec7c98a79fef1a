// Findings as SARIF 2.1.0, which code review shows at their lines.

import type { Cause } from "./account/causes.ts";
import { causeText } from "./explain/print.ts";
import type { Place } from "./record/facts.ts";

export interface Remark {
  readonly rule: keyof typeof rules;
  readonly level: "error" | "warning" | "note";
  readonly text: string;
  readonly pos: Place;
  readonly causes: readonly Cause[];
}

const rules = {
  allocation: "A function allocates on the heap",
  difference: "The two compilers differ in whether a line allocates",
  regression: "A function has become worse by some measure",
};

/** Viewers show only a few. */
const mostRelated = 20;

/** `uriOf` gives a relative reference for a file of the project. */
export function sarifOf(remarks: readonly Remark[], uriOf: (file: string) => string) {
  const located = ({ file, line, column }: Place) => ({
    physicalLocation: {
      artifactLocation: { uri: uriOf(file) },
      region: { startLine: Math.max(line, 1), ...(column > 0 && { startColumn: column }) },
    },
  });
  // Square brackets would be taken for a link.
  const message = (text: string) => ({ text: text.replace(/[[\]\\]/g, "\\$&") });
  const results = remarks.map(({ rule, level, text, pos, causes }) => ({
    ruleId: rule,
    level,
    message: message([text, ...(causes[0]?.advice ?? [])].join(" ")),
    locations: [located(pos)],
    relatedLocations: causes
      .slice(0, mostRelated)
      .map((cause, id) => ({ id, ...located(cause.pos), message: message(causeText(cause)) })),
  }));
  const driver = {
    name: "funcval",
    rules: Object.entries(rules).map(([id, text]) => ({ id, shortDescription: { text } })),
  };
  return { version: "2.1.0", runs: [{ tool: { driver }, results }] };
}
