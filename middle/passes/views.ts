// Gives a barrier to what is stored through a view: an address that package unsafe has given another type, so that an
// integer or some bytes there may be a pointer. A view that leaves the function's sight is reported to the runtime, which
// scans its object in every round if it does cover a pointer.

import { heap } from "../../abi/runtime.ts";
import { rootOf } from "../analysis/aliases.ts";
import { operationOf } from "../analysis/calls.ts";
import { biases } from "../ssa/bias.ts";
import { splitBlock } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Payload, type Value } from "../ssa/ir.ts";
import { hasTrait, hidesPointers, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import { removeDeadCode } from "./dead-code.ts";
import type { PassContext } from "./pass.ts";

const derives = ({ op, type }: Value): boolean =>
  type === Ty.Ptr && (op === Op.View || op === Op.AddPtr || op === Op.Phi || op === Op.Select || op === Op.Copy);

const storesWord = ({ op }: Value): boolean => op === Op.Store || (op > Op.AtomicLoad && op <= Op.AtomicCas);
const copiesBytes = (value: Value): boolean => operationOf(value) === "copy";

class Views {
  private readonly users = new Map<Value, Value[]>();
  /** The addresses that may come from a view, and from one that hides pointers. */
  private readonly viewed: ReadonlySet<Value>;
  private readonly hidden: ReadonlySet<Value>;
  /** Any other was an integer, and is seldom of Go's memory. Code that was translated from C has a great many. */
  private readonly ofPointers: ReadonlySet<Value>;

  constructor(
    private readonly fn: Func,
    private readonly values: readonly Value[],
    views: readonly Value[],
  ) {
    for (const value of values.filter(derives))
      for (const arg of value.args) this.users.get(arg)?.push(value) ?? this.users.set(arg, [value]);
    this.viewed = this.spread(views);
    this.hidden = this.spread(views.filter(({ aux }) => aux === hidesPointers));
    this.ofPointers = this.spread(
      values.filter((value) => value.type === Ty.Ptr && value.op !== Op.IntToPtr && !derives(value)),
    );
  }

  private spread(sources: readonly Value[]): Set<Value> {
    const reached = new Set(sources);
    for (const address of reached) for (const user of this.users.get(address) ?? []) reached.add(user);
    return reached;
  }

  /** The addresses through which some code may write without a barrier. */
  findLost(): Set<Value> {
    const { hidden } = this;
    const lost = new Set([
      ...this.values.flatMap((user) => user.args.filter((arg, at) => hidden.has(arg) && !this.keepsInSight(user, at))),
      ...this.fn.blocks.flatMap(({ controls }) => controls.filter((control) => hidden.has(control))),
    ]);
    for (const address of lost) for (const arg of address.args) if (hidden.has(arg)) lost.add(arg);
    return lost;
  }

  /** Whether the user does no more than look at its operand, or write there in a way that gets a barrier. */
  private keepsInSight(user: Value, index: number): boolean {
    if (storesWord(user)) return index === 0;
    if (copiesBytes(user)) return index > 0 || this.ofPointers.has(user.args[0]);
    if (user.op === Op.CallC) return operationOf(user) !== null;
    return !hasTrait(user.op, Trait.Call) || user.call.leaks === "none";
  }

  addBarriers(block: Block): void {
    for (const value of block.values.splice(0)) {
      const { op, args, pos } = value;
      const [address, stored] = [args[0], args[args.length - 1]];
      block.values.push(value);
      if (!this.viewed.has(address) || !hasTrait(op, Trait.Writes) || rootOf(address).op === Op.Slot) continue;
      if (storesWord(value) && this.mayBeOfPointer(stored, address)) {
        this.fn.append(block, Op.MarkCard, Ty.Void, [address], pos, value.aux);
        this.fn.append(block, Op.KeepAlive, Ty.Void, [stored], pos);
      } else if (op === Op.Move && value.layout.size >= 8) {
        value.payload = { ...value.layout, pointers: [0], stride: 8 };
      } else if (copiesBytes(value) && this.ofPointers.has(address)) {
        value.payload = { ...value.call, callee: "fv_copy_pointers" };
      }
    }
  }

  private mayBeOfPointer({ op, type }: Value, address: Value): boolean {
    if (type === Ty.I64) return op !== Op.Const && op !== Op.ZeroExtend && op !== Op.SignExtend;
    if (sizeOfTy(type) === 8 || !this.hidden.has(address) || !this.ofPointers.has(address)) return false;
    return op === Op.Truncate || !hasTrait(op, Trait.Pure);
  }

  expose(view: Value, arch: Arch): void {
    const { fn } = this;
    const { block, pos, args } = view;
    const add = (to: Block, op: Op, type: Ty, operands: Value[], payload: Payload = null) =>
      fn.append(to, op, type, operands, pos, 0, payload);
    const rest = splitBlock(fn, block, block.values.indexOf(view) + 1);
    let caller = block;
    if (!this.ofPointers.has(view)) {
      const start = add(block, Op.Load, Ty.I64, [add(block, Op.Addr, Ty.Ptr, [], heap.start)]);
      const distance = add(block, Op.Sub, Ty.I64, [add(block, Op.PtrToInt, Ty.I64, [args[0]]), start]);
      const high = add(block, Op.ShrU, Ty.I64, [distance, add(block, Op.Const, Ty.I64, [], BigInt(heap.addressBits))]);
      const isInHeap = add(block, Op.Eq, Ty.I8, [high, add(block, Op.Const, Ty.I64, [], 0n)]);
      caller = fn.newBlock(pos);
      rest.preds = [];
      block.end(Exit.If, [isInHeap], [caller, rest]);
      block.bias = -biases.sure;
      caller.end(Exit.Jump, [], [rest]);
    }
    const signature = scalarSignature(arch, [Ty.Ptr, Ty.I64], []);
    add(caller, Op.CallC, Ty.Void, [...args], { signature, callee: "fv_expose", context: false, leaks: "none" });
  }
}

export function resolveViews(fn: Func, { arch }: PassContext): void {
  if (!fn.blocks.some(({ values }) => values.some(({ op }) => op === Op.View))) return;
  const values = fn.blocks.flatMap((block) => block.values);
  const views = values.filter(({ op }) => op === Op.View);
  const analysis = new Views(fn, values, views);
  const lost = analysis.findLost();
  for (const block of fn.blocks) analysis.addBarriers(block);
  // From the last, so that no split moves a value twice.
  for (const view of views.toReversed())
    if (view.aux === hidesPointers && lost.has(view) && rootOf(view).op !== Op.Slot) analysis.expose(view, arch);
  for (const view of views) view.become(Op.Copy, [view.args[0]]);
  removeDeadCode(fn);
}
