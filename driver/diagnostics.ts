// Prints mistakes in the source as go does: paths relative to the current folder, and ten of them unless asked for all.

import { isAbsolute, relative } from "node:path";
import type { Diagnostic } from "../frontend/source.ts";

const errorLimit = 10;

export function shortPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const below = relative(process.cwd(), path);
  if (below.length >= path.length) return path;
  return below.includes("/") ? below : `./${below}`;
}

export function formatDiagnostics(diagnostics: readonly Diagnostic[], all: boolean): string[] {
  const place = ({ file, line, column }: Diagnostic) => `${shortPath(file)}:${line}${column > 0 ? `:${column}` : ""}`;
  // A message may name a second place, such as an earlier declaration.
  const shorten = (message: string) => message.replace(/(?<=\s)\/\S+\.go(?=:\d)/g, shortPath);
  const shown = all ? diagnostics : diagnostics.slice(0, errorLimit);
  const lines = shown.map((diagnostic) => `${place(diagnostic)}: ${shorten(diagnostic.message)}`);
  if (shown.length < diagnostics.length) lines.push(`${place(shown[errorLimit - 1])}: too many errors`);
  return lines;
}
