// Replaces chosen calls by copies of their callees, in one sweep over the caller. A callee's entry block continues the
// caller's block, and the caller's code goes on in its only returning block or in a new join. Each `Result` is left
// behind as a `Copy`.

import { firstArgument } from "../analysis/calls.ts";
import { cloneBody } from "../ssa/clone.ts";
import {
  type AllocInfo,
  type Block,
  Exit,
  type Func,
  FuncFlag,
  type InlineSite,
  type Layout,
  type Position,
  type Value,
} from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { atCallSite } from "./head.ts";

export interface Splice {
  readonly callee: Func;
  /** What the positions of the copied code will lead to. */
  readonly site: InlineSite;
}

/** Maps a callee's positions to the caller's, keeping shared ones shared. */
function rebase(outermost: InlineSite): (pos: Position) => Position {
  const positions = new Map<Position, Position>([[atCallSite, outermost.call]]);
  const sites = new Map<InlineSite, InlineSite>();
  const mapSite = (site: InlineSite | null): InlineSite => {
    if (site === null) return outermost;
    let mapped = sites.get(site);
    if (mapped === undefined) {
      mapped = { ...site, call: mapPosition(site.call) };
      sites.set(site, mapped);
    }
    return mapped;
  };
  const mapPosition = (pos: Position): Position => {
    let mapped = positions.get(pos);
    if (mapped === undefined) {
      mapped = { file: pos.file, line: pos.line, column: pos.column, inlined: mapSite(pos.inlined) };
      positions.set(pos, mapped);
    }
    return mapped;
  };
  return mapPosition;
}

function temporary(fn: Func, block: Block, layout: Layout, name: string, pos: Position): Value {
  const info: AllocInfo = { layout, kind: "temporary", name, zeroed: false, pinned: false };
  return fn.append(block, Op.Alloc, Ty.Ptr, [], pos, 0, info);
}

/** Appends the callee to `start`. Gives the block in which the caller goes on, and the scalar results by index. */
function expand(fn: Func, start: Block, call: Value, { callee, site }: Splice): { end: Block; results: Value[] } {
  const { args, pos } = call;
  const { params, results } = callee.signature;
  const move = (block: Block, destination: Value, source: Value, layout: Layout): Value =>
    fn.append(block, Op.Move, Ty.Void, [destination, source], pos, 0, layout);
  let operand = firstArgument(call);

  // The callee counts on a block parameter not changing while it runs, which only a copy ensures.
  const inputs = params.map(({ block: layout }) => {
    const argument = args[operand++];
    if (layout === null) return argument;
    const copy = temporary(fn, start, layout, "argument", pos);
    move(start, copy, argument, layout);
    return copy;
  });
  // The destination of one block result may be the source of another, so several are delivered in two steps.
  const staged = args.length - operand > 1;
  const deliveries = results.flatMap(({ block: layout }, index) => {
    if (layout === null) return [];
    const destination = args[operand++];
    return [{ index, layout, destination, via: staged ? temporary(fn, start, layout, "result", pos) : destination }];
  });

  const returns = cloneBody(callee, fn, start, {
    input: (value) => (value.op === Op.Context ? args[0] : inputs[value.aux]),
    position: rebase(site),
  }).filter((block) => block.exit === Exit.Return);
  for (const block of returns) {
    for (const { index, layout, via } of deliveries) move(block, via, block.controls[index], layout);
  }

  let end = returns[0];
  let values = end.controls;
  if (returns.length > 1) {
    const join = fn.newBlock(pos);
    values = values.map((value, index) => {
      const incoming = returns.map((block) => block.controls[index]);
      if (results[index].block !== null || incoming.every((other) => other === value)) return value;
      return fn.append(join, Op.Phi, value.type, incoming, pos);
    });
    for (const block of returns) block.end(Exit.Jump, [], [join]);
    end = join;
  }
  if (staged) for (const { layout, destination, via } of deliveries) move(end, destination, via, layout);
  fn.flags |= callee.flags & FuncFlag.ReflectsMethods;
  return { end, results: values };
}

/** Gives the block that ends as `block` did. */
function spliceBlock(fn: Func, block: Block, splices: ReadonlyMap<Value, Splice>): Block {
  const { values, exit, controls, succs, table, bias, pos } = block;
  let current = block;
  let results: Value[] = [];
  block.values = [];
  for (const value of values) {
    const splice = value.op === Op.Call ? splices.get(value) : undefined;
    if (splice !== undefined) {
      ({ end: current, results } = expand(fn, current, value, splice));
      continue;
    }
    if (value.op === Op.Result && splices.has(value.args[0])) value.become(Op.Copy, [results[value.aux]]);
    if (value.op !== Op.Param && value.op !== Op.Context) value.block = current;
    value.block.values.push(value);
  }
  current.exit = exit;
  current.controls = controls;
  current.succs = succs;
  current.table = table;
  current.bias = bias;
  current.pos = pos;
  return current;
}

/** Every callee has a returning block, and none is `fn` itself. */
export function spliceCalls(fn: Func, splices: ReadonlyMap<Value, Splice>): void {
  const affected = new Set<Block>();
  for (const call of splices.keys()) affected.add(call.block);
  const original = fn.blocks;
  const ends = new Array<Block>(fn.blockCount);
  fn.blocks = [];
  for (const block of original) {
    fn.blocks.push(block);
    ends[block.id] = affected.has(block) ? spliceBlock(fn, block, splices) : block;
  }
  for (const { preds } of original) {
    for (let index = 0; index < preds.length; index++) preds[index] = ends[preds[index].id];
  }
}
