// Gives a loop that `Survey` accepts a vector loop for each width that the processor may have. These do as many whole
// rounds as `Guards` allows, and the original loop does the rest, so panics and overlapping slices behave as they did.

import { Aliases } from "../analysis/aliases.ts";
import { Dominators } from "../analysis/dominators.ts";
import { type Loop, Loops } from "../analysis/loops.ts";
import { isInitialiser } from "../metadata/names.ts";
import type { PassContext } from "../passes/pass.ts";
import { isConstant } from "../passes/rewriter.ts";
import { biases } from "../ssa/bias.ts";
import { splitEdge } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import { Simd, unsignedLane } from "../ssa/simd.ts";
import { attempt, Code, refuse } from "./code.ts";
import { Guards } from "./guards.ts";
import { Lanes } from "./lanes.ts";
import { Progress } from "./progress.ts";
import { reduce } from "./reductions.ts";
import { prepareStore } from "./stores.ts";
import { Survey } from "./survey.ts";
import { Vectors } from "./vectors.ts";

/** In bytes, in the order in which they are used. */
const vectorSizes = { amd64: [64, 32], arm64: [16] };
const fewestIterations = 16;
/** Most searches end early, so one runs this many iterations before it takes up vectors, and after each run of them. */
const firstScalarRun = 32;
const laterScalarRun = 16;
const largestLoop = { blocks: 16, values: 160 };
/** How many times fewer operations the vectors must need. */
const leastGain = 1.25;

/** How many iterations are done, and then each carried value. */
type State = readonly Value[];

class Vectoriser {
  private readonly progress: Progress;
  private readonly start: Code;
  /** Where the vectors give up, before they have done anything. */
  private readonly failed: Code;

  constructor(
    private readonly fn: Func,
    private readonly survey: Survey,
    private readonly arch: Arch,
  ) {
    this.progress = survey.progress;
    const { pos } = (survey.streams[0].stores[0] ?? survey.streams[0].loads[0]).value;
    this.start = new Code(fn, fn.newBlock(pos), pos);
    this.failed = this.start.fresh();
  }

  /** For a loop that only its limits end. */
  runBefore(entry: Block, aliases: Aliases | null): void {
    const { survey, progress, start } = this;
    const { header, carried } = progress;
    const [first, edge] = [start.block, header.preds.indexOf(entry)];
    const starts = new Map([...progress.counters.keys(), ...carried].map((phi) => [phi, phi.args[edge]]));
    const guards = new Guards(survey, start, this.failed, starts, fewestIterations);
    if (survey.hasStores && aliases !== null) guards.protectStores(aliases);
    const code = start.fresh();
    start.jump(code);
    const initial = [code.int(0), ...carried.map((phi) => phi.args[edge])];
    const state =
      this.fill(code, guards) ??
      vectorSizes[this.arch].reduce((before: State, size) => this.addRounds(code, guards, size, before), initial);
    if (state === initial) refuse();

    const middle = splitEdge(this.fn, entry, header);
    const join = this.rejoin(code, state, starts);
    for (const [index, phi] of [...starts.keys()].entries()) phi.args[edge] = join.block.values[index];
    middle.end(Exit.Jump, [], [first]);
    [join.block.exit, join.block.succs, header.preds[edge]] = [Exit.Jump, [header], join.block];
  }

  /** For a search. The vectors are a detour from the way back to the header, and stop at or before the match. */
  runWithin(entry: Block): void {
    const { survey, progress, start, fn } = this;
    const { header, latch, counters } = progress;
    const [counter, step] = [...counters][0];
    const first = start.block;
    const starts = new Map([...counters.keys()].map((phi) => [phi, progress.nextOf(phi)]));
    const guards = new Guards(survey, start, this.failed, starts, fewestIterations);
    guards.stayInPages();
    const code = start.fresh();
    start.jump(code);
    const join = this.rejoin(
      code,
      [this.inLanes((laneSize) => this.search(code, guards, laneSize)) ?? refuse()],
      starts,
    );

    const before = new Code(fn, splitEdge(fn, entry, header), header.pos);
    const back = new Code(fn, splitEdge(fn, latch, header), header.pos);
    const pause = fn.newValue(header, Op.Phi, Ty.I64, [], header.pos);
    const initial = before.op(Op.Add, counter.args[header.preds.indexOf(before.block)], firstScalarRun * step);
    pause.args = header.preds.map((pred) => (pred === before.block ? initial : pause));
    header.values.unshift(pause);
    [back.block.exit, back.block.controls] = [Exit.If, [back.test(Op.Ne, starts.get(counter) ?? counter, pause)]];
    [back.block.succs, back.block.bias, first.preds] = [[header, first], biases.sure, [back.block]];
    for (const [index, phi] of [...starts.keys()].entries()) phi.args.push(join.block.values[index]);
    pause.args.push(join.op(Op.Add, join.block.values[0], laterScalarRun * step));
    join.block.end(Exit.Jump, [], [header]);
  }

  /** A block whose phis are those of the header after the vectors, or after giving up. */
  private rejoin(code: Code, [done, ...carried]: State, starts: ReadonlyMap<Value, Value>): Code {
    const { counters } = this.progress;
    const reached = [...counters].map(([phi, step]) =>
      code.op(Op.Add, starts.get(phi) ?? phi, code.op(Op.Mul, done, step)),
    );
    const join = code.fresh();
    this.failed.jump(join);
    code.jump(join);
    for (const [index, start] of [...starts.values()].entries())
      join.add(Op.Phi, start.type, [start, [...reached, ...carried][index]]);
    return join;
  }

  /** The runtime is faster at clearing a long array, and can clear pointers. */
  private fill(code: Code, guards: Guards): State | null {
    const { streams } = this.survey;
    const [{ loads, stores, stride }] = streams;
    const isOnlyStore =
      streams.length === 1 && loads.length === 0 && stores.length === 1 && this.progress.carried.length === 0;
    if (!isOnlyStore || stores[0].size !== stride || !isConstant(stores[0].value.args[1], 0n)) return null;
    if (!this.progress.alwaysRuns(stores[0].value.block)) return null;
    const signature = scalarSignature(this.arch, [Ty.Ptr, Ty.I32, Ty.I64], []);
    const args = [guards.addressOf(streams[0]), code.int(0, Ty.I32), code.op(Op.Mul, guards.count, stride)];
    code.add(Op.CallC, Ty.Void, args, 0, { signature, callee: "fv_fill", context: false, leaks: "none" });
    return [guards.count];
  }

  /** With the narrowest lanes that do. */
  private inLanes<T>(make: (laneSize: number) => T): T | null {
    const narrowest = Math.max(...this.survey.streams.map(({ stride }) => stride));
    for (let laneSize = narrowest; laneSize <= 8; laneSize *= 2) {
      const made = attempt(this.fn, () => make(laneSize));
      if (made !== null) return made;
    }
    return null;
  }

  private openLoop(code: Code, guards: Guards, size: number, laneSize: number): [Lanes, Value] {
    const v = new Vectors(code.fresh(), code.fresh(), this.arch, size, laneSize);
    v.before.jump(v.code);
    const done = v.code.add(Op.Phi, Ty.I64, []);
    return [new Lanes(this.survey, guards, v, done), done];
  }

  private requireGain({ code, count }: Vectors): void {
    const { progress } = this;
    const needed = code.block.values.filter(({ op }) => op === Op.Simd).length;
    const scalar = progress.loop.blocks.reduce(
      (sum, block) => sum + (block.values.length + 1) * (progress.alwaysRuns(block) ? 1 : 0.5),
      0,
    );
    if (needed * leastGain > (scalar * count) / 2) refuse();
  }

  /** Leads from `code` into the vectors, if the processor has them and the conditions hold. */
  private enter(code: Code, v: Vectors, conditions: readonly Value[], otherwise: Code): void {
    for (const condition of conditions) code.require(condition, otherwise, biases.predictable / 2);
    if (this.arch === "amd64") {
      const widest = code.add(Op.Load, Ty.I8, [code.add(Op.Addr, Ty.Ptr, [], 0, "runtime.vectorBytes")]);
      code.require(code.test(Op.LeU, code.int(v.size, Ty.I8), widest), otherwise, biases.predictable / 2);
    }
    code.jump(v.before);
  }

  private addRounds(code: Code, guards: Guards, size: number, state: State): State {
    const { carried } = this.progress;
    const after = this.inLanes((laneSize) => {
      const [lanes, done] = this.openLoop(code, guards, size, laneSize);
      const { v } = lanes;
      const [loop, last] = [v.code, code.fresh()];
      const accumulators = carried.map(() => loop.add(Op.Phi, v.type, []));
      const finishes = carried.map((phi, index) => reduce(lanes, phi, accumulators[index]));
      const writes = this.survey.streams
        .filter(({ stores }) => stores.length > 0)
        .map((stream) => prepareStore(lanes, stream));
      for (const write of writes) write();
      this.requireGain(v);
      const distances = guards.allowRoundsOf(v.count);

      const end = code.op(Op.And, guards.count, -v.count);
      done.args = [state[0], loop.op(Op.Add, done, v.count)];
      loop.branch(loop.test(Op.LtS, done.args[1], end), loop, last, biases.predictable);
      v.leave(last);
      const iterations = last.op(Op.Sub, end, state[0]);
      const reached = [end, ...finishes.map((finish, index) => finish(state[index + 1], iterations))];
      const [skipped, join] = [code.fresh(), code.fresh()];
      this.enter(code, v, [code.test(Op.LtS, state[0], end), ...distances], skipped);
      skipped.jump(join);
      last.jump(join);
      code.block = join.block;
      return state.map((before, index) => code.add(Op.Phi, before.type, [before, reached[index]]));
    });
    return after ?? state;
  }

  /** Gives how many iterations are known not to end the loop. The last round overlaps the one before. */
  private search(code: Code, guards: Guards, laneSize: number): Value {
    const [lanes, done] = this.openLoop(code, guards, Math.min(...vectorSizes[this.arch]), laneSize);
    const { v } = lanes;
    const loop = v.code;
    const mask = v.plain(lanes.maskOfChoice(this.survey.leaves));
    this.requireGain(v);
    const word = unsignedLane(4);
    const bits = v.isNeon
      ? v.first(v.op(Simd.ReduceMax, [mask], word), word)
      : v.op(Simd.ToBits, [mask], unsignedLane(1), Ty.I64);

    const [found, onward, atEnd, again, through, join] = Array.from({ length: 6 }, () => code.fresh());
    const last = v.before.op(Op.Sub, guards.count, v.count);
    loop.branch(loop.test(Op.Eq, bits, 0), onward, found, biases.predictable);
    const next = onward.op(Op.Add, done, v.count);
    onward.branch(onward.test(Op.LeS, next, last), loop, atEnd, biases.predictable);
    atEnd.branch(atEnd.test(Op.Eq, done, last), through, again);
    again.jump(loop);
    done.args = [v.before.int(0), next, last];
    const lane = v.isNeon
      ? found.int(0)
      : found.op(Op.ShrU, found.add(Op.TrailingZeros, Ty.I64, [bits], 1), Math.log2(laneSize));
    const reached = found.op(Op.Add, done, lane);
    found.jump(join);
    through.jump(join);
    this.enter(code, v, [code.test(Op.LeS, code.int(v.count), guards.count)], this.failed);
    code.block = join.block;
    return code.add(Op.Phi, Ty.I64, [reached, guards.count]);
  }
}

function surveyOf(loop: Loop, loops: Loops, dominators: Dominators): Survey | null {
  const { header, blocks } = loop;
  if (header.preds.length !== 2 || blocks.length > largestLoop.blocks) return null;
  let size = 0;
  for (const block of blocks) {
    size += block.values.length;
    if (loops.loopOf(block) !== loop || size > largestLoop.values) return null;
    for (const { op } of block.values) if (hasTrait(op, Trait.Call)) return null;
  }
  const progress = new Progress(loop, header.preds[loops.contains(loop, header.preds[0]) ? 0 : 1], dominators);
  return progress.counters.size === 0 ? null : Survey.of(progress);
}

export function vectorise(fn: Func, { arch }: PassContext): void {
  const loops = Loops.of(fn);
  if (
    loops.all.length === 0 ||
    loops.irreducible ||
    (fn.flags & (FuncFlag.Runtime | FuncFlag.NoSplit)) !== 0 ||
    isInitialiser(fn.name)
  )
    return;
  const dominators = Dominators.of(fn);
  const surveys = loops.all.flatMap((loop) => surveyOf(loop, loops, dominators) ?? []);
  const aliases = surveys.some(({ hasStores }) => hasStores) ? new Aliases(fn) : null;
  for (const survey of surveys) {
    const { header, latch } = survey.progress;
    const entry = header.preds[header.preds[0] === latch ? 1 : 0];
    attempt(fn, () => {
      const vectoriser = new Vectoriser(fn, survey, arch);
      if (survey.leaves === false) vectoriser.runBefore(entry, aliases);
      else vectoriser.runWithin(entry);
    });
  }
}
