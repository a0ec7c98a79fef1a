// Spells names and bytes so that both GNU as and clang read them as text.

const plainName = /^[A-Za-z_][\w.]*$/;

// Inside quotes the two assemblers disagree on `"` and `\`, and `@` starts a relocation or a version. A leading `%`
// makes a register, and a leading `.` a local label or a section. The backquote is the escape, as Go names lack it.
const unspellable = /["\\@`]|[^ -~\u00a0-\u{10ffff}]|^[%.]/gu;

const escapeCharacter = (character: string): string => `\`${character.charCodeAt(0).toString(16).padStart(2, "0")}`;

/** Distinct names stay distinct, and all but the characters above reach the symbol table as they are. */
export function asmSymbol(name: string): string {
  return plainName.test(name) ? name : `"${name.replace(unspellable, escapeCharacter)}"`;
}

export function withOffset(symbol: string, offset: number): string {
  return offset === 0 ? symbol : `${symbol}${offset > 0 ? "+" : ""}${offset}`;
}

const octalEscapes = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(8).padStart(3, "0")}`);

/** `bytes` has one character for each byte. */
export function asmBytes(bytes: string): string {
  return `"${bytes.replace(/[^ -~]|["\\]/g, (byte) => octalEscapes[byte.charCodeAt(0)])}"`;
}

export const asmText = (text: string): string =>
  /[^ -~]|["\\]/.test(text) ? asmBytes(Buffer.from(text).toString("latin1")) : `"${text}"`;
