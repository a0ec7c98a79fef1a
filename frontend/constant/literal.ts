// The values of literals that the scanner has accepted.

import type { BasicLit } from "../syntax/ast.ts";
import { escapePattern, escapeValue, isCodePoint } from "../syntax/literals.ts";
import { maxExponent } from "./fraction.ts";
import { type Constant, makeComplex, makeFloat, makeInt, makeString, unknown } from "./value.ts";

/** gc's limit on the characters of a number. */
const longestNumber = 10_000;

/** Tables in the source have a great many of these, and few different ones. */
const shortIntegers = new Map<string, Constant>();
const longestShortInteger = "0xffff".length;

/** Unknown for a number that is too long or too large to work with. */
export function fromLiteral(literal: BasicLit["literal"], text: string): Constant {
  if (literal === "string") return makeString(stringValue(text));
  if (literal === "rune") return makeInt(BigInt(runeValue(text.slice(1, -1))));
  if (literal !== "int" || text.length > longestShortInteger) return numberValue(literal, text);
  let value = shortIntegers.get(text);
  if (value === undefined) {
    value = numberValue(literal, text);
    shortIntegers.set(text, value);
  }
  return value;
}

function numberValue(literal: BasicLit["literal"], text: string): Constant {
  if (text.length > longestNumber) return unknown;
  const number = text.replaceAll("_", "").toLowerCase();
  if (literal === "int") return makeInt(BigInt(/^0\d/.test(number) ? `0o${number}` : number));
  return literal === "float" ? floatValue(number) : makeComplex(makeInt(0n), floatValue(number.slice(0, -1)));
}

/** Also reads the integer before an `i`, where a leading 0 does not mean octal. */
function floatValue(number: string): Constant {
  if (/^0[bo]/.test(number)) return makeFloat(BigInt(number), 1n);
  const hex = number.startsWith("0x");
  const [digits, written = "0"] = number.split(hex ? "p" : "e");
  const [whole, fraction = ""] = digits.split(".");
  const mantissa = BigInt(whole + fraction);
  const exponent = Number(written) - fraction.length * (hex ? 4 : 1);
  const binaryExponent = hex ? exponent : exponent * Math.log2(10);
  if (mantissa === 0n || binaryExponent < -maxExponent) return makeFloat(0n, 1n);
  if (binaryExponent > maxExponent) return unknown;
  const scale = (hex ? 2n : 10n) ** BigInt(Math.abs(exponent));
  return exponent < 0 ? makeFloat(mantissa, scale) : makeFloat(mantissa * scale, 1n);
}

function runeValue(body: string): number {
  return body.startsWith("\\") ? escapeValue(body.slice(1)) : (body.codePointAt(0) ?? 0);
}

function stringValue(text: string): string {
  if (!/[^ -[\]-~]/.test(text)) return text.slice(1, -1);
  const bytes = utf8Bytes(text.slice(1, -1));
  if (text.startsWith("`")) return bytes.replaceAll("\r", "");
  return bytes.replace(escapePattern, (_, body: string) =>
    body[0] === "u" || body[0] === "U" ? encodeRune(escapeValue(body)) : String.fromCharCode(escapeValue(body)),
  );
}

function utf8Bytes(text: string): string {
  return Buffer.from(text, "utf8").toString("latin1");
}

/** UTF-8, one character for each byte. What is no code point becomes U+FFFD. */
export function encodeRune(code: number): string {
  return utf8Bytes(String.fromCodePoint(isCodePoint(code) ? code : 0xfffd));
}
