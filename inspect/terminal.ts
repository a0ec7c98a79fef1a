// Laying text out for a terminal. Colour is added last, to text that has already been cut to its width.

import type { ShortPath } from "./phrases.ts";

/** How reports are shown, and their only way to the user's files. */
export interface View {
  readonly width: number;
  readonly colour: boolean;
  readonly shortPath: ShortPath;
  /** Empty for a file that cannot be read. */
  linesOf(file: string): readonly string[];
}

const styles = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof styles;

export const paint = (view: View, style: Style, text: string): string =>
  view.colour ? `\x1b[${styles[style]}m${text}\x1b[0m` : text;

const wide =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/u;
const columnsOf = (character: string): number =>
  character < "\u0300" ? 1 : wide.test(character) ? 2 : /\p{M}/u.test(character) ? 0 : 1;
export const widthOf = (text: string): number => [...text].reduce((sum, character) => sum + columnsOf(character), 0);

/** A control character in the source must not reach the terminal. */
const printable = (text: string): string => text.replaceAll("\t", "    ").replace(/\p{Cc}/gu, "\ufffd");

export function clip(text: string, width: number): string {
  const plain = printable(text);
  if (widthOf(plain) <= width) return plain;
  let kept = "";
  let used = 1;
  for (const character of plain) {
    used += columnsOf(character);
    if (used > width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Exactly `width` columns. */
export function cell(text: string, width: number): string {
  const clipped = clip(text, width);
  return clipped + " ".repeat(Math.max(width - widthOf(clipped), 0));
}

/** Breaks at blanks, and inside a word only if it is too long for a line. Later lines are indented by `hanging` more. */
export function wrap(text: string, indent: number, width: number, hanging = 2): string[] {
  const room = Math.max(width - indent - hanging, 10);
  const words = printable(text).match(new RegExp(`\\S{1,${room}}`, "gu")) ?? [];
  const lines = [" ".repeat(indent) + (words[0] ?? "")];
  for (const word of words.slice(1)) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(" ".repeat(indent + hanging) + word);
  }
  return lines;
}

export const sourceLine = (view: View, { file, line }: { file: string; line: number }): string =>
  view.linesOf(file)[line - 1]?.trim() ?? "";
