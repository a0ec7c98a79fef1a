// Encodes single instructions with keystone-wasm, which is loaded only here and only on demand.
// Keystone knows no outside symbols, so each is replaced by a stand-in, and its place is reported as a relocation.

import type { Arch } from "../../middle/ssa/signature.ts";
import { encodeNewer } from "./evex.ts";
import { splitOperands } from "./instruction.ts";

/** Bytes that the linker fills in, wholly or in part. Its bits are zero here, as in an object file. */
export interface Relocation {
  readonly offset: number;
  readonly size: number;
  readonly symbol: string;
}

export interface Encoding {
  readonly bytes: Uint8Array;
  readonly relocations: readonly Relocation[];
}

export interface Encoder {
  readonly arch: Arch;
  /** An instruction in GNU syntax, other than a branch within the function. */
  encode(text: string): Encoding;
  /** `head` is the branch up to its target, which is `distance` bytes from its start. */
  branch(head: string, distance: number): Uint8Array;
}

type Assemble = (text: string) => Uint8Array;

/** Where every instruction is taken to be. It is aligned to a page, for `adrp`. */
const origin = 0x1000_0000;
/** Stand-ins count up from here. They need all four bytes, as an address does. */
const standIn = 0x7b5d_3e10;
const symbolWithOffset = String.raw`(?:"[^"]*"|[A-Za-z_.][\w.]*)(?:[+-]\d+)?`;
const amd64Tokens = new RegExp(
  String.raw`%\w+|\{z\}|\$\((${symbolWithOffset})\)|(${symbolWithOffset})|(\d+)(?![\d)])`,
  "g",
);
const hex = (value: number | bigint): string => `0x${value.toString(16)}`;

function encodeAmd64(assemble: Assemble, text: string): Encoding {
  const [, mnemonic, operands] = /^((?:lock |rep )?\S+) ?(.*)$/.exec(text) ?? [];
  if (/^(call|j\w+)$/.test(mnemonic) && !operands.startsWith("*")) {
    const bytes = assemble(`${mnemonic} ${hex(origin + 0x10_0000)}`);
    return { bytes: bytes.fill(0, -4), relocations: [{ offset: bytes.length - 4, size: 4, symbol: operands }] };
  }
  const symbols: string[] = [];
  // In AT&T syntax keystone reads every number as hexadecimal.
  const numeric = operands.replace(amd64Tokens, (token, immediate?: string, plain?: string, digits?: string) => {
    if (digits !== undefined) return hex(BigInt(digits));
    const symbol = immediate ?? plain;
    return symbol === undefined ? token : (immediate ? "$" : "") + hex(standIn + symbols.push(symbol));
  });
  const bytes = Buffer.from(encodeNewer(mnemonic, splitOperands(numeric)) ?? assemble(`${mnemonic} ${numeric}`));
  const relocations = symbols.map((symbol, index) => {
    const offset = bytes.lastIndexOf(new Uint8Array(Uint32Array.of(standIn + index + 1).buffer));
    if (offset < 0) throw new Error(`no place for ${symbol} in the bytes of "${text}"`);
    bytes.fill(0, offset, offset + 4);
    return { offset, size: 4, symbol };
  });
  return { bytes, relocations };
}

function encodeArm64(assemble: Assemble, text: string): Encoding {
  const relocated = (stripped: string, symbol: string) => ({
    bytes: assemble(stripped),
    relocations: [{ offset: 0, size: 4, symbol }],
  });
  const whole = /^(bl? |adrp \w+, )(.*)$/.exec(text);
  if (whole !== null) return relocated(`${whole[1]}#${hex(origin)}`, whole[2]);
  const low = new RegExp(`#?:lo12:(${symbolWithOffset})`).exec(text);
  return low === null ? { bytes: assemble(text), relocations: [] } : relocated(text.replace(low[0], "#0"), low[1]);
}

function memoised<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

export async function loadEncoder(arch: Arch): Promise<Encoder> {
  const { Const, Keystone, loadKeystone } = await import("keystone-wasm");
  await loadKeystone();
  const isAmd64 = arch === "amd64";
  const keystone = isAmd64
    ? new Keystone(Const.KS_ARCH_X86, Const.KS_MODE_64)
    : new Keystone(Const.KS_ARCH_ARM64, Const.KS_MODE_LITTLE_ENDIAN);
  if (isAmd64) keystone.setOption(Const.KS_OPT_SYNTAX, Const.KS_OPT_SYNTAX_ATT);
  const assemble = memoised((text) => {
    try {
      const bytes = keystone.asm(text, { address: origin });
      if (bytes.length === 0) throw new Error("no bytes");
      return bytes;
    } catch (cause) {
      throw new Error(`keystone cannot encode "${text}"`, { cause });
    }
  });
  return {
    arch,
    encode: memoised((text) => (isAmd64 ? encodeAmd64 : encodeArm64)((line) => assemble(line).slice(), text)),
    branch: (head, distance) => assemble(`${head}${isAmd64 ? "" : "#"}${hex(origin + distance)}`).slice(),
  };
}
