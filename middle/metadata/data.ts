// Data symbols: globals, string bytes, funcvals, descriptors. Plain records, so that they can be cached as JSON.

import type { Item } from "./items.ts";

export type Datum =
  /** One character for each byte. */
  | { readonly kind: "bytes"; readonly offset: number; readonly bytes: string }
  /** An absolute address, in 8 bytes or in 4. */
  | {
      readonly kind: "address";
      readonly offset: number;
      readonly size: 4 | 8;
      readonly symbol: string;
      readonly addend: number;
    }
  /**
   * An address in a descriptor's method table (4 bytes) or an itab (8 bytes). It keeps `symbol` linked only if some
   * linked `LoadMethod` has this `key`, or if the method is exported and a linked function reflects on methods.
   * When `symbol` is not linked, 4 bytes hold -1 and 8 bytes hold `runtime.unreachableMethod`.
   */
  | {
      readonly kind: "method";
      readonly offset: number;
      readonly size: 4 | 8;
      readonly symbol: string;
      readonly key: string;
      readonly exported: boolean;
      /** The item that defines `symbol` if it is wanted. Null if it is defined with the table. */
      readonly item: Item | null;
    }
  /** The whole of an embedded file, which only the assembler reads. */
  | { readonly kind: "file"; readonly offset: number; readonly length: number; readonly digest: string };

export const endOf = (datum: Datum): number =>
  datum.offset + (datum.kind === "bytes" ? datum.bytes.length : datum.kind === "file" ? datum.length : datum.size);

/**
 * The symbol whose address the optimiser may read here, or null. A descriptor shows none, and nor does a method that may
 * never be compiled: what a function compiles to must not depend on what else a build happened to want.
 */
export function visibleAddress({ name, readOnly }: DataSymbol, datum: Datum): string | null {
  if (datum.kind === "bytes" || datum.kind === "file" || datum.size !== 8 || !readOnly) return null;
  return name.startsWith("type:") || (datum.kind === "method" && datum.item !== null) ? null : datum.symbol;
}

/**
 * Whether the offset may be part of a symbol's relocation in code. Symbols lie above 64 KiB and end 16 MiB below 2 GiB,
 * and a constant index that fails its check can be anything.
 */
export const isNearSymbol = (offset: number): boolean => offset > -(2 ** 16) && offset < 2 ** 24;

/** gc's linker aligns a variable to its size, up to 32 bytes. Assembly that uses one as a vector relies on that. */
export const variableAlignment = (size: number): number => (size >= 32 ? 32 : 2 ** Math.floor(Math.log2(size || 1)));

/** A read-only table whose elements are their own indexes. */
export const smallValues = "runtime.staticuint64s";

export interface DataSymbol {
  readonly name: string;
  readonly size: number;
  readonly align: number;
  readonly readOnly: boolean;
  /** Other packages may define the same symbol; one is linked. */
  readonly shared: boolean;
  /** By ascending offset, without overlap. The gaps are zero. */
  readonly contents: readonly Datum[];
  /** For writable data that can hold pointers, which the collector scans: the symbol of its layout. */
  readonly roots: string | null;
  /** For the descriptor of an unnamed composite type: its string, by which `go:typelinks` is sorted. */
  readonly typelink: string | null;
}
