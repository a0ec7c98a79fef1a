// Orders functions so that callees come before their callers. A function depends on those it calls and on those that
// it may turn out to call: its guesses, the code of its closures, and of the funcvals and itabs that it can read. The order within a
// cycle depends only on the cycle, and not on what else is in the unit.

import { type DataSymbol, visibleAddress } from "../metadata/data.ts";
import type { Func } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import type { Unit } from "../unit.ts";

function symbolsOfFunc(fn: Func): string[] {
  const symbols: string[] = [];
  for (const block of fn.blocks) {
    for (const value of block.values) {
      if (value.op === Op.Call && value.call.leaks === "summary") symbols.push(value.call.callee);
      else if (value.op === Op.Addr) symbols.push(value.symbol);
      else if (value.op === Op.CallCode || value.op === Op.CallClosure)
        for (const guess of value.call.guesses ?? []) symbols.push(...guess.symbols);
    }
  }
  return symbols;
}

const symbolsOfData = (symbol: DataSymbol): string[] =>
  symbol.contents.flatMap((datum) => visibleAddress(symbol, datum) ?? []);

/** Nodes are the functions and then the data symbols that show addresses. */
function findEdges({ funcs, data }: Unit): number[][] {
  const nodes = new Map(funcs.map(({ name }, index) => [name, index]));
  const targets = funcs.map(symbolsOfFunc);
  for (const symbol of data) {
    const shown = symbolsOfData(symbol);
    if (shown.length > 0) nodes.set(symbol.name, targets.push(shown) - 1);
  }
  return targets.map((symbols) => {
    const edges: number[] = [];
    for (const symbol of symbols) {
      const node = nodes.get(symbol);
      if (node !== undefined) edges.push(node);
    }
    return edges;
  });
}

/** The component's functions in postorder, from the one whose name comes first. */
function arrange(members: readonly number[], edges: readonly number[][], funcs: readonly Func[]): Func[] {
  const own = members.filter((member) => member < funcs.length);
  if (own.length <= 1) return own.map((member) => funcs[member]);
  const first = own.reduce((least, member) => (funcs[member].name < funcs[least].name ? member : least));
  const unvisited = new Set(members);
  unvisited.delete(first);
  const ordered: Func[] = [];
  for (const path = [{ node: first, next: 0 }]; path.length > 0; ) {
    const top = path[path.length - 1];
    if (top.next < edges[top.node].length) {
      const node = edges[top.node][top.next++];
      if (unvisited.delete(node)) path.push({ node, next: 0 });
    } else {
      path.pop();
      if (top.node < funcs.length) ordered.push(funcs[top.node]);
    }
  }
  return ordered;
}

/** The strongly connected components by Tarjan's algorithm, callees first. Each lists its functions in postorder. */
export function componentsBottomUp(unit: Unit): Func[][] {
  const { funcs } = unit;
  const edges = findEdges(unit);
  const done = edges.length + 1;
  /** 0 before the visit, and `done` once the node is in a component. */
  const entered = new Int32Array(edges.length);
  const lowest = new Int32Array(edges.length);
  const nextEdge = new Int32Array(edges.length);
  const finished: number[] = [];
  const components: Func[][] = [];
  let clock = 0;

  for (let root = 0; root < funcs.length; root++) {
    const path = entered[root] === 0 ? [root] : [];
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (entered[node] === 0) entered[node] = lowest[node] = ++clock;
      if (nextEdge[node] < edges[node].length) {
        const target = edges[node][nextEdge[node]++];
        if (entered[target] === 0) path.push(target);
        else lowest[node] = Math.min(lowest[node], entered[target]);
        continue;
      }
      path.pop();
      finished.push(node);
      if (lowest[node] < entered[node]) {
        const parent = path[path.length - 1];
        lowest[parent] = Math.min(lowest[parent], lowest[node]);
        continue;
      }
      let start = finished.length - 1;
      while (start > 0 && entered[finished[start - 1]] > entered[node]) start--;
      const members = finished.splice(start);
      for (const member of members) entered[member] = done;
      const component = arrange(members, edges, funcs);
      if (component.length > 0) components.push(component);
    }
  }
  return components;
}
