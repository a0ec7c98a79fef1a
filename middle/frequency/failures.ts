// Finds the code that runs only when its function fails: every path from it returns an error, or panics.

import { panicPaths, pathsTo } from "../analysis/cold-paths.ts";
import { type Block, Exit, type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";

/** Takes the first word of an error, which is nil only if the error is. */
const isNewError = ({ op, args }: Value, isRare: (symbol: string) => boolean): boolean =>
  op === Op.Addr ||
  (op === Op.Result && args[0].op === Op.Call && args[0].call.leaks === "summary" && isRare(args[0].call.callee));

/** A variable such as io.EOF. */
const isSentinel = ({ op, args }: Value): boolean => op === Op.Load && args[0].op === Op.Addr;

/** Two loads of one variable are taken for the same. */
const isSame = (a: Value, b: Value): boolean =>
  a === b || (a.op === Op.Load && b.op === Op.Load && a.args[0] === b.args[0] && a.aux === b.aux);

function isTestedAbove(error: Value, start: Block): boolean {
  for (let block = start; block.preds.length === 1; [block] = block.preds) {
    const [{ exit, controls, succs }] = block.preds;
    if (exit !== Exit.If) continue;
    const { op, args } = controls[0];
    const isNilTest = (op === Op.Eq || op === Op.Ne) && args[1].op === Op.Const && args[1].bits === 0n;
    if (isNilTest && isSame(args[0], error)) return block === succs[op === Op.Ne ? 0 : 1];
  }
  return false;
}

/** The blocks that give an error to be returned, and whether any gives something else. */
function findErrors(fn: Func, fails: (error: Value, block: Block) => boolean) {
  const [ends, results] = [[] as Block[], new Set<Value>()];
  let maySucceed = false;
  const note = (error: Value | undefined, block: Block): void => {
    if (error !== undefined && fails(error, block)) ends.push(block);
    else maySucceed = true;
  };
  for (const block of fn.blocks.filter(({ exit }) => exit === Exit.Return)) {
    const error = fn.flags & FuncFlag.ReturnsError ? block.controls.at(-2) : undefined;
    if (error?.op === Op.Load && error.args[0].op === Op.Alloc) results.add(error.args[0]);
    if (error?.op === Op.Phi && error.block === block)
      for (const [at, pred] of block.preds.entries()) note(error.args[at], pred);
    else note(error, block);
  }
  // Where calls are deferred, a return stores its results and goes to the code that makes those calls.
  for (const block of results.size === 0 ? [] : fn.blocks) {
    const store = block.values.findLast(({ op, args, aux }) => op === Op.Store && aux === 0 && results.has(args[0]));
    const leaves = block.exit === Exit.Return || (block.exit === Exit.Jump && block.succs[0].exit === Exit.Return);
    if (store !== undefined && leaves) note(store.args[1], block);
  }
  return { ends, maySucceed };
}

/** Whether calls of the function are rare: it never returns, or it only makes an error. */
export function isRareFunction(fn: Func, isRare: (symbol: string) => boolean): boolean {
  if (!fn.blocks.some(({ exit }) => exit === Exit.Return)) return panicPaths(fn).has(fn.blocks[0]);
  if ((fn.flags & FuncFlag.ReturnsError) === 0) return false;
  return !findErrors(fn, (error, block) => isNewError(error, isRare) || isTestedAbove(error, block)).maySucceed;
}

/** A variable that is all that the function ever returns may well be nil. */
export function failingBlocks(fn: Func, isRare: (symbol: string) => boolean): Set<Block> {
  const isCertain = (error: Value, block: Block) => isNewError(error, isRare) || isTestedAbove(error, block);
  const likely = findErrors(fn, (error, block) => isCertain(error, block) || isSentinel(error));
  const { ends } = likely.maySucceed ? likely : findErrors(fn, isCertain);
  return pathsTo([...ends.filter(({ succs }) => succs.length < 2), ...panicPaths(fn)]);
}
