// The tokens of Go's assembly. Comments and spaces are dropped, and the end of a line is a token.

import { CompileError } from "../frontend/syntax/source.ts";

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Token extends Place {
  readonly text: string;
  /** Whether space comes before it, which tells a macro's parameters from a body in parentheses. */
  readonly isSpaced: boolean;
}

export function fail({ file, line }: Place, message: string): never {
  throw new CompileError([{ file, line, column: 0, message }]);
}

const pattern = new RegExp(
  [
    /([ \t\r\f\v\uFEFF]+|\/\/[^\n]*|\/\*[\s\S]*?\*\/)/,
    /[\p{L}_·∕][\p{L}\p{Nd}_·∕]*/u,
    /0[xXbBoO][\da-fA-F_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/,
    /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/,
    /\/\*|<<|>>|->|@>|[\s\S]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

export const isName = (text: string): boolean => /^[\p{L}_·∕]/u.test(text);

/** The last token always ends a line. */
export function tokenise(file: string, source: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  let isSpaced = false;
  for (const [text, blank] of `${source}\n`.matchAll(pattern)) {
    if (text === "/*") fail({ file, line }, "comment not terminated");
    if (blank === undefined) tokens.push({ text, file, line, isSpaced });
    isSpaced = blank !== undefined;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
  }
  return tokens;
}
