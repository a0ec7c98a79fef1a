// Constants as text, for messages and for type descriptors.

import { letterEscapes } from "../syntax/literals.ts";
import { characterLength } from "../syntax/scanner/encoding.ts";
import { abs, bitLength, type Fraction } from "./fraction.ts";
import type { Constant } from "./value.ts";

const longestString = 72;

/** Long strings are cut short, and floats have six digits. */
export function constantString(x: Constant): string {
  switch (x.kind) {
    case "bool":
    case "int":
      return String(x.value);
    case "string":
      return x.value.length > longestString ? `${quote(x.value.slice(0, longestString))}...` : quote(x.value);
    case "float":
      return fractionString(x);
    case "complex":
      return `(${constantString(x.re)} + ${constantString(x.im)}i)`;
    case "unknown":
      return "unknown";
  }
}

/** Works with logarithms, as the value may be far outside the range of a number. */
function fractionString({ num, den }: Fraction): string {
  if (num === 0n) return "0";
  const logarithm = log10(abs(num)) - log10(den);
  const power = Math.floor(logarithm);
  const [digits, carry] = (10 ** (logarithm - power)).toExponential(5).split("e");
  const exponent = power + Number(carry);
  const sign = num < 0n ? "-" : "";
  if (exponent >= -4 && exponent < 6) return `${sign}${Number(`${digits}e${exponent}`)}`;
  return `${sign}${Number(digits)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function log10(x: bigint): number {
  const dropped = Math.max(bitLength(x) - 64, 0);
  return Math.log10(Number(x >> BigInt(dropped))) + dropped * Math.log10(2);
}

const shortEscapes = new Map([...letterEscapes].map(([letter, character]) => [character, `\\${letter}`]));
const hexDigits = (code: number, width: number) => code.toString(16).padStart(width, "0");

/** As strconv.Quote. It takes one character for each byte, and gives ordinary text. */
export function quote(bytes: string): string {
  const buffer = Buffer.from(bytes, "latin1");
  let text = "";
  for (let offset = 0; offset < buffer.length; ) {
    const length = characterLength(buffer, offset);
    if (length === 0) text += `\\x${hexDigits(buffer[offset], 2)}`;
    else text += quoteCharacter(buffer.toString("utf8", offset, offset + length));
    offset += Math.max(length, 1);
  }
  return `"${text}"`;
}

function quoteCharacter(character: string): string {
  const short = character === '"' ? '\\"' : shortEscapes.get(character);
  if (short !== undefined) return short;
  if (/[\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x80) return `\\x${hexDigits(code, 2)}`;
  return code <= 0xffff ? `\\u${hexDigits(code, 4)}` : `\\U${hexDigits(code, 8)}`;
}
