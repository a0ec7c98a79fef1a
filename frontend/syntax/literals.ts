// The lexical grammar of numbers and escapes. The scanner finds where a literal ends; this file says if it is valid.

const digits = (digit: string) => `[${digit}](?:_?[${digit}])*`;
const decimal = digits("0-9");
const hex = digits("0-9a-f");
const prefixedInteger = `0(?:b_?${digits("01")}|o_?${digits("0-7")}|x_?${hex})`;
const exponent = `[+-]?${decimal}`;
const decimalFloat = `(?:${decimal}\\.(?:${decimal})?|\\.${decimal})(?:e${exponent})?|${decimal}e${exponent}`;
const hexFloat = `0x(?:_?${hex}(?:\\.(?:${hex})?)?|\\.${hex})p${exponent}`;

const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`, "i");
const intLiteral = whole(`[1-9](?:_?[0-9])*|0(?:_?[0-7])*|${prefixedInteger}`);
const floatLiteral = whole(`${decimalFloat}|${hexFloat}`);
const imaginaryLiteral = whole(`(?:${decimal}|${prefixedInteger}|${decimalFloat}|${hexFloat})i`);

/** Null if the text is no number. */
export function classifyNumber(text: string): "int" | "float" | "imaginary" | null {
  if (intLiteral.test(text)) return "int";
  if (floatLiteral.test(text)) return "float";
  return imaginaryLiteral.test(text) ? "imaginary" : null;
}

/** Says what is wrong with a number that `classifyNumber` refused. */
export function numberFault(text: string): string {
  if (classifyNumber(text.replaceAll("_", "")) !== null) return "'_' must separate successive digits";
  const stray = /^0b[01_]*([2-9])/i.exec(text) ?? /^0o?[0-7_]*([89])[\d_]*$/i.exec(text);
  if (stray) return `invalid digit '${stray[1]}' in ${/^0b/i.test(text) ? "binary" : "octal"} literal`;
  if (/^0[box][_.]*i?$/i.test(text)) return `number ${text} has no digits`;
  if (/^0x[^p]*\.[^p]*$/i.test(text)) return "hexadecimal mantissa requires a 'p' exponent";
  if (/[ep][+-]?i?$/i.test(text)) return "exponent has no digits";
  return `malformed number ${text}`;
}

/** The escapes of one letter, and the characters that they stand for. */
export const letterEscapes: ReadonlyMap<string, string> = new Map([
  ["a", "\x07"],
  ["b", "\b"],
  ["f", "\f"],
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ["v", "\v"],
  ["\\", "\\"],
]);

/** Matches each escape of a quoted literal, valid or not, and captures what follows the backslash. */
export const escapePattern = /\\([0-7]{3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)/gsu;

/** The byte or code point of an escape, given without its backslash. */
export function escapeValue(body: string): number {
  if (body.length === 1) return (letterEscapes.get(body) ?? body).charCodeAt(0);
  return /^[xuU]/.test(body) ? Number.parseInt(body.slice(1), 16) : Number.parseInt(body, 8);
}

export function isCodePoint(code: number): boolean {
  return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

function escapeFault(body: string, quote: string): string | null {
  if (body.length < 3) {
    if (body === quote || letterEscapes.has(body)) return null;
    return /[0-7xuU]/.test(body) ? `too few digits in escape \\${body}` : `unknown escape \\${body}`;
  }
  const value = escapeValue(body);
  if (/^[uU]/.test(body)) return isCodePoint(value) ? null : `escape \\${body} is not a valid Unicode code point`;
  return value > 255 ? `octal escape \\${body} is more than 255` : null;
}

/** The first fault of a rune or interpreted string that has both its quotes, or null. */
export function quotedFault(text: string): string | null {
  const quote = text[0];
  if (text.includes("\\")) {
    for (const match of text.matchAll(escapePattern)) {
      const fault = escapeFault(match[1], quote);
      if (fault !== null) return fault;
    }
  }
  if (quote === '"' || text.length === 3) return null;
  const characters = [...text.slice(1, -1).replace(escapePattern, "?")].length;
  if (characters === 0) return "empty rune literal or unescaped ' in rune literal";
  return characters > 1 ? "more than one character in rune literal" : null;
}
