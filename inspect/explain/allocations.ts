// A function's heap allocations as they stand after inlining, each with its cause and, where one is known, a remedy.

import { type AllocInfo, FuncFlag, type Position } from "../../middle/ssa/ir.ts";
import type { Answer, Condition } from "../account/causes.ts";
import { answerFor } from "../account/operations.ts";
import { comparePlaces, objectText, outermost } from "../phrases.ts";
import type { CallFacts, FuncFacts, ObjectFacts, Place } from "../record/facts.ts";
import { followChain, type Library, type Link, plainPlace } from "./chains.ts";

export interface Allocation {
  /** `runtime` is a call of the runtime, which allocates as much as it needs, and perhaps nothing. */
  readonly kind: AllocInfo["kind"] | "runtime";
  readonly name: string;
  readonly what: string;
  readonly size: number | null;
  readonly when: Condition;
  readonly pos: Place;
  /** For inlined code, the call in the function's own source. */
  readonly inlinedAt: Place | null;
  readonly chain: readonly Link[];
  readonly advice: readonly string[];
}

const placesOf = (pos: Position) => ({ pos: plainPlace(pos), inlinedAt: pos.inlined && plainPlace(outermost(pos)) });

/** For a variable that is on the heap only because a closure shares it. */
async function adviseOnCapture({ kind, name, pos, escape: steps }: ObjectFacts, library: Library): Promise<string[]> {
  const holder = steps?.find((step) => step.holder !== null)?.holder;
  const captures =
    kind === "variable" && holder?.kind === "closure" ? (await library.closure(holder.name))?.captures : [];
  const capture = captures?.find(({ declared }) => comparePlaces(declared, pos) === 0);
  if (capture === undefined || capture.addressTaken !== null) return [];
  if (capture.reassigned === null)
    return [`Capture only the parts of ${name} that the closure needs: they can be copied.`];
  if (!capture.assignedByClosure) {
    return [`If the closure need not see later assignments, capture a copy of ${name}: a copy lives in the funcval.`];
  }
  const shared = captures?.filter(({ assignedByClosure }) => assignedByClosure).map((other) => other.name) ?? [];
  return shared.length > 1 && shared[0] === name
    ? [`Make ${shared.join(", ")} fields of one struct, to allocate them as one.`]
    : [];
}

function adviseOnCause(fn: FuncFacts, object: ObjectFacts, cause: Link | undefined): string[] {
  if (object.kind === "defer") return ["Move the body of the loop into a function, where the defer runs once."];
  switch (cause?.reason) {
    case "returned":
      if (cause.depth > 0) return [];
      if (fn.inlinable)
        return [`It goes away wherever ${fn.name} is inlined into a caller that does not keep the result.`];
      return [
        fn.flags & FuncFlag.NoInline
          ? `${fn.name} is never inlined, as it is marked so or uses defer or recover. Make the object in the caller.`
          : `${fn.name} is too large to inline. Make the object in the caller, or in a small wrapper.`,
      ];
    case "passed to unknown code":
      return [`Make the call in ${cause.function} a direct one, not through a func value or an interface.`];
    case "outlives its iteration":
      return ["Make it once, before the loop, or do not keep it from one iteration to the next."];
    case "too large":
      return ["Make it smaller, or make it once and reuse it."];
    default:
      return object.kind === "closure" && object.name.match(/\.(func)?\d+$/)
        ? ["A literal that captures nothing needs no object: pass what it uses as arguments."]
        : [];
  }
}

export async function objectAllocation(fn: FuncFacts, object: ObjectFacts, library: Library): Promise<Allocation> {
  const { kind, name, size, pos } = object;
  const steps = object.escape ?? [];
  const chain = await followChain(fn.name, steps, library);
  // What removes the closure's allocation removes the variable's too, and is said there.
  const isCaptured = steps.some(({ holder }) => holder?.kind === "closure");
  const advice = isCaptured ? await adviseOnCapture(object, library) : adviseOnCause(fn, object, chain.at(-1));
  const when = object.isSmallWhenBoxed ? "size" : "always";
  return { kind, name, what: objectText(object), size, when, ...placesOf(pos), chain, advice };
}

export function runtimeAllocation({ callee: name, pos }: CallFacts, { what, when, advice }: Answer): Allocation {
  return { kind: "runtime", name, what, size: null, when, ...placesOf(pos), chain: [], advice };
}

export async function allocationsOf(fn: FuncFacts, library: Library): Promise<Allocation[]> {
  const allocations: Allocation[] = [];
  for (const object of fn.objects)
    if (object.escape !== null) allocations.push(await objectAllocation(fn, object, library));
  for (const call of fn.calls) {
    const answer = answerFor(call.callee, call.hasRoom);
    if (answer && answer.when !== "unknown") allocations.push(runtimeAllocation(call, answer));
  }
  return allocations.sort((a, b) => comparePlaces(a.inlinedAt ?? a.pos, b.inlinedAt ?? b.pos));
}
