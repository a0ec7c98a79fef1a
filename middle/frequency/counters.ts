// -edgeprofile: makes a function count its calls and the ways that its branches go. The counts are not atomic, so threads
// may lose some. Each function has a record, with the text that runtime-go/debugging/profile_edges.go fills in and writes.

import { edgeRecords } from "../../abi/runtime.ts";
import type { DataSymbol } from "../metadata/data.ts";
import { profiledName } from "../profile.ts";
import { type Block, type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { alignUp } from "../ssa/signature.ts";
import { branchesOf } from "./estimate.ts";
import { describeBranch, type Surroundings } from "./features.ts";

const headingWords = 2;
const [count, code] = [edgeRecords.countMark, edgeRecords.codeMark].map((mark) => String.fromCharCode(mark));

class Counters {
  private words = 0;
  private text = "";
  private readonly symbol: string;
  private block: Block;
  private added: Value[] = [];

  constructor(private readonly fn: Func) {
    this.symbol = edgeRecords.prefix + fn.name;
    this.block = fn.blocks[0];
  }

  /** Adds a line with marks for some words, and gives the code that keeps those. */
  line(block: Block, text: string, keep: (address: Value) => void): Value[] {
    [this.block, this.added] = [block, []];
    const address = this.fn.newValue(
      block,
      Op.Addr,
      Ty.Ptr,
      [],
      block.pos,
      8 * (headingWords + this.words),
      this.symbol,
    );
    this.words += [...text].filter((character) => character === count || character === code).length;
    this.text += `${text}\n`;
    keep(address);
    return [address, ...this.added];
  }

  make(op: Op, type: Ty, args: Value[], aux = 0, bits: bigint | null = null): Value {
    const value = this.fn.newValue(this.block, op, type, args, this.block.pos, aux, bits);
    this.added.push(value);
    return value;
  }

  constant(bits: bigint): Value {
    return this.make(Op.Const, Ty.I64, [], 0, bits);
  }

  add(address: Value, offset: number, amount = this.constant(1n)): void {
    const sum = this.make(Op.Add, Ty.I64, [this.make(Op.Load, Ty.I64, [address], offset), amount]);
    this.make(Op.Store, Ty.Void, [address, sum], offset);
  }

  /** Boyer and Moore's vote, which leaves the code that most calls reach, if there is one, and its lead over the rest. */
  vote(address: Value, call: Value): void {
    if (call.op === Op.CallClosure) this.make(Op.NilCheck, Ty.Void, [call.args[0]]);
    const called = call.op === Op.CallClosure ? this.make(Op.Load, Ty.Ptr, [call.args[0]]) : call.args[0];
    const target = this.make(Op.PtrToInt, Ty.I64, [called]);
    const isOpen = this.make(Op.LeS, Ty.I8, [this.make(Op.Load, Ty.I64, [address], 8), this.constant(0n)]);
    const leader = this.make(Op.Select, Ty.I64, [isOpen, target, this.make(Op.Load, Ty.I64, [address], 16)]);
    this.make(Op.Store, Ty.Void, [address, leader], 16);
    const agrees = this.make(Op.Eq, Ty.I8, [leader, target]);
    this.add(address, 8, this.make(Op.Select, Ty.I64, [agrees, this.constant(1n), this.constant(-1n)]));
  }

  record(): DataSymbol {
    const bytes = Buffer.from(this.text).toString("latin1");
    const offset = 8 * (headingWords + this.words);
    const size = alignUp(offset + bytes.length + 1, 8);
    const heading = Buffer.from(BigUint64Array.of(BigInt(size), BigInt(this.words)).buffer).toString("latin1");
    const contents = [
      { kind: "bytes", offset: 0, bytes: heading },
      { kind: "bytes", offset, bytes },
    ] as const;
    return { name: this.symbol, size, align: 8, readOnly: false, shared: true, contents, roots: null, typelink: null };
  }
}

/** Gives the function's record. A branch that nothing else decides shows its features, from which the weights are fitted. */
export function addEdgeCounters(around: Surroundings): DataSymbol {
  const { fn } = around;
  const counters = new Counters(fn);
  const branches = branchesOf(fn).map(({ block, key }) => {
    const features: string[] = [];
    if (block.bias === 0)
      describeBranch(around, block, (feature, sign) => features.push(`\t${sign > 0 ? "+" : "-"}${feature}`));
    return { block, key, features: features.join("") };
  });
  const [entry] = fn.blocks;
  const entered = counters.line(entry, `func\t${count}\t${profiledName(fn.name)}`, (address) =>
    counters.add(address, 0),
  );
  entry.values.splice(entry.values.findLastIndex(({ op }) => op === Op.Param || op === Op.Context) + 1, 0, ...entered);
  for (const block of fn.flags & FuncFlag.Runtime ? [] : fn.blocks) {
    block.values = block.values.flatMap((value) => {
      if (!hasTrait(value.op, Trait.Call) || value.call.leaks !== "summary" || value.pos.inlined !== null) return value;
      const isDirect = value.op === Op.Call;
      const callee = isDirect ? `\t${profiledName(value.call.callee)}` : `${count}\t${code}`;
      const counting = counters.line(block, `call\t${value.pos.line - fn.pos.line}\t${count}\t${callee}`, (address) => {
        counters.add(address, 0);
        if (!isDirect) counters.vote(address, value);
      });
      return [...counting, value];
    });
  }
  for (const { block, key, features } of branches) {
    if (key === null) continue;
    const counting = counters.line(block, `branch\t${key}\t${count}\t${count}${features}`, (address) => {
      counters.add(address, 0);
      counters.add(address, 8, counters.make(Op.ZeroExtend, Ty.I64, [block.controls[0]]));
    });
    block.values.push(...counting);
  }
  return counters.record();
}
