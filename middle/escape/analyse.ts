// Decides which objects must live on the heap. From the heap, from each result and from each value that spans a loop
// iteration, it walks the flows backwards and finds the least number of dereferences of every pointer that can arrive
// there. An object escapes when its own address arrives, and from then on counts as part of the heap.

import { reversePostorder } from "../ssa/cfg.ts";
import type { AllocInfo, Func, Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { Flow, FlowGraph } from "./flows.ts";
import { findIterations, type Iterations } from "./iterations.ts";
import type { Chain, EscapeRecord } from "./record.ts";
import {
  type CaptureLeak,
  type EscapeSummary,
  leaksNothing,
  type ParamLeak,
  type ParamWrite,
  type SummaryLookup,
  sameLeaks,
  toHeap,
  unreached,
} from "./summary.ts";

export interface Escapes {
  readonly record: EscapeRecord;
  /** The `Alloc` values that escape. */
  readonly onHeap: ReadonlySet<Value>;
  /** The buffers that do not escape, and that nothing writes to but the call that they are for. */
  readonly onlyRead: ReadonlySet<Value>;
}

/** Counting no further is safe, and bounds how often a node is visited. */
const mostDerefs = 7;

function stackLimit({ kind }: AllocInfo): number {
  return (kind === "variable" || kind === "temporary" ? 128 : 64) * 1024;
}

/** Whether an object may not stay in the frame, given that the root of a walk holds the address in this node. */
type Condemns = (node: number) => boolean;

/** What some roots can hold. */
class Reach {
  readonly derefs: Uint8Array;
  readonly chains: (Chain | null)[];

  /** `heap` is null for the heap's own reach, and otherwise receives the objects that are condemned. */
  constructor(
    private readonly graph: FlowGraph,
    private readonly heap: Reach | null,
  ) {
    this.derefs = new Uint8Array(graph.incoming.length).fill(unreached);
    this.chains = new Array(graph.incoming.length);
  }

  /** Breadth first, which keeps the chains short. */
  spread(root: number, chain: Chain | null, condemns: Condemns | null): void {
    const { derefs, chains, heap } = this;
    if (derefs[root] === 0) return;
    derefs[root] = 0;
    chains[root] = chain;
    const queue = [root];
    for (let next = 0; next < queue.length; next++) {
      const node = queue[next];
      const held = derefs[node];
      const rest = chains[node];
      if (heap !== null) {
        if (held === 0 && condemns?.(node)) heap.spread(node, rest, null);
        if (heap.derefs[node] <= held) continue;
      }
      for (let flow = this.graph.incoming[node]; flow !== null; flow = flow.next) {
        const { source } = flow;
        const count = Math.min(Math.max(held + flow.derefs, 0), mostDerefs);
        if (count >= derefs[source]) continue;
        derefs[source] = count;
        chains[source] = { step: flow, rest };
        queue.push(source);
      }
    }
  }
}

function condemnLoopCarried(graph: FlowGraph, heap: Reach, { holders, limits }: Iterations): void {
  if (holders.length === 0) return;
  // An earlier holder condemns all that a later one does, so the walks can share what they have seen.
  const reach = new Reach(graph, heap);
  for (const [index, holder] of holders.entries()) {
    const step = new Flow(holder.id, 0, "outlives its iteration", holder.pos);
    if (holder.op === Op.Alloc) step.holder = holder.alloc;
    reach.spread(holder.id, { step, rest: null }, (node) => index < (limits.get(node) ?? 0));
  }
}

/** `results` has null for a result that nothing flows to. */
function makeRecord(
  fn: Func,
  graph: FlowGraph,
  heap: Reach,
  written: Reach,
  results: readonly (Reach | null)[],
): EscapeRecord {
  const writes: ParamWrite[] = [];
  const params: ParamLeak[] = [];
  const paramChains: Chain[] = [];
  for (const { id, aux: param } of graph.params) {
    const least = fn.signature.params[param].block === null ? 0 : 1;
    const note = (reach: Reach, result: number): void => {
      const chain = reach.chains[id];
      if (reach.derefs[id] === unreached || chain === null) return;
      params.push({ param, result, derefs: Math.max(reach.derefs[id], least) });
      paramChains.push(chain);
    };
    note(heap, toHeap);
    if (written.derefs[id] < heap.derefs[id]) writes.push({ param, derefs: Math.max(written.derefs[id], least) });
    for (const [index, reach] of results.entries()) {
      if (reach !== null && reach.derefs[id] < heap.derefs[id]) note(reach, index);
    }
  }

  const nearestLeak = (nodes: readonly number[]): { derefs: number; chain: Chain | null } => {
    let derefs = unreached;
    let chain: Chain | null = null;
    for (const node of nodes) {
      for (const reach of [heap, ...results]) {
        if (reach === null || reach.derefs[node] >= derefs) continue;
        derefs = reach.derefs[node];
        chain = reach.chains[node];
      }
    }
    return { derefs, chain };
  };
  const captures: CaptureLeak[] = [];
  const captureChains: Chain[] = [];
  for (const { node, start, end } of graph.captures) {
    const { derefs, chain } = nearestLeak([node]);
    if (chain === null) continue;
    captures.push({ start, end, derefs });
    captureChains.push(chain);
  }
  const context = nearestLeak(graph.contexts.map((value) => value.id));

  return {
    verdicts: graph.allocs
      .filter(({ alloc }) => alloc.kind !== "buffer")
      .map(({ id, alloc, pos }) => ({
        alloc,
        pos,
        escape: heap.derefs[id] === 0 ? heap.chains[id] : null,
      })),
    summary: { signature: fn.signature, params, writes, captures, context: context.derefs },
    paramChains,
    captureChains,
    contextChain: context.chain,
  };
}

export function analyseEscapes(fn: Func, summaryOf: SummaryLookup): Escapes {
  const order = reversePostorder(fn);
  const graph = new FlowGraph(fn, order, summaryOf);
  const heap = new Reach(graph, null);
  heap.spread(graph.heap, null, null);
  for (const { id, alloc, pos } of graph.allocs) {
    if (alloc.layout.size <= stackLimit(alloc)) continue;
    heap.spread(id, { step: new Flow(id, 0, "too large", pos), rest: null }, null);
  }

  const objects = new Set(graph.allocs.map((value) => value.id));
  const results = fn.signature.results.map((_, index) => {
    const root = graph.resultNode(index);
    if (graph.incoming[root] === null) return null;
    const reach = new Reach(graph, heap);
    reach.spread(root, null, (node) => objects.has(node));
    return reach;
  });

  const escapes = (value: Value): boolean => heap.derefs[value.id] === 0;
  if (!graph.allocs.every(escapes)) condemnLoopCarried(graph, heap, findIterations(fn, order));
  const written = new Reach(graph, heap);
  written.spread(graph.written, null, null);
  const isOnlyRead = (value: Value) =>
    value.alloc.kind === "buffer" && !escapes(value) && written.derefs[value.id] !== 0;
  return {
    record: makeRecord(fn, graph, heap, written, results),
    onHeap: new Set(graph.allocs.filter(escapes)),
    onlyRead: new Set(graph.allocs.filter(isOnlyRead)),
  };
}

/**
 * Analyses functions that may call each other. Their summaries start empty and only grow; a function is analysed
 * again when one that it consulted has changed.
 */
export function analyseComponent(
  funcs: readonly Func[],
  outside: SummaryLookup,
  analyse: (fn: Func, summaryOf: SummaryLookup) => Escapes = analyseEscapes,
): Map<Func, Escapes> {
  const members = new Map<string, { summary: EscapeSummary; readonly readers: Set<Func> }>();
  for (const fn of funcs) members.set(fn.name, { summary: leaksNothing(fn.signature), readers: new Set() });
  const found = new Map<Func, Escapes>();
  const pending = new Set(funcs);
  for (const fn of pending) {
    pending.delete(fn);
    const escapes = analyse(fn, (symbol) => {
      const member = members.get(symbol);
      member?.readers.add(fn);
      return member?.summary ?? outside(symbol);
    });
    found.set(fn, escapes);
    const own = members.get(fn.name);
    if (own === undefined) continue;
    const { summary } = escapes.record;
    if (own.readers.size > 0 && !sameLeaks(own.summary, summary)) for (const reader of own.readers) pending.add(reader);
    own.summary = summary;
  }
  return found;
}
