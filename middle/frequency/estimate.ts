// Gives each branch of a function its bias, before anything is inlined. The sources, from the weakest: the fitted
// weights, what lowering knows, what the standard library's branches did in training, and the user's profile.

import { panicPaths, pathsTo } from "../analysis/cold-paths.ts";
import { Dominators } from "../analysis/dominators.ts";
import { Loops } from "../analysis/loops.ts";
import { type FuncProfile, profiledName } from "../profile.ts";
import { biases, biasOf, probabilityOf } from "../ssa/bias.ts";
import { type Block, Exit, type Func, FuncFlag, Heat, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import { describeBranch, type Surroundings } from "./features.ts";
import trained from "./library.json" with { type: "json" };
import fitted from "./weights.json" with { type: "json" };

const weights = new Map<string, number>(Object.entries(fitted));
const library: Readonly<Record<string, string | undefined>> = trained;

/** The estimate counts as so many runs of the branch. */
const weightOfEstimate = 2;

export interface Branch {
  readonly block: Block;
  /** Names it in a profile, and outlasts most edits. Null if it was inlined. */
  readonly key: string | null;
}

export function branchesOf(fn: Func): Branch[] {
  const uses = new Map<string, number>();
  return fn.blocks
    .filter(({ exit }) => exit === Exit.If)
    .map((block) => {
      const { line, column, inlined } = block.pos;
      const key = `${line - fn.pos.line}:${column}${Op[block.controls[0].op]}`;
      const earlier = uses.get(key) ?? 0;
      uses.set(key, earlier + 1);
      return { block, key: inlined !== null ? null : earlier === 0 ? key : key + earlier };
    });
}

export function surroundingsOf(fn: Func, isRare: (symbol: string) => boolean): Surroundings {
  const dominators = Dominators.of(fn);
  const isRareCall = ({ op, call }: Value) => op === Op.Call && call.leaks === "summary" && isRare(call.callee);
  return { fn, dominators, loops: Loops.of(fn), isRareCall };
}

function predict(around: Surroundings, block: Block): number {
  let sum = 0;
  describeBranch(around, block, (feature, sign) => {
    sum += sign * (weights.get(feature) ?? 0);
  });
  return Math.max(-biases.sure, Math.min(Math.round(sum), biases.sure)) | 0;
}

/** As `key=bias`, with spaces between. */
function trainedBiases({ flags, name }: Func): Map<string, number> {
  const text = flags & FuncFlag.Standard ? library[profiledName(name)] : undefined;
  const entries = text?.split(" ").map((entry) => entry.split("=")) ?? [];
  return new Map(entries.map(([key, bias]) => [key, Number(bias)]));
}

const isColdCall = (value: Value) => hasTrait(value.op, Trait.Call) && value.call.heat === Heat.Cold;

export function estimateBranches(
  fn: Func,
  isRare: (symbol: string) => boolean,
  profile: FuncProfile | undefined,
): void {
  if (!fn.blocks.some(({ exit }) => exit === Exit.If)) return;
  const around = surroundingsOf(fn, isRare);
  const inLibrary = trainedBiases(fn);
  // Only a CPU profile lacks the counts of branches, and shows instead which calls were not seen.
  const unseen = profile?.branches === undefined ? fn.blocks.filter(({ values }) => values.some(isColdCall)) : [];
  const rare = unseen.length === 0 ? panicPaths(fn) : pathsTo([...panicPaths(fn), ...unseen]);
  for (const { block, key } of branchesOf(fn)) {
    const [yes, no] = block.succs;
    const leavesLoop = Math.min(around.loops.depth(yes), around.loops.depth(no)) < around.loops.depth(block);
    const away = Number(rare.has(no)) - Number(rare.has(yes));
    if (away !== 0 && (unseen.length === 0 || !leavesLoop)) block.bias = away * biases.sure;
    else block.bias = inLibrary.get(key ?? "") ?? (block.bias || predict(around, block));
    const counts = key === null ? undefined : profile?.branches?.[key];
    if (counts === undefined) continue;
    const taken = counts[0] + weightOfEstimate * probabilityOf(block.bias);
    block.bias = biasOf(taken / (counts[0] + counts[1] + weightOfEstimate));
  }
}
