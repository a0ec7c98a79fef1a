// Encodes the instructions of AVX-512, of which keystone knows only the first set, and the others that came after it.

import { opcodes } from "./evex-opcodes.ts";

interface Memory {
  /** Null from the next instruction. */
  readonly base: number | null;
  readonly index: number | null;
  readonly scale: number;
  readonly displacement: number;
}

const generalNames = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const vectorSizes: Readonly<Record<string, number>> = { x: 16, y: 32, z: 64 };
const laneSizes: Readonly<Record<string, number>> = { b: 1, w: 2, d: 4, q: 8, s: 4 };

const numberOf = (register: string): number =>
  Number(/\d+/.exec(register)?.[0] ?? generalNames.indexOf(register.slice(-2)));
const isMemory = (operand: string): boolean => operand.includes("(");
const isGeneral = (operand: string): boolean => /^%[er]/.test(operand);

function memoryOf(operand: string): Memory | null {
  const [, displacement, base, index, scale = "1"] = /^(.*)\((%\w+)?(?:,(%\w+),(\w+))?\)$/.exec(operand) ?? [];
  if (displacement === undefined) return null;
  const number = displacement.startsWith("-") ? -Number(displacement.slice(1)) : Number(displacement);
  // Without a base there is an index.
  const baseNumber = base === undefined || base === "%rip" ? null : numberOf(base);
  return {
    base: baseNumber,
    index: index === undefined ? null : numberOf(index),
    scale: Number(scale),
    displacement: number,
  };
}

/** The unit of a short displacement, which is the size of the operand in memory. */
function unitOf(mnemonic: string, size: number): number {
  const [, from, to] = /^vpmov[sz]x(\w)(\w)$/.exec(mnemonic) ?? [];
  if (from !== undefined) return (size * laneSizes[from]) / laneSizes[to];
  if (/^vbroadcasts/.test(mnemonic)) return mnemonic.endsWith("d") ? 8 : 4;
  return /^vinsert|^vcvtt?(ps2u?qq|(ps|u?dq)2pd)$/.test(mnemonic) ? size / 2 : size;
}

/** The ModRM byte and what follows it. */
function addressBytes(register: number, { base, index, scale, displacement }: Memory, unit: number): number[] {
  const long = [...new Uint8Array(Int32Array.of(displacement).buffer)];
  const steps = displacement / unit;
  const isShort = Number.isInteger(steps) && steps >= -128 && steps < 128;
  const mode = base === null || (displacement === 0 && (base & 7) !== 5) ? 0 : isShort ? 1 : 2;
  const rest = base === null || mode === 2 ? long : mode === 1 ? [steps & 255] : [];
  const first = (mode << 6) | ((register & 7) << 3);
  if (index === null && ((base ?? 5) & 7) !== 4) return [first | ((base ?? 5) & 7), ...rest];
  return [first | 4, (Math.log2(scale) << 6) | (((index ?? 4) & 7) << 3) | ((base ?? 5) & 7), ...rest];
}

/** Operands are in AT&T's order, with numbers for symbols. Null for an instruction that keystone knows. */
export function encodeNewer(mnemonic: string, written: readonly string[]): Uint8Array | null {
  const mask = Number(/\{%k(\d)\}/.exec(written.join())?.[1] ?? 0);
  const zeroes = written.join().endsWith("{z}");
  const immediate = written[0]?.startsWith("$") ? [Number(written[0].slice(1))] : [];
  const operands = written.slice(immediate.length).map((operand) => operand.replace(/\{.*/, ""));
  const size = Math.max(16, ...operands.map((operand) => vectorSizes[/^%(\w)mm/.exec(operand)?.[1] ?? ""] ?? 0));
  const variant = isMemory(operands.at(-1) ?? "")
    ? "store"
    : operands.some(isGeneral)
      ? `general${operands.findIndex(isGeneral)}`
      : immediate.length > 0
        ? "byte"
        : "";
  const opcode = opcodes.get(`${mnemonic}/${variant}`) ?? opcodes.get(mnemonic);
  const hasMask = written.some((operand) => operand.includes("%k"));
  if (opcode === undefined || !(size === 64 || hasMask || size >= opcode.fromSize)) return null;

  const { map, prefix, isWide, code, extension, isReversed } = opcode;
  const ordered = isReversed ? operands.toReversed() : operands;
  const memory = memoryOf(ordered[0]);
  const [first, ...others] = ordered.map((operand) => (isMemory(operand) ? 0 : numberOf(operand)));
  const register = extension ?? others[others.length - 1];
  const middle = extension !== null || others.length > 1 ? others[0] : 0;
  // The upper bits of the three register numbers, and the middle operand, are stored inverted.
  const upper =
    ~(((register >> 3) << 7) | (((memory?.index ?? 0) >> 3) << 6) | (((memory?.base ?? first) >> 3) << 5)) & 0xe0;
  const common = (Number(isWide) << 7) | ((~middle & 15) << 3) | prefix;
  const isEvex = mnemonic[0] === "v" && (size === 64 || hasMask || mnemonic !== "vpclmulqdq");
  const isLong = mnemonic[0] === "k" ? operands.length === 3 : size === 32;
  let head = [0x62, upper | 0x10 | map, common | 4, (Number(zeroes) << 7) | (Math.log2(size / 16) << 5) | 8 | mask];
  if (!isEvex) head = [0xc4, upper | map, common | (Number(isLong) << 2)];
  if (!isEvex && (head[1] & 0x7f) === 0x61 && !isWide) head = [0xc5, (head[1] & 0x80) | head[2]];
  const address =
    memory === null
      ? [0xc0 | ((register & 7) << 3) | (first & 7)]
      : addressBytes(register, memory, isEvex ? unitOf(mnemonic, size) : 1);
  return Uint8Array.of(...head, code, ...address, ...immediate);
}
