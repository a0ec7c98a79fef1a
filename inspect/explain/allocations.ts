// A function's heap allocations as they stand after inlining, each with its cause and, where one is known, a remedy.

import { type AllocInfo, FuncFlag, type Position } from "../../middle/ssa/ir.ts";
import type { Answer, Condition } from "../account/causes.ts";
import { answerFor } from "../account/operations.ts";
import { advice } from "../advice.ts";
import { shortName } from "../names.ts";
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
  if (capture.reassigned === null) return [advice.captureParts(name)];
  if (!capture.assignedByClosure) return [advice.captureCopy(name)];
  const shared = captures?.filter(({ assignedByClosure }) => assignedByClosure).map((other) => other.name) ?? [];
  return shared.length > 1 && shared[0] === name ? [advice.joinCaptures(shared.join(", "))] : [];
}

function adviseOnCause(fn: FuncFacts, { kind, name, escape: steps }: ObjectFacts, chain: readonly Link[]): string {
  if (kind === "defer") return advice.deferOnce();
  if (kind === "box") return advice.concreteType();
  const [cause, own] = [chain.at(-1), steps?.at(-1)];
  if (own?.reason === "leaked by callee") return advice.keptByCallee(shortName(own.callee));
  if (cause?.reason === "passed to unknown code") return advice.callDirectly();
  if (own?.reason === "outlives its iteration") return advice.outOfLoop();
  if (own?.reason === "too large") return advice.shrink();
  if (own?.reason !== "returned")
    return kind === "closure" && /\.(func)?\d+$/.test(name) ? advice.captureNothing() : advice.reuse();
  if (fn.inlinable) return advice.inlineAway(shortName(fn.name));
  const why = fn.flags & FuncFlag.NoInline ? "it is marked so, or uses defer or recover" : "it is too large";
  return advice.makeInCaller(shortName(fn.name), why);
}

export async function objectAllocation(fn: FuncFacts, object: ObjectFacts, library: Library): Promise<Allocation> {
  const { kind, name, size, pos } = object;
  const steps = object.escape ?? [];
  const chain = await followChain(fn.name, steps, library);
  // What removes the closure's allocation removes the variable's too, and is said there.
  const isCaptured = steps.some(({ holder }) => holder?.kind === "closure");
  const remedies = isCaptured ? await adviseOnCapture(object, library) : [adviseOnCause(fn, object, chain)];
  const when = object.isSmallWhenBoxed ? "size" : "always";
  return { kind, name, what: objectText(object), size, when, ...placesOf(pos), chain, advice: remedies };
}

export function runtimeAllocation({ callee: name, pos }: CallFacts, answer: Answer): Allocation {
  const { what, when } = answer;
  return { kind: "runtime", name, what, size: null, when, ...placesOf(pos), chain: [], advice: answer.advice };
}

export async function allocationsOf(fn: FuncFacts, library: Library): Promise<Allocation[]> {
  const allocations: Allocation[] = [];
  for (const object of fn.objects)
    if (object.escape !== null) allocations.push(await objectAllocation(fn, object, library));
  for (const call of fn.calls) {
    const answer = answerFor(call.callee, call.hasRoom, call.args);
    if (answer && answer.when !== "unknown") allocations.push(runtimeAllocation(call, answer));
  }
  return allocations.sort((a, b) => comparePlaces(a.inlinedAt ?? a.pos, b.inlinedAt ?? b.pos));
}
