// A function's body for the account, from what our compiler recorded.

import type { Position } from "../../middle/ssa/ir.ts";
import { objectAllocation, runtimeAllocation } from "../explain/allocations.ts";
import { type Library, plainPlace } from "../explain/chains.ts";
import type { CallFacts, FuncFacts } from "../record/facts.ts";
import { type Bodies, type Body, type Call, type Site, type Spot, unknownSite } from "./causes.ts";
import { answerFor } from "./operations.ts";

function spotOf(pos: Position): Spot {
  const places = [plainPlace(pos)];
  const inlined: string[] = [];
  for (let site = pos.inlined; site !== null; site = site.call.inlined) {
    places.unshift(plainPlace(site.call));
    inlined.unshift(site.callee);
  }
  return { places, inlined };
}

function unknownTarget({ kind, through }: CallFacts): string {
  const target = kind === "interface" ? "interface method" : "func value";
  return `${kind === "deferred" ? "defers" : "calls"} the ${target}${through && ` ${through}`}, whose target is unknown`;
}

const objectKinds: Readonly<Record<string, string | undefined>> = {
  box: "interface",
  closure: "closure",
  defer: "defer",
  make: "make",
  variable: "variable",
};

async function bodyOf(fn: FuncFacts, library: Library): Promise<Body> {
  const sites: Site[] = [];
  const calls: Call[] = [];
  for (const object of fn.objects) {
    if (object.escape === null || object.leadsToPanic) continue;
    const allocation = await objectAllocation(fn, object, library);
    const { when, what, advice } = allocation;
    const kind = objectKinds[object.kind] ?? "object";
    sites.push({ kind, when, what, advice, because: null, allocation, ...spotOf(object.pos) });
  }
  for (const call of fn.calls) {
    // The runtime's C gets objects only for its Go.
    if (call.leadsToPanic || call.kind === "c") continue;
    const spot = spotOf(call.pos);
    // An operation that is inlined has its answer too.
    const operation = spot.inlined.findIndex((callee) => answerFor(callee, false) !== undefined);
    const answer = answerFor(spot.inlined[operation] ?? call.callee, call.hasRoom);
    if (answer === null) continue;
    if (answer !== undefined) {
      const allocation = answer.when === "unknown" ? null : runtimeAllocation(call, answer);
      const places = operation < 0 ? spot.places : spot.places.slice(0, operation + 1);
      sites.push({ ...answer, because: null, allocation, ...spot, places });
    } else if (call.callee === "") sites.push(unknownSite(unknownTarget(call), spot));
    else calls.push({ callee: call.callee, ...spot });
  }
  return { sites, calls };
}

export function ourBodies(library: Library): Bodies {
  return {
    async bodyOf(symbol) {
      const fn = await library.func(symbol);
      return fn && bodyOf(fn, library);
    },
  };
}
