// Marks a function's calls with what a profile says of them, and asks for the functions that its indirect calls were
// seen to reach.

import { initName, itemOf } from "../metadata/items.ts";
import { type FuncProfile, packageOfName, profiledName } from "../profile.ts";
import { type Func, FuncFlag, type Guess, Heat, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import type { Symbols } from "./symbols.ts";

/** With fewer samples in a function, a line without any tells nothing. */
const samplesToCallCold = 20;
const mostGuesses = 2;
const leastShare = 0.25;
/** A guess is sure if it has this share of at least this weight. */
const sure = { share: 0.9, weight: 8 };

type Callees = FuncProfile["lines"][number];

export function applyProfile(symbols: Symbols, fn: Func): void {
  if ((fn.flags & (FuncFlag.Wrapper | FuncFlag.WithoutInlining)) !== 0) return;
  const name = profiledName(fn.name);
  const home = packageOfName(name);
  const profile = symbols.dependencies.profileOf(home)?.[name];
  if (profile === undefined) return;
  if (profile.isHot) fn.flags |= FuncFlag.Hot;
  // It may be guessed by a function that is compiled later.
  if (profile.isHot && (fn.flags & (FuncFlag.Literal | FuncFlag.Shared)) === FuncFlag.Literal)
    symbols.roots.add(fn.name);
  for (const block of fn.blocks) {
    for (const call of block.values) {
      if (!hasTrait(call.op, Trait.Call) || call.call.leaks !== "summary") continue;
      const callees: Callees | undefined = profile.lines[call.pos.line - fn.pos.line];
      if (callees === undefined) {
        if (profile.samples >= samplesToCallCold) call.payload = { ...call.call, heat: Heat.Cold };
        continue;
      }
      const own = callees.filter(([callee]) => mayReach(call, callee));
      if (own.length === 0) continue;
      const guesses = call.op === Op.Call ? undefined : guessesFor(symbols, home, own);
      call.payload = { ...call.call, heat: Heat.Hot, guesses };
    }
  }
}

/** A line may have several calls. */
function mayReach(call: Value, callee: string): boolean {
  if (call.op === Op.Call) return callee === profiledName(call.call.callee);
  return (
    call.op === Op.CallClosure || callee === "" || callee.endsWith(`.${/[^.(]+(?=\()/.exec(call.args[0].symbol)?.[0]}`)
  );
}

function guessesFor(symbols: Symbols, home: string, callees: Callees): Guess[] {
  const total = callees.reduce((sum, [, weight]) => sum + weight, 0);
  return callees
    .filter(([callee]) => callee !== "")
    .slice(0, mostGuesses)
    .filter(([, weight]) => weight >= leastShare * total)
    .map(([callee, weight]) => ({
      symbols: spellingsOf(callee).filter((symbol) => demand(symbols, home, symbol)),
      isSure: weight >= sure.share * total && total >= sure.weight,
    }));
}

/** An interface holds most values by a pointer, and so reaches their methods through wrappers, which no stack shows. */
function spellingsOf(callee: string): string[] {
  const wrapper = callee.replace(/\.([^./()]+)(\.[^./()]+)$/, ".(*$1)$2");
  return wrapper === callee ? [callee] : [callee, wrapper];
}

/** Tells whether the package `home` can see code that may define the symbol. */
function demand({ dependencies, needs }: Symbols, home: string, symbol: string): boolean {
  const declared = symbol.replace(/\.func\d+(\.\d+)*$/, "");
  const isInitial = declared !== symbol && declared.replace(/\.\d+$/, "").endsWith(`.${initName}`);
  const item =
    isInitial && packageOfName(symbol) === home ? itemOf(home, initName) : dependencies.declarer(declared, home);
  if (item !== null) needs.add(item);
  return item !== null;
}
