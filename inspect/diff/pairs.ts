// Matches our functions with gc's. gc compiles a generic function once for each shape of its type arguments, so
// several of our instances may stand beside one function of gc's.

import type { Arch } from "../../middle/ssa/signature.ts";
import { encodeFunction } from "../listing/encode.ts";
import type { Encoder } from "../listing/keystone.ts";
import { splitTypeArgs } from "../names.ts";
import type { FuncFacts } from "../record/facts.ts";
import type { GcFunction } from "./gc-listing.ts";
import { normalise } from "./normalise.ts";
import { gcSide, ourSide, type Side } from "./sides.ts";

export interface Match {
  readonly name: string;
  readonly gc: GcFunction | null;
  readonly ours: FuncFacts | null;
}

export interface Pair {
  readonly name: string;
  /** Empty when only gc has the function. */
  readonly file: string;
  readonly gc: Side | null;
  readonly funcval: Side | null;
}

const shapePrefix = "go.shape.";

/** How well a shape suits a type with this underlying type. All pointers may share a shape, and a long name is hashed. */
function fitOf(shape: string, underlying: string | undefined): number {
  const name = shape.slice(shapePrefix.length);
  if (name.replaceAll(shapePrefix, "") === underlying) return 2;
  return (name === "*uint8" && underlying?.startsWith("*")) || /^[0-9a-f]{64}$/.test(name)
    ? 1
    : Number.NEGATIVE_INFINITY;
}

/** Of gc's symbols, that of the shape which suits one of our instances best. */
export function shapeAmong({ name, underlyingTypeArgs }: FuncFacts, symbols: readonly string[]): string | undefined {
  const { bare } = splitTypeArgs(name);
  const shapes = symbols.filter((symbol) => symbol.includes(`[${shapePrefix}`) && splitTypeArgs(symbol).bare === bare);
  const fits = shapes.map((symbol) =>
    splitTypeArgs(symbol).args.reduce((sum, shape, index) => sum + fitOf(shape, underlyingTypeArgs[index]), 0),
  );
  return shapes[fits.indexOf(Math.max(0, ...fits))];
}

/** Ours come first, in order, and then those that only gc has. */
export function matchFunctions(ours: readonly FuncFacts[], theirs: readonly GcFunction[]): Match[] {
  const named = new Map<string, GcFunction>();
  const shapes = new Map<string, string[]>();
  for (const fn of theirs) {
    // A function's wrapper for the older calling convention has the same name.
    if (named.get(fn.name)?.isWrapper !== false) named.set(fn.name, fn);
    const { bare, args } = splitTypeArgs(fn.name);
    if (args[0]?.startsWith(shapePrefix)) shapes.set(bare, [...(shapes.get(bare) ?? []), fn.name]);
  }
  const matches = ours.map((fn): Match => {
    const shape = shapeAmong(fn, shapes.get(splitTypeArgs(fn.name).bare) ?? []);
    return { name: fn.name, gc: named.get(shape ?? fn.name) ?? null, ours: fn };
  });
  const matched = new Set(matches.map(({ gc }) => gc));
  const taken = new Set(ours.map(({ name }) => name));
  const rest = theirs.filter((fn) => !matched.has(fn));
  const nameOf = (fn: GcFunction) =>
    taken.has(fn.name) || named.get(fn.name) !== fn ? `${fn.name} (wrapper)` : fn.name;
  return [...matches, ...rest.map((gc) => ({ name: nameOf(gc), gc, ours: null }))];
}

/** `wanted` are among `all`, which is the whole package. */
export function pairUp(
  wanted: readonly Match[],
  all: readonly Match[],
  encoder: Encoder,
  keepRegisters: boolean,
): Pair[] {
  const arch: Arch = encoder.arch;
  const normaliser = (funcs: readonly (GcFunction | FuncFacts | null)[]) => {
    const closures = new Set(funcs.map((fn) => (fn?.usesContext ? fn.name : null)));
    const options = { arch, keepRegisters, usesContext: (symbol: string) => closures.has(symbol) };
    return (side: Side): Side => ({ ...side, code: normalise(side, options) });
  };
  const [normaliseGc, normaliseOurs] = [normaliser(all.map(({ gc }) => gc)), normaliser(all.map(({ ours }) => ours))];
  return wanted.map(({ name, gc, ours }) => ({
    name,
    file: ours?.pos.file ?? "",
    gc: gc && normaliseGc(gcSide(gc)),
    funcval: ours?.code ? normaliseOurs(ourSide(ours, encodeFunction(ours.code, encoder), arch)) : null,
  }));
}
