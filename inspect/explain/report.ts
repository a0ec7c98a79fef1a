// Gathers what `funcval explain` says of a package. This is also its JSON.

import { maxCopiedSize } from "../../middle/closures/captures.ts";
import type { Access } from "../../middle/closures/rewrite.ts";
import { comparePlaces, counted } from "../phrases.ts";
import type {
  CallFacts,
  CaptureFacts,
  ClosureFacts,
  FuncFacts,
  PackageRecord,
  Place,
  VectorLoop,
} from "../record/facts.ts";
import { type Allocation, allocationsOf } from "./allocations.ts";
import { type Library, plainPlace } from "./chains.ts";
import { type InterfaceCall, interfaceCallsOf } from "./interface-calls.ts";
import { type Optimisation, optimisationFinder } from "./optimisations.ts";

export interface CaptureReport {
  readonly name: string;
  readonly type: string;
  readonly mode: "value" | "reference";
  readonly because: string;
  /** What forced a capture by reference; else the declaration. */
  readonly pos: Place;
  readonly access: Access;
  readonly prologue: string;
}

export interface Field {
  readonly offset: number;
  readonly size: number;
  readonly holds: string;
}

export interface Home {
  readonly function: string;
  readonly lives: "gone" | "read-only" | "stack" | "heap";
}

export interface ClosureReport extends Pick<ClosureFacts, "kind" | "pos" | "parent" | "form" | "size"> {
  readonly name: string;
  /** Empty for a literal that is called at once. */
  readonly funcval: readonly Field[];
  readonly captures: readonly CaptureReport[];
  /** In the function that makes it, and in each that this was inlined into. */
  readonly objects: readonly Home[];
  readonly optimisations: readonly Optimisation[];
}

export interface FunctionReport {
  readonly name: string;
  readonly pos: Place;
  readonly allocations: readonly Allocation[];
  /** The calls that remain, which may allocate in their turn. */
  readonly calls: readonly (Pick<CallFacts, "kind" | "callee" | "through"> & { readonly pos: Place })[];
  readonly interfaceCalls: readonly InterfaceCall[];
  readonly vectorLoops: readonly VectorLoop[];
}

export interface Report {
  readonly closures: readonly ClosureReport[];
  readonly functions: readonly FunctionReport[];
}

function describeCapture(capture: CaptureFacts, isDirect: boolean): CaptureReport {
  const { name, type, access, addressTaken, reassigned, declared, width, offset } = capture;
  let because = `it is ${counted(width, "byte")}, and never changes once captured`;
  if (name.startsWith("#")) because = "the compiler keeps the state of a loop or of defers in it";
  else if (addressTaken !== null) because = "its address is taken";
  else if (reassigned !== null) because = "it is assigned";
  else if (access === "pointer") because = `it is ${width} bytes, and at most ${maxCopiedSize} are copied`;
  const prologues: Record<Access, string> = {
    copy: isDirect ? `takes ${name} as a leading ${type} parameter` : `copies ${name} from offset ${offset} to a local`,
    "in place": `uses ${name} where it lies, at offset ${offset}`,
    pointer: isDirect ? `takes &${name} as a leading *${type} parameter` : `loads &${name} from offset ${offset}`,
  };
  const mode = access === "pointer" ? "reference" : "value";
  return {
    name,
    type,
    mode,
    because,
    pos: addressTaken ?? reassigned ?? declared,
    access,
    prologue: prologues[access],
  };
}

function fieldsOf({ symbol, kind, form, size, captures }: ClosureFacts): Field[] {
  if (form === "direct") return [];
  const held = captures.map(({ name, type, access, offset, size }) => {
    return { offset, size, holds: access === "pointer" ? `&${name} *${type}` : `${name} ${type}` };
  });
  if (held.length === 0 && size > 8) {
    held.push({ offset: 8, size: size - 8, holds: kind === "method value" ? "the receiver" : "the call's operands" });
  }
  const fields: Field[] = [];
  let end = 0;
  for (const field of [
    { offset: 0, size: 8, holds: `code of ${symbol}` },
    ...held,
    { offset: size, size: 0, holds: "" },
  ]) {
    if (field.offset > end) fields.push({ offset: end, size: field.offset - end, holds: "padding" });
    if (field.holds !== "") fields.push(field);
    end = field.offset + field.size;
  }
  return fields;
}

/** Finds the functions that hold a copy of another's code, however deeply it was inlined. */
function hostFinder(funcs: readonly FuncFacts[]): (symbol: string) => FuncFacts[] {
  const byName = new Map(funcs.map((fn) => [fn.name, fn]));
  const callers = new Map<string, Set<string>>();
  for (const { name, inlined } of funcs) {
    for (const { callee } of inlined) callers.set(callee, (callers.get(callee) ?? new Set<string>()).add(name));
  }
  return (symbol) => {
    const hosts = new Set([symbol]);
    for (const host of hosts) for (const caller of callers.get(host) ?? []) hosts.add(caller);
    return [...hosts].flatMap((name) => byName.get(name) ?? []);
  };
}

function homesOf({ symbol, form, parent, pos }: ClosureFacts, hosts: readonly FuncFacts[]): Home[] {
  if (form !== "object") return [{ function: parent, lives: form === "direct" ? "gone" : "read-only" }];
  return hosts.flatMap(({ name, objects }): Home[] => {
    // Every value of one method has the same code.
    const made = objects.filter(
      (object) => object.name === symbol && (!symbol.endsWith("-fm") || comparePlaces(object.pos, pos) === 0),
    );
    const places = new Set(made.map((object): Home["lives"] => (object.escape === null ? "stack" : "heap")));
    return (made.length === 0 ? (["gone"] as const) : [...places]).map((lives) => ({ function: name, lives }));
  });
}

export async function reportOn(
  record: PackageRecord,
  isWanted: (symbol: string) => boolean,
  library: Library,
): Promise<Report> {
  const hostsOf = hostFinder(record.funcs);
  const optimisationsOf = optimisationFinder(record.funcs);
  const closures = record.closures
    .filter(({ symbol, parent }) => isWanted(symbol) || isWanted(parent))
    .sort((a, b) => comparePlaces(a.pos, b.pos))
    .map((closure): ClosureReport => {
      const { symbol: name, kind, pos, parent, form, size } = closure;
      const captures = closure.captures.map((capture) => describeCapture(capture, form === "direct"));
      const objects = homesOf(closure, hostsOf(parent));
      const funcval = fieldsOf(closure);
      return {
        name,
        kind,
        pos: plainPlace(pos),
        parent,
        form,
        size,
        funcval,
        captures,
        objects,
        optimisations: optimisationsOf(name),
      };
    });
  const functions: FunctionReport[] = [];
  for (const fn of record.funcs.filter(({ name }) => isWanted(name)).sort((a, b) => comparePlaces(a.pos, b.pos))) {
    const calls = fn.calls.map(({ kind, callee, through, pos }) => ({ kind, callee, through, pos: plainPlace(pos) }));
    functions.push({
      name: fn.name,
      pos: plainPlace(fn.pos),
      allocations: await allocationsOf(fn, library),
      calls,
      interfaceCalls: fn.methodCalls.length === 0 ? [] : interfaceCallsOf(fn, hostsOf(fn.name)),
      vectorLoops: fn.vectorLoops
        .map((loop) => ({ ...loop, pos: plainPlace(loop.pos) }))
        .sort((a, b) => comparePlaces(a.pos, b.pos) || b.bits - a.bits),
    });
  }
  return { closures, functions };
}
