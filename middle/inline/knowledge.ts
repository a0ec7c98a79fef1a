// What the optimiser knows of each symbol: first from the package being compiled, else from export data, which is
// decoded on demand and kept. A function of the package that has not had its turn yet is unknown.

import { decodeSummary, type EscapeSummary, encodeSummary } from "../escape/summary.ts";
import type { DataSymbol } from "../metadata/data.ts";
import { Decoder, decodeFunc, Encoder, encodeFunc } from "../ssa/encode.ts";
import type { Func } from "../ssa/ir.ts";
import type { Dependencies, FuncExport, Unit } from "../unit.ts";
import { type Callees, type Candidate, decodeCandidate, encodeCandidate } from "./cost.ts";

export interface Knowledge {
  candidate: Candidate | null;
  escapes: EscapeSummary | null;
  /** The slots on which it can be specialised. */
  callbacks: readonly number[];
  body: Func | null;
}

export class KnownSymbols implements Callees {
  private readonly funcs = new Map<string, Knowledge>();
  /** The package's own, in order. */
  readonly ownData = new Map<string, DataSymbol>();

  constructor(
    unit: Unit,
    private readonly dependencies: Dependencies,
  ) {
    for (const fn of unit.funcs) this.funcs.set(fn.name, { candidate: null, escapes: null, callbacks: [], body: fn });
    for (const symbol of unit.data) this.ownData.set(symbol.name, symbol);
  }

  func(symbol: string): Knowledge {
    let known = this.funcs.get(symbol);
    if (known === undefined) {
      known = { candidate: null, escapes: null, callbacks: [], body: null };
      const text = this.dependencies.summary(symbol);
      if (text !== null) {
        const input = new Decoder(text);
        known.escapes = decodeSummary(input);
        known.candidate = input.flag() ? decodeCandidate(input) : null;
        known.callbacks = input.list(() => input.number());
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
      const text = this.dependencies.body(symbol);
      if (!text) throw new Error(`the export data has no body for ${symbol}`);
      known.body = decodeFunc(text);
    }
    return known.body;
  }

  data(symbol: string): DataSymbol | null {
    return this.ownData.get(symbol) ?? this.dependencies.data(symbol);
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

  /** The body is empty unless some call could inline or specialise it. */
  exportFunc(fn: Func, escapes: EscapeSummary): FuncExport {
    const { candidate, callbacks } = this.func(fn.name);
    const out = new Encoder();
    encodeSummary(out, escapes);
    out.flag(candidate !== null);
    if (candidate !== null) encodeCandidate(out, candidate);
    out.list(callbacks, (slot) => out.number(slot));
    return { summary: out.finish(), body: candidate === null && callbacks.length === 0 ? "" : encodeFunc(fn) };
  }
}
