// Moves invariant arithmetic, and loads that cannot fault, out of innermost loops that make no calls. Elsewhere a
// hoisted value would be spilled, which costs more than computing it again.

import { Aliases, mayWrite, regionOf, writtenBy } from "../analysis/aliases.ts";
import { Dominators } from "../analysis/dominators.ts";
import { isAlwaysReadable } from "../analysis/faults.ts";
import { type Loop, Loops } from "../analysis/loops.ts";
import { splitEdge } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import type { PassContext } from "./pass.ts";

const mostHoisted = 8;

/** Comparisons and address sums are free where they are used. */
const isWorthHoisting = ({ op, args }: Value) =>
  hasTrait(op, Trait.Pure) &&
  !hasTrait(op, Trait.Guarded) &&
  op !== Op.AddPtr &&
  !hasTrait(op, Trait.Compares) &&
  args.length > 0;

function hoistFrom(
  fn: Func,
  loop: Loop,
  loops: Loops,
  dominators: Dominators,
  aliases: Aliases,
  { data }: PassContext,
): void {
  const entries = loop.header.preds.filter((pred) => !loops.contains(loop, pred));
  const latches = loop.header.preds.filter((pred) => loops.contains(loop, pred));
  const always = loop.blocks.filter((block) => latches.every((latch) => dominators.dominates(block, latch)));
  if (entries.length !== 1 || always.some((block) => block.values.some(({ op }) => hasTrait(op, Trait.Call)))) return;
  // What is kept alive in a loop is to be computed there.
  if (loop.blocks.some((block) => block.values.some(({ op }) => op === Op.KeepAlive))) return;
  const writes = loop.blocks.flatMap((block) => block.values.filter(mayWrite));
  const isUnchanged = (load: Value) =>
    load.args[0].op === Op.Context || !writes.some((write) => aliases.changes(write, writtenBy(write), regionOf(load)));
  let preheader: Block | null = entries[0].exit === Exit.Jump ? entries[0] : null;
  let room = mostHoisted;
  for (const block of always) {
    block.values = block.values.filter((value) => {
      if (room === 0 || value.args.some((arg) => loops.contains(loop, arg.block))) return true;
      if (value.op === Op.Load ? !isAlwaysReadable(fn, value, data) || !isUnchanged(value) : !isWorthHoisting(value))
        return true;
      preheader ??= splitEdge(fn, entries[0], loop.header);
      value.block = preheader;
      preheader.values.push(value);
      room--;
      return false;
    });
  }
}

export function hoistInvariants(fn: Func, context: PassContext): void {
  const dominators = Dominators.of(fn);
  const loops = Loops.of(fn);
  if (loops.all.length === 0) return;
  const aliases = new Aliases(fn);
  const outer = new Set(loops.all.map((loop) => loop.parent));
  for (const loop of loops.all) if (!outer.has(loop)) hoistFrom(fn, loop, loops, dominators, aliases, context);
}
