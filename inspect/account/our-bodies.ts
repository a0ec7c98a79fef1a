// A function's body for the account, from what our compiler recorded.

import type { Step } from "../../middle/escape/record.ts";
import { objectAllocation, runtimeAllocation } from "../explain/allocations.ts";
import { type Library, plainPlace } from "../explain/chains.ts";
import type { CallFacts, FuncFacts } from "../record/facts.ts";
import { type Bodies, type Body, type Call, type Site, type Spot, unknownSite } from "./causes.ts";
import { answerFor } from "./operations.ts";

function spotOf({ pos, guards }: Pick<CallFacts, "pos" | "guards">): Spot {
  const places = [plainPlace(pos)];
  const inlined: string[] = [];
  for (let site = pos.inlined; site !== null; site = site.call.inlined) {
    places.unshift(plainPlace(site.call));
    inlined.unshift(site.callee);
  }
  return { places, inlined, guards };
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

/** The functions, inlined or not, that the object's way to the heap leads into. */
const receiversOf = (steps: readonly Step[]): string[] =>
  steps.flatMap(({ callee, pos }) => [callee, ...spotOf({ pos, guards: [] }).inlined]).filter(Boolean);

async function bodyOf(fn: FuncFacts, library: Library): Promise<Body> {
  const sites: Site[] = [];
  const calls: Call[] = [];
  for (const object of fn.objects) {
    if (object.escape === null || object.leadsToPanic) continue;
    const allocation = await objectAllocation(fn, object, library);
    const { when, what, advice } = allocation;
    const kind = objectKinds[object.kind] ?? "object";
    const passedTo = object.kind === "box" || object.kind === "variadic" ? receiversOf(object.escape) : [];
    sites.push({ kind, when, what, advice, because: null, allocation, passedTo, ...spotOf(object) });
  }
  for (const call of fn.calls) {
    // The runtime's C gets objects only for its Go.
    if (call.leadsToPanic || call.kind === "c") continue;
    const spot = spotOf(call);
    // An operation that is inlined has its answer too.
    const operation = spot.inlined.findIndex((callee) => answerFor(callee, false) !== undefined);
    const answer = answerFor(spot.inlined[operation] ?? call.callee, call.hasRoom, call.args);
    if (answer === null) continue;
    if (answer !== undefined) {
      const allocation = answer.when === "unknown" ? null : runtimeAllocation(call, answer);
      const depth = operation < 0 ? spot.inlined.length : operation;
      const [places, inlined] = [spot.places.slice(0, depth + 1), spot.inlined.slice(0, depth + 1)];
      sites.push({ ...answer, because: null, allocation, ...spot, places, inlined });
    } else if (call.callee === "") {
      const { target, args } = call;
      const through = target !== null && "param" in target ? { ...target, args } : undefined;
      sites.push({ ...unknownSite(unknownTarget(call), spot), through });
    } else calls.push({ callee: call.callee, args: call.args, ...spot });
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
