// What became of each call of an interface's method, in its own function and in those that have a copy of it.

import { originalName } from "../../middle/analysis/calls.ts";
import { comparePlaces } from "../phrases.ts";
import type { FuncFacts, MethodCall, Place } from "../record/facts.ts";
import { plainPlace } from "./chains.ts";

export interface CallOutcome {
  readonly kind: "inlined" | "direct" | "indirect";
  readonly function: string;
  /** Empty if indirect. */
  readonly callee: string;
}

export interface InterfaceCall {
  readonly method: string;
  readonly pos: Place;
  /** Empty if the call was never reached. */
  readonly outcomes: readonly CallOutcome[];
}

function outcomesIn(host: FuncFacts, { method, pos }: MethodCall): CallOutcome[] {
  const isHere = (place: Place) => comparePlaces(place, pos) === 0;
  // What the runtime does for the operands may have the same place.
  const isMethod = (callee: string) => originalName(callee).endsWith(`.${method}`);
  const found = new Map<string, CallOutcome>();
  const note = (kind: CallOutcome["kind"], callee: string) =>
    found.set(`${kind} ${callee}`, { kind, function: host.name, callee });
  for (const { call, callee } of host.inlined) if (isHere(call) && isMethod(callee)) note("inlined", callee);
  for (const call of host.calls.filter((call) => isHere(call.pos))) {
    if (call.kind === "interface") note("indirect", "");
    else if (call.kind === "direct" && isMethod(call.callee)) note("direct", call.callee);
  }
  return [...found.values()];
}

export function interfaceCallsOf(fn: FuncFacts, hosts: readonly FuncFacts[]): InterfaceCall[] {
  return fn.methodCalls.map((call) => ({
    method: call.method,
    pos: plainPlace(call.pos),
    outcomes: hosts.flatMap((host) => outcomesIn(host, call)),
  }));
}
