// Follows a function's calls to every cause of allocation, for one compiler.

import { isWithin, sourceName } from "../names.ts";
import type { Place } from "../record/facts.ts";
import { type Allowances, allowedCallOf } from "./allowances.ts";
import { isReached, type Operand, passOn } from "./arguments.ts";
import {
  type Bodies,
  type Body,
  type Call,
  type Cause,
  type Condition,
  type FailureTest,
  type Hop,
  rankOf,
  type Site,
  type Spot,
  unknownSite,
} from "./causes.ts";
import { lineKey } from "./gc-remarks.ts";
import { answerFor, isHarmlessAssembly } from "./operations.ts";

/** A function, with what is allowed in it and what is known of its arguments. */
interface Visit {
  readonly symbol: string;
  readonly allowed: readonly string[];
  readonly given: readonly Operand[];
}

/** Something that would have counted, but for an allowance. */
export interface Exemption {
  readonly name: string;
  readonly pos: Place;
}

interface Contents {
  readonly sites: readonly Site[];
  readonly calls: readonly (Visit & Spot)[];
  readonly exemptions: readonly Exemption[];
}

export interface AllocatingLine {
  readonly pos: Place;
  readonly when: Condition;
  /** How many it always makes itself, apart from what it calls. */
  readonly objects: number;
}

/** An object or an operation in a function's own source, or a call there of something that can allocate. */
export interface AllocatingPlace {
  readonly what: string;
  readonly when: Condition;
  readonly pos: Place;
  readonly callee: string | null;
}

const keyOf = ({ symbol, allowed, given }: Visit): string => `${allowed} ${symbol} ${JSON.stringify(given)}`;
const worse = (a: Condition | null, b: Condition | null) => (rankOf(a) >= rankOf(b) ? a : b);

export class Account {
  private readonly bodies = new Map<string, Promise<Body | null>>();
  private readonly worst = new Map<string, Condition | null>();

  constructor(
    private readonly source: Bodies,
    private readonly allowances: Allowances,
    private readonly isFailing: FailureTest,
  ) {}

  bodyOf(symbol: string): Promise<Body | null> {
    const body = this.bodies.get(symbol) ?? this.source.bodyOf(symbol);
    this.bodies.set(symbol, body);
    return body;
  }

  /**
   * Worst first. A cause is given once for each line of the function that leads to it, by a shortest path. An allowance is
   * given with the first place in the function that it served.
   */
  async causesOf(symbol: string): Promise<{ causes: Cause[]; allowed: Exemption[] }> {
    const causes = new Map<string, Cause>();
    const allowed = new Map<string, Exemption>();
    const pending: (Visit & { readonly path: readonly Hop[] })[] = [{ ...this.start(symbol), path: [] }];
    const seen = new Set<string>();
    for (const visit of pending) {
      const { path } = visit;
      const { sites, calls, exemptions } = await this.contentsOf(visit);
      for (const { name, pos } of exemptions)
        if (!allowed.has(name)) allowed.set(name, { name, pos: path[0]?.pos ?? pos });
      for (const { kind, when, what, advice, because, allocation, places } of sites) {
        const [origin, pos] = [path[0]?.pos ?? places[0], places[places.length - 1]];
        const key = `${lineKey(origin)} ${lineKey(pos)}:${pos.column} ${what}`;
        if (!causes.has(key))
          causes.set(key, { kind, when, what, advice, because, allocation, path, function: visit.symbol, pos, origin });
      }
      for (const call of calls) {
        const key = `${lineKey(path[0]?.pos ?? call.places[0])} ${keyOf(call)}`;
        if (seen.has(key) || call.symbol === symbol) continue;
        seen.add(key);
        pending.push({ ...call, path: [...path, { caller: visit.symbol, callee: call.symbol, pos: call.places[0] }] });
      }
    }
    return {
      causes: [...causes.values()].sort((a, b) => rankOf(b.when) - rankOf(a.when)),
      allowed: [...allowed.values()],
    };
  }

  /** The worst condition of each of the function's own lines that can allocate. Inlining does not change these. */
  async linesOf(symbol: string): Promise<AllocatingLine[]> {
    const lines = new Map<string, AllocatingLine>();
    const note = (pos: Place, when: Condition | null, objects: number): void => {
      const known = lines.get(lineKey(pos));
      const worst = worse(known?.when ?? null, when);
      if (worst !== null) lines.set(lineKey(pos), { pos, when: worst, objects: (known?.objects ?? 0) + objects });
    };
    const { sites, calls } = await this.contentsOf(this.start(symbol));
    const own = sites.filter(({ when, inlined }) => when === "always" && inlined.length === 0);
    // The optimiser may have made copies of one.
    const distinct = new Set(
      new Map(own.map((site) => [`${site.offset} ${JSON.stringify(site.places)} ${site.what}`, site])).values(),
    );
    for (const site of sites) note(site.places[0], site.when, Number(distinct.has(site)));
    for (const call of calls) note(call.places[0], await this.worstIn(call), 0);
    return [...lines.values()].sort((a, b) => a.pos.line - b.pos.line);
  }

  /**
   * Those of a declaration, given the symbols of its code and its closures'. An inlined call is one place, as it is when
   * it is not inlined, and a closure's code counts once however many copies there are.
   */
  async placesOf(declaration: string, symbols: readonly string[]): Promise<AllocatingPlace[]> {
    const places = new Map<string, AllocatingPlace>();
    const isOwn = (symbol: string) => isWithin(sourceName(symbol), sourceName(declaration));
    for (const symbol of symbols) {
      const repeats = new Map<string, number>();
      const note = (spot: Spot, when: Condition | null, own: string, called: string | null): void => {
        const depth = spot.inlined.findLastIndex(isOwn) + 1;
        const [pos, callee] = [spot.places[depth], spot.inlined[depth] ?? called];
        if (when === null || (callee !== null && isOwn(callee))) return;
        const what = callee === null ? own : `a call of ${sourceName(callee)}`;
        const name = `${lineKey(pos)}:${pos.column} ${what}`;
        // Without a column, only their number tells two places on a line apart.
        const repeat = pos.column > 0 ? 0 : (repeats.get(name) ?? 0) + 1;
        repeats.set(name, repeat);
        const known = places.get(`${name} ${repeat}`)?.when ?? null;
        places.set(`${name} ${repeat}`, {
          what,
          when: worse(when, known) ?? when,
          pos,
          callee: callee && sourceName(callee),
        });
      };
      const { sites, calls } = await this.contentsOf(this.start(symbol));
      for (const site of sites) note(site, site.when, site.what, null);
      for (const call of calls) note(call, await this.worstIn(call), "", call.symbol);
    }
    return [...places.values()].sort((a, b) => a.pos.line - b.pos.line || a.pos.column - b.pos.column);
  }

  /** It stops at the first that is as bad as can be, which spares reading most of the library. */
  private async worstIn(first: Visit): Promise<Condition | null> {
    const visits = new Map([[keyOf(first), first]]);
    let worst: Condition | null = null;
    for (const [key, visit] of visits) {
      const known = this.worst.get(key);
      const { sites, calls } = known === undefined ? await this.contentsOf(visit) : { sites: [], calls: [] };
      worst = sites.reduce((sofar, { when }) => worse(sofar, when), worse(worst, known ?? null));
      if (worst === "always") break;
      for (const call of calls) if (!visits.has(keyOf(call))) visits.set(keyOf(call), call);
    }
    for (const key of worst === null ? visits.keys() : [keyOf(first)]) this.worst.set(key, worst);
    return worst;
  }

  private start(symbol: string): Visit {
    return { symbol, allowed: this.allowances.everywhere, given: [] };
  }

  /** The allowance that covers the spot, whatever is there. */
  private async allowanceOf(symbol: string, spot: Spot, allowed: readonly string[]): Promise<string | undefined> {
    const functions = [symbol, ...spot.inlined];
    for (const [depth, place] of allowed.includes("errors") ? spot.places.entries() : [])
      if (await this.isFailing(functions[depth], place)) return "errors";
    return allowedCallOf(allowed, spot.inlined);
  }

  private async contentsOf({ symbol, allowed, given }: Visit): Promise<Contents> {
    const body = (await this.bodyOf(symbol)) ?? { sites: [], calls: [] };
    const [found, called] = [[] as Site[], body.calls.filter(({ guards }) => isReached(guards, given))];
    for (const site of body.sites.filter(({ guards }) => isReached(guards, given))) {
      const target = site.through === undefined ? null : (given[site.through.param] ?? null);
      if (target === null) found.push(site);
      // A call of nil panics.
      else if ("func" in target) called.push({ ...site, callee: target.func, args: site.through?.args ?? [] });
    }
    const [sites, calls, exemptions]: [Site[], (Visit & Spot)[], Exemption[]] = [[], [], []];
    const isExempt = (name: string | undefined, { places: [pos] }: Spot) =>
      name !== undefined && exemptions.push({ name, pos }) > 0;
    for (const call of called) {
      const { callee, args, places, inlined, guards } = call;
      const here = this.allowances.at(call, allowed);
      if (isExempt((await this.allowanceOf(symbol, call, here)) ?? allowedCallOf(here, [callee]), call)) continue;
      const outcome = await this.outcomeOf(call);
      if (outcome === "code")
        calls.push({ symbol: callee, allowed: here, given: passOn(args, given), places, inlined, guards });
      else if (outcome !== null) found.push(outcome);
    }
    for (const site of found) {
      const here = this.allowances.at(site, allowed);
      const own = here.includes(site.kind) ? site.kind : allowedCallOf(here, site.passedTo ?? []);
      if (!isExempt(own ?? (await this.allowanceOf(symbol, site, here)), site)) sites.push(site);
    }
    return { sites, calls, exemptions };
  }

  /** A callback may be an operation of the runtime's, and any callee may be assembly. */
  private async outcomeOf({ callee, places, inlined, guards }: Call): Promise<"code" | Site | null> {
    const [answer, spot] = [answerFor(callee, false), { places, inlined, guards }];
    if (answer !== undefined) return answer && { ...unknownSite("", spot), ...answer };
    if ((await this.bodyOf(callee)) !== null) return "code";
    return isHarmlessAssembly(callee) ? null : unknownSite(`calls ${callee}, which is not written in Go`, spot);
  }
}
