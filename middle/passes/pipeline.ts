// The scalar passes, in the order they run. The early ones run before and between rounds of inlining, while
// allocations are abstract; the late ones run once, after escape analysis.

import { fuseProducts } from "../fusing/fuse.ts";
import { removeUnreachable } from "../ssa/cfg.ts";
import { type AllocInfo, type Func, FuncFlag } from "../ssa/ir.ts";
import { verify } from "../ssa/verify.ts";
import { vectorise } from "../vectorise/vectorise.ts";
import { addBarriers } from "./barriers.ts";
import { combineMemory } from "./combine-memory.ts";
import { tidyControlFlow } from "./control-flow.ts";
import { removeDeadCode } from "./dead-code.ts";
import { removeDeadStores } from "./dead-stores.ts";
import { forwardCopies } from "./forward-copies.ts";
import { forwardLoads } from "./forward-loads.ts";
import { fuseRanges } from "./fuse-ranges.ts";
import { hoistInvariants } from "./hoist.ts";
import { convertBranches } from "./if-conversion.ts";
import { expandImmediates } from "./immediates.ts";
import { isolateRecovery } from "./isolate-recovery.ts";
import type { Pass, PassContext } from "./pass.ts";
import { promote } from "./promote.ts";
import { prove } from "./prove.ts";
import { callDetector } from "./race-calls.ts";
import { reloadCaptures } from "./reload-captures.ts";
import { propagate, simplify } from "./simplify.ts";
import { sinkValues } from "./sink.ts";
import { splitMoves } from "./split-moves.ts";
import { removeStringTests } from "./string-tests.ts";
import { threadJumps } from "./thread-jumps.ts";
import { unmaskSlices } from "./unmask.ts";
import { unrollLoops } from "./unroll.ts";
import { resolveViews } from "./views.ts";

export type { Pass, PassContext };

/** Promoting one object can free another, whose address it held. */
const mostRepeats = 8;

function promoteAndSimplify(fn: Func, context: PassContext): void {
  let isPromoted = promote(fn);
  for (let round = 0; round === 0 || (isPromoted && round < mostRepeats); round++) {
    simplify(fn, context);
    removeDeadCode(fn);
    isPromoted = promote(fn);
  }
  if (isPromoted) removeDeadCode(fn);
}

/** A pass that reports whether it left anything to clean up. */
function thenSimplify(name: string, run: (fn: Func, context: PassContext) => boolean, repeats = 1): Pass {
  return {
    name,
    run(fn, context) {
      for (let round = 0; round < repeats && run(fn, context); round++) {
        promoteAndSimplify(fn, context);
        tidy.run(fn, context);
      }
    },
  };
}

const unreachable: Pass = { name: "unreachable", run: removeUnreachable };
const deadCode: Pass = { name: "dead-code", run: removeDeadCode };
const recovery: Pass = { name: "isolate-recovery", run: isolateRecovery };
const race: Pass = { name: "race", run: callDetector };
const immediates: Pass = { name: "immediates", run: expandImmediates };
const views: Pass = { name: "views", run: resolveViews };
/** Last, as nothing may come between a store and its mark. */
const barriers: Pass = { name: "barriers", run: addBarriers };
const tidy: Pass = {
  name: "control-flow",
  run(fn) {
    tidyControlFlow(fn);
    removeDeadCode(fn);
  },
};

/** Without optimisation, closures stay as the model has them. */
export const requiredEarlyPasses: readonly Pass[] = [
  unreachable,
  { name: "promote", run: (fn) => promote(fn, ({ kind }) => kind === "variable" || kind === "temporary") },
  deadCode,
];

export const requiredLatePasses: readonly Pass[] = [deadCode, views, immediates, race, recovery, barriers];

const isInRegistersForGc = ({ kind, isInMemoryForGc }: AllocInfo): boolean =>
  (kind === "variable" && !isInMemoryForGc) || kind === "temporary" || kind === "closure";

/** On arm64 these come first, for a function with floats. They show no more of it than gc sees, and then fuse. */
export const beforeFusing: readonly Pass[] = [
  unreachable,
  {
    name: "promote",
    run(fn, context) {
      if ((fn.flags & FuncFlag.Unoptimised) !== 0) return;
      for (let round = 0; round < mostRepeats && (promote(fn, isInRegistersForGc) || round === 0); round++) {
        propagate(fn, context);
        removeDeadCode(fn);
      }
    },
  },
];

export const fusing: Pass = { name: "fuse", run: fuseProducts };

export const earlyPasses: readonly Pass[] = [
  unreachable,
  { name: "promote", run: promoteAndSimplify },
  tidy,
  thenSimplify("unroll", unrollLoops, 2),
  thenSimplify("forward-copies", forwardCopies, 3),
  thenSimplify("split-moves", splitMoves),
  thenSimplify("thread-jumps", threadJumps, mostRepeats),
  thenSimplify("forward-loads", forwardLoads, 2),
  thenSimplify("string-tests", removeStringTests),
];

export const latePasses: readonly Pass[] = [
  thenSimplify("prove", prove),
  { name: "unmask", run: unmaskSlices },
  { name: "fuse-ranges", run: fuseRanges },
  { name: "vectorise", run: vectorise },
  { name: "simplify", run: (fn, context) => simplify(fn, context, true) },
  { name: "dead-stores", run: removeDeadStores },
  { name: "combine-memory", run: combineMemory },
  { name: "reload-captures", run: reloadCaptures },
  deadCode,
  views,
  { name: "hoist", run: hoistInvariants },
  { name: "select", run: convertBranches },
  tidy,
  { name: "sink", run: sinkValues },
  immediates,
  race,
  recovery,
  barriers,
];

export function runPasses(fn: Func, passes: readonly Pass[], context: PassContext): void {
  for (const pass of passes) {
    pass.run(fn, context);
    if (context.verify) verify(fn, pass.name);
  }
}
