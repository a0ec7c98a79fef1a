// Data symbols: globals, string bytes, funcvals, descriptors. Plain records, so that they can be cached as JSON.

import type { Layout } from "../ssa/ir.ts";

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
    };

export interface DataSymbol {
  readonly name: string;
  readonly size: number;
  readonly align: number;
  readonly readOnly: boolean;
  /** Other packages may define the same symbol; one is linked. */
  readonly shared: boolean;
  /** By ascending offset, without overlap. The gaps are zero. */
  readonly contents: readonly Datum[];
  /** Set for writable data that can hold pointers, which the collector scans. */
  readonly roots: Layout | null;
  /** For the descriptor of an unnamed composite type: its string, by which `go:typelinks` is sorted. */
  readonly typelink: string | null;
}
