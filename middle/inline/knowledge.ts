// What the optimiser knows of each symbol. A function that has had its turn is known only through what it exports, so
// that it makes no difference whether it was compiled just now or came from the cache.

import { decodeSummary, type EscapeSummary, encodeSummary } from "../escape/summary.ts";
import { type DataSymbol, smallValues } from "../metadata/data.ts";
import { Decoder, decodeFunc, Encoder, encodeFunc } from "../ssa/encode.ts";
import type { Func } from "../ssa/ir.ts";
import type { Dependencies, FuncExport, Unit } from "../unit.ts";
import { type Callees, type Candidate, decodeCandidate, encodeCandidate } from "./cost.ts";
import { headOf } from "./head.ts";

export interface Knowledge {
  candidate: Candidate | null;
  escapes: EscapeSummary | null;
  /** The slots on which it can be specialised. */
  callbacks: readonly number[];
  /** Its calls are seldom made. */
  isRare: boolean;
  body: Func | null;
  head: Func | null;
  /** On arm64, if gc may inline it: its size to gc's inliner. */
  weight: number | null;
  /** If it also has floats: its body before any were fused, encoded. */
  unfused: string;
  decodedUnfused: Func | null;
}

const nothingKnown = (body: Func | null): Knowledge => ({
  candidate: null,
  escapes: null,
  callbacks: [],
  isRare: false,
  body,
  head: null,
  weight: null,
  unfused: "",
  decodedUnfused: null,
});

export class KnownSymbols implements Callees {
  private readonly funcs = new Map<string, Knowledge>();
  private readonly importedData = new Map<string, DataSymbol | null>();
  readonly ownExports = new Map<string, FuncExport>();
  readonly ownData = new Map<string, DataSymbol>();

  constructor(
    unit: Unit,
    private readonly dependencies: Dependencies,
  ) {
    for (const symbol of unit.data) this.ownData.set(symbol.name, symbol);
  }

  /** Starts a function's turn. */
  open(fn: Func): Knowledge {
    const known = nothingKnown(fn);
    this.funcs.set(fn.name, known);
    return known;
  }

  func(symbol: string): Knowledge {
    let known = this.funcs.get(symbol);
    if (known === undefined) {
      known = nothingKnown(null);
      const text = this.ownExports.get(symbol)?.summary ?? this.dependencies.summary(symbol);
      if (text !== null) {
        const input = new Decoder(text);
        known.escapes = decodeSummary(input);
        known.candidate = input.flag() ? decodeCandidate(input) : null;
        known.callbacks = input.list(() => input.number());
        known.isRare = input.flag();
        known.weight = input.flag() ? input.number() : null;
        if (known.weight !== null) known.unfused = input.name();
      }
      this.funcs.set(symbol, known);
    }
    return known;
  }

  candidate(symbol: string): Candidate | null {
    return this.func(symbol).candidate;
  }

  body(symbol: string): Func {
    const known = this.func(symbol);
    if (known.body === null) {
      const text = this.ownExports.get(symbol)?.body ?? this.dependencies.body(symbol);
      if (!text) throw new Error(`the export data has no body for ${symbol}`);
      known.body = decodeFunc(text);
    }
    return known.body;
  }

  head(symbol: string): Func | null {
    const known = this.func(symbol);
    known.head ??= headOf(this.body(symbol));
    return known.head;
  }

  unfusedBody(symbol: string): Func | null {
    const known = this.func(symbol);
    if (known.unfused === "") return null;
    known.decodedUnfused ??= decodeFunc(known.unfused);
    return known.decodedUnfused;
  }

  data(symbol: string): DataSymbol | null {
    // This one is a global, and so need not have been compiled yet.
    if (symbol === smallValues) return null;
    const known = this.ownData.get(symbol) ?? this.importedData.get(symbol);
    if (known !== undefined) return known;
    const data = this.dependencies.data(symbol);
    this.importedData.set(symbol, data);
    return data;
  }

  isStaticFuncval(symbol: string): boolean {
    const data = this.data(symbol);
    return data?.size === 8 && data.readOnly && data.contents[0]?.kind === "address";
  }

  /** Adds a shared symbol to the package, unless it is already there or in a dependency. */
  require(symbol: DataSymbol): void {
    if (!this.ownData.has(symbol.name) && !this.dependencies.defines(symbol.name))
      this.ownData.set(symbol.name, symbol);
  }

  /** Ends a function's turn. Its body is exported only if some call could inline or specialise it. */
  close(fn: Func, escapes: EscapeSummary): void {
    const { candidate, callbacks, isRare, weight, unfused } = this.func(fn.name);
    const out = new Encoder();
    encodeSummary(out, escapes);
    out.flag(candidate !== null);
    if (candidate !== null) encodeCandidate(out, candidate);
    out.list(callbacks, (slot) => out.number(slot));
    out.flag(isRare);
    out.flag(weight !== null);
    if (weight !== null) {
      out.number(weight);
      out.name(unfused);
    }
    const body = candidate === null && callbacks.length === 0 ? "" : encodeFunc(fn);
    this.ownExports.set(fn.name, { summary: out.finish(), body });
    this.funcs.delete(fn.name);
  }
}
