// Works out at run time how many iterations, from the next one on, can neither fail a check, nor end the loop by a limit,
// nor see each other's stores. It repeats the loop's unchanging checks and loads in their own order.

import { runtimeStructs } from "../../abi/runtime.ts";
import { type Aliases, regionOf } from "../analysis/aliases.ts";
import { biases } from "../ssa/bias.ts";
import { original } from "../ssa/copies.ts";
import { Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Code, refuse } from "./code.ts";
import { type Bound, readsBack, type Stream, type Survey } from "./survey.ts";

const pageSize = 4096;

export class Guards {
  private knownCount: Value | null = null;
  /** Each written stream, with another of its stride that it may come near. */
  private readonly neighbours: (readonly [Stream, Stream])[] = [];
  private readonly copies = new Map<Value, Value>();

  constructor(
    private readonly survey: Survey,
    /** Values go to its latest block, which comes before all the vectors. */
    readonly code: Code,
    private readonly failed: Code,
    /** The header's phis, as they are in the next iteration. */
    starts: ReadonlyMap<Value, Value>,
    fewest: number,
  ) {
    for (const [phi, start] of starts) this.copies.set(phi, start);
    for (const requirement of survey.requirements) {
      if (!(requirement instanceof Value)) this.bound(requirement, fewest);
      else if (requirement.op === Op.Load) this.atStart(requirement);
      else {
        const operand = this.atStart(requirement.args[0]);
        this.require(requirement.op === Op.Check ? operand : code.test(Op.Ne, operand, 0));
      }
    }
    if (survey.streams.some(({ endsEarly }) => endsEarly)) this.knownCount = code.op(Op.Sub, this.count, 1);
  }

  get count(): Value {
    return this.knownCount ?? refuse();
  }

  require(condition: Value, bias = biases.predictable): void {
    this.code.require(condition, this.failed, bias);
  }

  /** What a steady value or a sum of counters is in the next iteration. */
  atStart(given: Value): Value {
    const { progress } = this.survey;
    const value = progress.firstOf(original(given));
    if (!progress.has(value.block)) return value;
    let copy = this.copies.get(value);
    if (copy === undefined) {
      const args = value.args.map((arg) => this.atStart(arg));
      copy = this.code.add(value.op, value.type, args, value.aux, value.payload);
      this.copies.set(value, copy);
    }
    return copy;
  }

  /** Of the next record. */
  addressOf({ loads, stores }: Stream): Value {
    const { value, offset } = loads[0] ?? stores[0];
    return this.code.op(Op.AddPtr, this.atStart(value.args[0]), value.aux - offset);
  }

  /**
   * A search reads ahead of where it may end, and a length made with package unsafe may be too great. So it keeps to the
   * pages that the iteration before has read.
   */
  stayInPages(): void {
    const { code } = this;
    for (const stream of this.survey.streams) {
      const room = code.op(Op.And, code.add(Op.Neg, Ty.I64, [this.number(this.addressOf(stream))]), pageSize - 1);
      this.limitTo(code.op(Op.ShrU, room, Math.log2(stream.stride)));
    }
  }

  /** Under SetPanicOnFault, a fault must find every earlier element written and no later one. */
  protectStores(aliases: Aliases): void {
    const { code } = this;
    const { streams, requirements } = this.survey;
    const panicsOnFault = code.add(Op.Load, Ty.I8, [code.add(Op.GetG, Ty.Ptr, [])], runtimeStructs.g.panicOnFault);
    this.require(code.test(Op.Eq, panicsOnFault, 0));
    for (const [index, written] of streams.entries()) {
      if (written.stores.length === 0) continue;
      const reaches = (access: Value) =>
        written.stores.some(({ value }) => aliases.changes(value, regionOf(value), regionOf(access)));
      for (const load of requirements) {
        if (!(load instanceof Value) || load.op !== Op.Load || !reaches(load)) continue;
        this.keepApart(
          written,
          code.op(Op.AddPtr, this.atStart(load.args[0]), load.aux),
          code.int(sizeOfTy(load.type)),
        );
      }
      for (const other of streams.filter(({ stores }, at) => at < index || (at > index && stores.length === 0))) {
        if (other.key !== written.key && ![...other.loads, ...other.stores].some(({ value }) => reaches(value)))
          continue;
        if (other.stride === written.stride) this.neighbours.push([written, other]);
        else this.keepApart(written, this.addressOf(other), code.op(Op.Mul, this.count, other.stride));
      }
    }
  }

  /** What must hold for a round of so many iterations not to miss its own stores. */
  allowRoundsOf(iterations: number): Value[] {
    return this.neighbours.flatMap(
      ([written, other]) => this.keepInStep(written, other, iterations * written.stride) ?? [],
    );
  }

  private bound({ op, x, y, slope }: Bound, fewest: number): void {
    const { code } = this;
    const [from, to] = [this.atStart(x), this.atStart(y)];
    const isFirst = this.knownCount === null;
    if (slope > 0) {
      const distance = code.op(Op.Sub, code.op(Op.Sub, to, from), op === Op.LtS || op === Op.LtU ? 1 : 0);
      this.limitTo(code.op(Op.Add, code.op(Op.ShrU, distance, Math.ceil(Math.log2(slope))), 1));
      // A short loop is done before the other preparations would be.
      if (isFirst) this.require(code.test(Op.LeS, code.int(fewest), this.count), 0);
    }
    this.require(code.test(op, from, to));
  }

  private limitTo(most: Value): void {
    const { code, knownCount } = this;
    this.knownCount = knownCount === null ? most : code.select(code.test(Op.LtU, most, knownCount), most, knownCount);
  }

  private number(pointer: Value): Value {
    return this.code.add(Op.PtrToInt, Ty.I64, [pointer]);
  }

  private keepApart(written: Stream, address: Value, bytes: Value): void {
    const { code } = this;
    const [first, second] = [this.number(this.addressOf(written)), this.number(address)];
    this.require(code.test(Op.LeU, bytes, code.op(Op.Sub, first, second)));
    this.require(code.test(Op.LeU, code.op(Op.Mul, this.count, written.stride), code.op(Op.Sub, second, first)));
  }

  /** A vector's loads all come before its stores, so it is mostly safe to write behind what is read. */
  private keepInStep(written: Stream, other: Stream, bytes: number): Value | null {
    const { code } = this;
    const onlyReads = other.stores.length === 0;
    const readsFirst = onlyReads && other.loads.every(({ order }) => order < written.stores[0].order);
    const lowest = readsFirst ? 1 : 1 - bytes;
    if (other.key === written.key) {
      const distance = written.start - other.start;
      return distance >= lowest && distance < bytes ? refuse() : null;
    }
    const distance = code.op(Op.Sub, this.number(this.addressOf(written)), this.number(this.addressOf(other)));
    const isApart = code.test(Op.LeU, code.int(bytes - lowest), code.op(Op.Sub, distance, lowest));
    const mayCoincide = onlyReads && !readsFirst && !readsBack(other, written);
    return mayCoincide ? code.op(Op.Or, isApart, code.test(Op.Eq, distance, 0)) : isApart;
  }
}
