// Gives a barrier to what is stored through a view: an address that package unsafe has given another type, so that an
// integer or some bytes there may be a pointer. A view that leaves the function's sight is reported to the runtime, which
// scans its object in every round if it does cover a pointer.

import { heap } from "../../abi/runtime.ts";
import { rootOf } from "../analysis/aliases.ts";
import { comparesBytes } from "../analysis/calls.ts";
import { splitBlock } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Payload, type Value } from "../ssa/ir.ts";
import { hasTrait, hidesPointers, isWatch, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import { removeDeadCode } from "./dead-code.ts";
import type { PassContext } from "./pass.ts";

const derives = ({ op, type }: Value): boolean =>
  type === Ty.Ptr && (op === Op.View || op === Op.AddPtr || op === Op.Phi || op === Op.Select || op === Op.Copy);

const isAtomicWrite = (op: Op): boolean => op > Op.AtomicLoad && op <= Op.AtomicCas;

/** Such an address is seldom of Go's memory, and code that was translated from C has a great many. */
const wasInteger = (address: Value): boolean => rootOf(address).op === Op.IntToPtr;

const copiesBytes = (value: Value): boolean => value.op === Op.CallC && value.call.callee === "fv_copy";

/** Whether the user does no more than look at its operand, or write there in a way that gets a barrier. */
function keepsInSight(user: Value, index: number): boolean {
  const { op } = user;
  if (op === Op.Store || isAtomicWrite(op)) return index === 0;
  if (copiesBytes(user) && index === 0) return !wasInteger(user.args[0]);
  if (op === Op.CallC) return comparesBytes(user) || /^fv_(copy|fill)/.test(user.call.callee);
  if (hasTrait(op, Trait.Call)) return user.call.leaks === "none";
  return derives(user) || isWatch(op) || hasTrait(op, Trait.Pure | Trait.Reads | Trait.Effect);
}

/** The addresses that may come from one of the views. */
function spread(views: readonly Value[], users: ReadonlyMap<Value, Value[]>): Set<Value> {
  const reached = new Set(views);
  for (const address of reached) for (const user of users.get(address) ?? []) reached.add(user);
  return reached;
}

function mayBeOfPointer(stored: Value, address: Value, hidden: ReadonlySet<Value>): boolean {
  const { op, type } = stored;
  if (type === Ty.I64) return op !== Op.Const && op !== Op.ZeroExtend && op !== Op.SignExtend;
  if (sizeOfTy(type) === 8 || !hidden.has(address) || wasInteger(address)) return false;
  return op !== Op.Const && (op === Op.Truncate || !hasTrait(op, Trait.Pure));
}

function expose(fn: Func, arch: Arch, view: Value): void {
  const { block, pos, args } = view;
  const add = (to: Block, op: Op, type: Ty, operands: Value[], payload: Payload = null) =>
    fn.append(to, op, type, operands, pos, 0, payload);
  const rest = splitBlock(fn, block, block.values.indexOf(view) + 1);
  let caller = block;
  if (wasInteger(view)) {
    const start = add(block, Op.Load, Ty.I64, [add(block, Op.Addr, Ty.Ptr, [], heap.start)]);
    const distance = add(block, Op.Sub, Ty.I64, [add(block, Op.PtrToInt, Ty.I64, [args[0]]), start]);
    const high = add(block, Op.ShrU, Ty.I64, [distance, add(block, Op.Const, Ty.I64, [], BigInt(heap.addressBits))]);
    const isInHeap = add(block, Op.Eq, Ty.I8, [high, add(block, Op.Const, Ty.I64, [], 0n)]);
    caller = fn.newBlock(pos);
    rest.preds = [];
    block.end(Exit.If, [isInHeap], [caller, rest]);
    block.likely = -1;
    caller.end(Exit.Jump, [], [rest]);
  }
  const signature = scalarSignature(arch, [Ty.Ptr, Ty.I64], []);
  add(caller, Op.CallC, Ty.Void, [...args], { signature, callee: "fv_expose", context: false, leaks: "none" });
}

export function resolveViews(fn: Func, { arch }: PassContext): void {
  const views: Value[] = [];
  for (const block of fn.blocks) for (const value of block.values) if (value.op === Op.View) views.push(value);
  if (views.length === 0) return;
  const values = fn.blocks.flatMap((block) => block.values);
  const users = new Map<Value, Value[]>();
  for (const value of values.filter(derives))
    for (const arg of value.args) users.get(arg)?.push(value) ?? users.set(arg, [value]);
  const viewed = spread(views, users);
  const hidden = spread(
    views.filter(({ aux }) => aux === hidesPointers),
    users,
  );

  const lost = new Set([
    ...values.flatMap((user) => user.args.filter((arg, index) => hidden.has(arg) && !keepsInSight(user, index))),
    ...fn.blocks.flatMap(({ controls }) => controls.filter((control) => hidden.has(control))),
  ]);
  for (const address of lost) for (const arg of address.args) if (hidden.has(arg)) lost.add(arg);

  for (const block of fn.blocks) {
    for (const value of block.values.splice(0)) {
      const { op, args, pos } = value;
      block.values.push(value);
      if (!viewed.has(args[0]) || !hasTrait(op, Trait.Writes) || rootOf(args[0]).op === Op.Slot) continue;
      const stored = args[args.length - 1];
      if ((op === Op.Store || isAtomicWrite(op)) && mayBeOfPointer(stored, args[0], hidden)) {
        fn.append(block, Op.MarkCard, Ty.Void, [args[0]], pos, value.aux);
        fn.append(block, Op.KeepAlive, Ty.Void, [stored], pos);
      } else if (op === Op.Move && value.layout.size >= 8) {
        value.payload = { ...value.layout, pointers: [0], stride: 8 };
      } else if (copiesBytes(value) && !wasInteger(args[0])) {
        value.payload = { ...value.call, callee: "fv_copy_pointers" };
      }
    }
  }
  // From the last, so that no split moves a value twice.
  for (const view of views.toReversed())
    if (view.aux === hidesPointers && lost.has(view) && rootOf(view).op !== Op.Slot) expose(fn, arch, view);
  for (const view of views) view.become(Op.Copy, [view.args[0]]);
  removeDeadCode(fn);
}
