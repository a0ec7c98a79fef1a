// One walk down the dominator tree that folds constants, applies the rewrite rules, merges equal values and decides
// branches. Constants and addresses move to the entry block, where each exists once.

import { isClosureObject } from "../analysis/calls.ts";
import { Dominators } from "../analysis/dominators.ts";
import { signed } from "../ssa/bits.ts";
import { keepOnlyEdge, removeUnreachable } from "../ssa/cfg.ts";
import { original, skipCopies } from "../ssa/copies.ts";
import { type Block, Exit, type Func, type Position, type Value } from "../ssa/ir.ts";
import { hasTrait, isFloatTy, Op, Trait, Ty } from "../ssa/ops.ts";
import { divisionRules } from "./division-rules.ts";
import { fold } from "./fold.ts";
import { integerRules, scaleRules } from "./integer-rules.ts";
import { derivedPointerRules, memoryRules } from "./memory-rules.ts";
import type { PassContext } from "./pass.ts";
import { isConstant, type Rewriter, type Rule, type Rules } from "./rewriter.ts";
import { simdRules } from "./simd-rules.ts";
import { steadyValue } from "./steady-phis.ts";

function groupByOp(rules: Rules): Rule[][] {
  const groups = Array.from({ length: Op.Leak + 1 }, (): Rule[] => []);
  for (const [ops, rule] of rules) for (const op of ops) groups[op].push(rule);
  return groups;
}

const usualRules = groupByOp([...integerRules, ...memoryRules, ...derivedPointerRules, ...simdRules]);
const leastRules = groupByOp(memoryRules);
const finalRules = groupByOp([
  ...integerRules,
  ...memoryRules,
  ...derivedPointerRules,
  ...divisionRules,
  ...scaleRules,
  ...simdRules,
]);

/** How many phis are searched for their one input. */
const largestPhiWeb = 24;

/** Other than the phi itself. */
function onlyArgument(phi: Value): Value | null {
  let only: Value | null = null;
  for (const arg of phi.args) {
    if (arg === phi || arg === only) continue;
    if (only !== null) return null;
    only = arg;
  }
  return only;
}

function haveSameArguments({ args }: Value, other: Value): boolean {
  for (const [at, arg] of args.entries()) if (arg !== other.args[at]) return false;
  return true;
}

const isConstantValue = ({ op }: Value): boolean => op === Op.Const;

/** The only value that reaches a phi, through other phis too. */
function soleInput(phi: Value): Value | null {
  const web = [phi];
  let sole: Value | null = null;
  for (let i = 0; i < web.length; i++) {
    for (const given of web[i].args) {
      const arg = original(given);
      if (arg === sole || web.includes(arg)) continue;
      if (arg.op === Op.Phi && web.length < largestPhiWeb) web.push(arg);
      else if (sole === null) sole = arg;
      else if (sole.op !== Op.Const || !isConstant(arg, sole.bits)) return null;
    }
  }
  return sole;
}

class Simplifier implements Rewriter {
  private readonly dominators: Dominators;
  private readonly leaves: Value[] = [];
  private readonly constants: Map<bigint, Value>[] = [];
  private readonly addresses = new Map<string, Value>();
  private readonly numbered = new Map<number, Value>();
  private readonly closureStores = new Map<Value, Value[]>();
  private block: Block;
  private pos: Position;

  constructor(
    readonly fn: Func,
    readonly context: PassContext,
    private readonly rules: readonly Rule[][],
    private readonly merges: boolean,
  ) {
    this.dominators = Dominators.of(fn);
    this.block = fn.blocks[0];
    this.pos = fn.pos;
  }

  run(): boolean {
    let decided = false;
    for (const block of this.dominators.preorder()) {
      const { values } = block;
      this.block = block;
      block.values = [];
      for (const value of values) {
        this.pos = value.pos;
        const result = this.visit(value);
        if (result === value) continue;
        if (value.op === Op.Copy) value.args[0] = result;
        else value.become(Op.Copy, [result]);
      }
      decided = this.simplifyExit(block) || decided;
    }
    const [entry] = this.fn.blocks;
    entry.values = this.leaves.concat(entry.values);
    for (const block of this.fn.blocks) {
      for (const value of block.values) {
        if (value.op !== Op.Phi) break;
        skipCopies(value.args);
      }
    }
    if (decided) removeUnreachable(this.fn);
    return decided;
  }

  private leaf(op: Op, type: Ty, aux: number, payload: bigint | string, existing: Value | null): Value {
    const [entry] = this.fn.blocks;
    const value = existing ?? this.fn.newValue(entry, op, type, [], this.fn.pos, aux, payload);
    value.block = entry;
    this.leaves.push(value);
    return value;
  }

  constant(type: Ty, given: bigint, existing: Value | null = null): Value {
    const bits = existing !== null || isFloatTy(type) ? given : signed(type, given);
    this.constants[type] ??= new Map();
    const known = this.constants[type].get(bits);
    if (known !== undefined) return known;
    const value = this.leaf(Op.Const, type, 0, bits, existing);
    this.constants[type].set(bits, value);
    return value;
  }

  address(symbol: string, offset: number, existing: Value | null = null): Value {
    const key = offset === 0 ? symbol : `${offset}\n${symbol}`;
    const value = this.addresses.get(key) ?? this.leaf(Op.Addr, Ty.Ptr, offset, symbol, existing);
    this.addresses.set(key, value);
    return value;
  }

  make(op: Op, type: Ty, ...args: Value[]): Value {
    return this.visit(this.fn.newValue(this.block, op, type, args, this.pos));
  }

  captured(closure: Value, offset: number): Value | null {
    return this.closureStores.get(closure)?.find((store) => store.aux === offset)?.args[1] ?? null;
  }

  /** Gives what stands for the value, having added that to the block if it is new. */
  private visit(value: Value): Value {
    const { op, args } = value;
    if (op === Op.Const) return this.constant(value.type, value.bits, value);
    if (op === Op.Addr) return this.address(value.symbol, value.aux, value);
    skipCopies(args);
    if (op === Op.Copy) return args[0];
    const replacement = op === Op.Phi ? this.simplifyPhi(value) : this.rewrite(value);
    if (replacement !== null) return replacement;
    if (op === Op.Store && isClosureObject(args[0])) {
      this.closureStores.get(args[0])?.push(value) ?? this.closureStores.set(args[0], [value]);
    }
    this.block.values.push(value);
    return value;
  }

  private simplifyPhi(phi: Value): Value | null {
    const sole = onlyArgument(phi) ?? soleInput(phi) ?? steadyValue(phi);
    if (sole?.op === Op.Const) return this.constant(sole.type, sole.bits);
    // In a loop that has just become unreachable, the only input may depend on the phi itself.
    return sole !== null && sole.block !== phi.block && this.dominators.dominates(sole.block, phi.block) ? sole : null;
  }

  private rewrite(value: Value): Value | null {
    const { op, args } = value;
    const isPure = hasTrait(op, Trait.Pure);
    if (isPure && args.length > 0 && args[0].op === Op.Const) {
      const bits = args.every(isConstantValue) ? fold(value) : null;
      if (bits !== null) return this.constant(value.type, bits);
    }
    if (hasTrait(op, Trait.Commutes) && (args[0].op === Op.Const || args[0].op === Op.Addr) && args[1].op !== Op.Const)
      args.reverse();
    for (const rule of this.rules[op]) {
      const replacement = rule(value, this);
      if (replacement !== null) return replacement;
    }
    return this.merges && (isPure || (op === Op.Load && args[0].op === Op.Context)) ? this.findEqual(value) : null;
  }

  /** A table without chains: a collision only loses a chance. */
  private findEqual(value: Value): Value | null {
    const { op, type, aux, args } = value;
    let hash = op + 97 * type + 389 * aux;
    for (const arg of args) hash = Math.imul(hash, 40503) + arg.id;
    const key = hash & 0x3fff_ffff;
    const other = this.numbered.get(key);
    const isSame = other?.op === op && other.type === type && other.aux === aux && haveSameArguments(other, value);
    // A comparison is cheaper to repeat at its branch than to keep in a register.
    const isComparison = hasTrait(op, Trait.Compares);
    if (isSame && (isComparison ? other.block === this.block : this.dominators.dominates(other.block, this.block)))
      return other;
    this.numbered.set(key, value);
    return null;
  }

  private simplifyExit(block: Block): boolean {
    skipCopies(block.controls);
    const [control] = block.controls;
    if (block.exit === Exit.If && control.op === Op.Xor && isConstant(control.args[1], 1n)) {
      block.controls = [control.args[0]];
      block.succs.reverse();
      block.bias = 0 - block.bias;
    }
    if ((block.exit !== Exit.If && block.exit !== Exit.Switch) || control.op !== Op.Const) return false;
    const taken = block.exit === Exit.If ? (control.bits === 0n ? 1 : 0) : (block.table?.[Number(control.bits)] ?? 0);
    keepOnlyEdge(block, block.succs[taken]);
    return true;
  }
}

/** Deciding a branch leaves phis with fewer inputs, so it is worth another walk. */
const mostWalks = 4;

function walk(fn: Func, context: PassContext, rules: readonly Rule[][], merges: boolean): void {
  for (let walks = 0; walks < mostWalks; walks++) if (!new Simplifier(fn, context, rules, merges).run()) return;
}

export function simplify(fn: Func, context: PassContext, isFinal = false): void {
  walk(fn, context, isFinal ? finalRules : usualRules, true);
}

/** Folds constants and resolves calls, but leaves arithmetic in the shape that it was written in. */
export function propagate(fn: Func, context: PassContext): void {
  walk(fn, context, leastRules, false);
}
