// The events of -json, as go writes them.

import { SourceErrors } from "../errors.ts";

export const eventLine = (event: object): string => `${JSON.stringify(event)}\n`;

/** `subject` is the package to blame where the failure names none. `failed` is the first that is blamed. */
export function buildEventsOf(error: Error, subject: string): { text: string; failed: string } {
  const parts = error instanceof SourceErrors ? error.mistakes : [{ lines: [error.message], importPath: subject }];
  const events = parts.flatMap(({ importPath: ImportPath = subject, lines }) => [
    ...[...(lines[0].startsWith("# ") ? [] : [`# ${ImportPath}`]), ...lines].map((line) => ({
      ImportPath,
      Action: "build-output",
      Output: `${line}\n`,
    })),
    { ImportPath, Action: "build-fail" },
  ]);
  return { text: events.map(eventLine).join(""), failed: events[0].ImportPath };
}
