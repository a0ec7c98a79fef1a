// Follows a function's calls to every cause of allocation, for one compiler.

import type { Place } from "../record/facts.ts";
import { type Allowances, allowsCallOf } from "./allowances.ts";
import {
  type Bodies,
  type Body,
  type Cause,
  type Condition,
  type Hop,
  rankOf,
  type Site,
  unknownSite,
} from "./causes.ts";
import { lineKey } from "./gc-remarks.ts";
import { isHarmlessAssembly } from "./operations.ts";

/** A function, with what is allowed in it. */
interface Visit {
  readonly symbol: string;
  readonly allowed: readonly string[];
}

interface Contents {
  readonly sites: readonly Site[];
  readonly calls: readonly (Visit & { readonly places: readonly Place[] })[];
}

const keyOf = ({ symbol, allowed }: Visit): string => `${allowed} ${symbol}`;
const worse = (a: Condition | null, b: Condition | null) => (rankOf(a) >= rankOf(b) ? a : b);

export class Account {
  private readonly bodies = new Map<string, Promise<Body | null>>();
  private readonly worst = new Map<string, Condition | null>();

  constructor(
    private readonly source: Bodies,
    private readonly allowances: Allowances,
  ) {}

  async has(symbol: string): Promise<boolean> {
    return (await this.bodyOf(symbol)) !== null;
  }

  /** Worst first. A cause is given once for each line of the function that leads to it, by a shortest path. */
  async causesOf(symbol: string): Promise<Cause[]> {
    const causes = new Map<string, Cause>();
    const pending: (Visit & { readonly path: readonly Hop[] })[] = [{ ...this.start(symbol), path: [] }];
    const seen = new Set<string>();
    for (const visit of pending) {
      const { path } = visit;
      const { sites, calls } = await this.contentsOf(visit);
      for (const { places, inlined: _, ...site } of sites) {
        const [origin, pos] = [path[0]?.pos ?? places[0], places[places.length - 1]];
        const key = `${lineKey(origin)} ${lineKey(pos)}:${pos.column} ${site.what}`;
        if (!causes.has(key)) causes.set(key, { ...site, path, function: visit.symbol, pos, origin });
      }
      for (const call of calls) {
        const key = `${lineKey(path[0]?.pos ?? call.places[0])} ${keyOf(call)}`;
        if (seen.has(key) || call.symbol === symbol) continue;
        seen.add(key);
        pending.push({ ...call, path: [...path, { caller: visit.symbol, callee: call.symbol, pos: call.places[0] }] });
      }
    }
    return [...causes.values()].sort((a, b) => rankOf(b.when) - rankOf(a.when));
  }

  /** The worst condition of each of the function's own lines that can allocate. Inlining does not change these. */
  async linesOf(symbol: string): Promise<{ readonly pos: Place; readonly when: Condition }[]> {
    const lines = new Map<string, { pos: Place; when: Condition }>();
    const note = (pos: Place, when: Condition | null): void => {
      if (when !== null && rankOf(when) > rankOf(lines.get(lineKey(pos))?.when ?? null))
        lines.set(lineKey(pos), { pos, when });
    };
    const { sites, calls } = await this.contentsOf(this.start(symbol));
    for (const { places, when } of sites) note(places[0], when);
    for (const call of calls) note(call.places[0], await this.worstIn(call));
    return [...lines.values()].sort((a, b) => a.pos.line - b.pos.line);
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
    return { symbol, allowed: this.allowances.everywhere };
  }

  private bodyOf(symbol: string): Promise<Body | null> {
    const body = this.bodies.get(symbol) ?? this.source.bodyOf(symbol);
    this.bodies.set(symbol, body);
    return body;
  }

  private async contentsOf({ symbol, allowed }: Visit): Promise<Contents> {
    const body = (await this.bodyOf(symbol)) ?? { sites: [], calls: [] };
    const sites = [...body.sites];
    const calls: Contents["calls"][number][] = [];
    for (const call of body.calls) {
      const here = this.allowances.at(call, allowed);
      if (allowsCallOf(here, [...call.inlined, call.callee])) continue;
      if (await this.has(call.callee)) calls.push({ symbol: call.callee, allowed: here, places: call.places });
      else if (!isHarmlessAssembly(call.callee))
        sites.push(unknownSite(`calls ${call.callee}, which is not written in Go`, call));
    }
    const isAllowed = (site: Site): boolean => {
      const here = this.allowances.at(site, allowed);
      return here.includes(site.kind) || allowsCallOf(here, site.inlined);
    };
    return { sites: sites.filter((site) => !isAllowed(site)), calls };
  }
}
