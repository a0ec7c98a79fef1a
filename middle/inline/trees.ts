// A recursive function that builds closures from closures makes a tree of them, and half of a tree's calls reach its
// leaves. So each inner closure gets copies with the leaves' code inlined, and as it is made, it takes the copy that
// fits what it captures.

import { callbackSlot, isClosureObject, sameSignature, selfCalls } from "../analysis/calls.ts";
import { Exit, type Func, type Payload, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { budgets, sizeOfFunc } from "./cost.ts";
import type { KnownSymbols } from "./knowledge.ts";
import type { Specialiser } from "./specialise.ts";

const mostLeaves = 3;
const mostChildren = 2;
const largestInnerNode = 120;
/** The values and blocks that may be copied for one cycle of functions. */
const cycleBudget = 5000;

/** A capture that the closure calls, and the leaves that it might be. */
interface Child {
  readonly slot: number;
  readonly store: Value;
  readonly leaves: readonly string[];
}

function returnedValues(fn: Func): Set<Value> {
  const values = new Set(fn.blocks.flatMap(({ exit, controls }) => (exit === Exit.Return ? controls : [])));
  for (const { op, args } of values) if (op === Op.Phi) for (const arg of args) values.add(arg);
  return values;
}

const isRecursive = (component: readonly Func[]): boolean => component.length > 1 || selfCalls(component[0]).length > 0;

class Trees {
  private budget = cycleBudget;

  constructor(
    private readonly symbols: KnownSymbols,
    private readonly specialiser: Specialiser,
    private readonly leaves: readonly string[],
  ) {}

  /** Reports whether the closure now chooses its code. */
  expand(fn: Func, object: Value): boolean {
    const { name } = object.alloc;
    if (this.symbols.func(name).callbacks.every((slot) => slot >= 0)) return false;
    const stores = object.block.values.filter(({ op, args }) => op === Op.Store && args[0] === object);
    const body = this.symbols.body(name);
    const children = this.childrenOf(fn, body, stores);
    const cost = sizeOfFunc(body) * (children.reduce((count, { leaves }) => count * (leaves.length + 1), 1) - 1);
    const codeStore = stores.find(({ aux }) => aux === 0);
    if (codeStore?.args[1].op !== Op.Addr || cost === 0 || cost > this.budget || sizeOfFunc(body) > largestInnerNode)
      return false;
    this.budget -= cost;

    const { block, pos } = object;
    const added: Value[] = [];
    const add = (op: Op, type: Ty, args: Value[], payload: Payload = null): Value =>
      added[added.push(fn.newValue(block, op, type, args, pos, 0, payload)) - 1];
    const address = (symbol: string) => add(Op.Addr, Ty.Ptr, [], symbol);
    const tests = children.map(({ store, leaves }) => {
      const [, child] = store.args;
      const isNil = add(Op.Eq, Ty.I8, [child, add(Op.Const, Ty.Ptr, [], 0n)]);
      const code = add(Op.Load, Ty.Ptr, [add(Op.Select, Ty.Ptr, [isNil, address("runtime.zeroVal"), child])]);
      return leaves.map((leaf) => add(Op.Eq, Ty.I8, [code, address(leaf)]));
    });
    const choose = (at: number, bound: readonly (readonly [number, string])[]): Value => {
      if (at === children.length) return address(this.specialiser.copyOf(name, new Map(bound)) ?? name);
      const { slot, leaves } = children[at];
      return leaves.reduce(
        (otherwise, leaf, index) =>
          add(Op.Select, Ty.Ptr, [tests[at][index], choose(at + 1, [...bound, [slot, leaf]]), otherwise]),
        choose(at + 1, bound),
      );
    };
    codeStore.args[1] = choose(0, []);
    block.values.splice(block.values.indexOf(codeStore), 1);
    const last = Math.max(...children.map(({ store }) => block.values.indexOf(store)));
    block.values.splice(last + 1, 0, ...added, codeStore);
    return true;
  }

  private childrenOf(fn: Func, body: Func, stores: readonly Value[]): Child[] {
    const children = new Map<number, Child>();
    for (const call of body.blocks.flatMap(({ values }) => values.filter(({ op }) => op === Op.CallClosure))) {
      const slot = callbackSlot(call.args[0]) ?? 0;
      const store = stores.find(({ aux }) => aux === -slot);
      if (slot >= 0 || store === undefined || this.specialiser.codeOf(fn, store.args[1]) !== null) continue;
      const leaves = this.leaves.filter((leaf) =>
        sameSignature(this.symbols.body(leaf).signature, call.call.signature),
      );
      if (leaves.length > 0) children.set(slot, { slot, store, leaves: leaves.slice(0, mostLeaves) });
    }
    return [...children.values()].slice(0, mostChildren);
  }
}

/** Gives the functions that were changed. */
export function specialiseTrees(component: readonly Func[], symbols: KnownSymbols, specialiser: Specialiser): Func[] {
  const isLeaf = (code: string) =>
    (symbols.candidate(code)?.cost ?? Number.POSITIVE_INFINITY) <= budgets.tiny &&
    !symbols.body(code).blocks.some(({ values }) => values.some(({ op }) => hasTrait(op, Trait.Call)));
  const returned = component.map((fn) => [...returnedValues(fn)]);
  if (!returned.some((values) => values.some(isClosureObject)) || !isRecursive(component)) return [];
  const codes = component.flatMap((fn, at) => returned[at].flatMap((value) => specialiser.codeOf(fn, value) ?? []));
  const trees = new Trees(symbols, specialiser, [...new Set(codes)].filter(isLeaf));
  return component.filter(
    (fn, at) => returned[at].filter((value) => isClosureObject(value) && trees.expand(fn, value)).length > 0,
  );
}
