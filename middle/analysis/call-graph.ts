// Orders a package's functions so that callees come before their callers. A function depends on those it calls and on
// those that it may turn out to call: the code of its closures, and of the funcvals and itabs that it names.

import type { DataSymbol } from "../metadata/data.ts";
import type { Func } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import type { Unit } from "../unit.ts";

function symbolsOfFunc(fn: Func): string[] {
  const symbols: string[] = [];
  for (const block of fn.blocks) {
    for (const value of block.values) {
      if (value.op === Op.Call) symbols.push(value.call.callee);
      else if (value.op === Op.Addr) symbols.push(value.symbol);
    }
  }
  return symbols;
}

/** Leaves out the method tables of descriptors, through which no call is resolved. */
function symbolsOfData({ readOnly, contents }: DataSymbol): string[] {
  const symbols: string[] = [];
  if (readOnly)
    for (const datum of contents) if (datum.kind !== "bytes" && datum.size === 8) symbols.push(datum.symbol);
  return symbols;
}

/** Nodes are the functions and then the data symbols. Data refers only to functions. */
function findEdges({ funcs, data }: Unit): number[][] {
  const nodes = new Map<string, number>();
  for (const [index, fn] of funcs.entries()) nodes.set(fn.name, index);
  const resolve = (symbols: readonly string[]): number[] => {
    const targets: number[] = [];
    for (const symbol of symbols) {
      const node = nodes.get(symbol);
      if (node !== undefined) targets.push(node);
    }
    return targets;
  };
  const dataEdges = data.map((symbol) => resolve(symbolsOfData(symbol)));
  for (const [index, { name }] of data.entries())
    if (dataEdges[index].length > 0) nodes.set(name, funcs.length + index);
  return funcs.map((fn) => resolve(symbolsOfFunc(fn))).concat(dataEdges);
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
      const component: Func[] = [];
      for (const member of finished.splice(start)) {
        entered[member] = done;
        if (member < funcs.length) component.push(funcs[member]);
      }
      if (component.length > 0) components.push(component);
    }
  }
  return components;
}
