// Gives a barrier to what is stored through a view: an address that package unsafe has given another type, so that an
// integer or some bytes there may be a pointer. A view that leaves the function's sight is reported to the runtime, which
// scans its object in every round if it does cover a pointer.

import { rootOf } from "../analysis/aliases.ts";
import { comparesBytes } from "../analysis/calls.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { hasTrait, hidesPointers, isWatch, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { scalarSignature } from "../ssa/signature.ts";
import { removeDeadCode } from "./dead-code.ts";
import type { PassContext } from "./pass.ts";

const derives = ({ op, type }: Value): boolean =>
  type === Ty.Ptr && (op === Op.View || op === Op.AddPtr || op === Op.Phi || op === Op.Select || op === Op.Copy);

const isAtomicWrite = (op: Op): boolean => op > Op.AtomicLoad && op <= Op.AtomicCas;

/** Whether the user does no more than look at its operand, or write there in a way that gets a barrier. */
function keepsInSight(user: Value, index: number): boolean {
  const { op } = user;
  if (op === Op.Store || isAtomicWrite(op)) return index === 0;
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

/** An address that was an integer is seldom of Go's memory. Code that works on C's has a great many narrow stores. */
function mayBeOfPointer(stored: Value, address: Value, hidden: ReadonlySet<Value>): boolean {
  const { op, type } = stored;
  if (type === Ty.I64) return op !== Op.Const && op !== Op.ZeroExtend && op !== Op.SignExtend;
  if (sizeOfTy(type) === 8 || !hidden.has(address) || rootOf(address).op === Op.IntToPtr) return false;
  return op !== Op.Const && (op === Op.Truncate || !hasTrait(op, Trait.Pure));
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

  const signature = scalarSignature(arch, [Ty.Ptr, Ty.I64], []);
  for (const block of fn.blocks) {
    for (const value of block.values.splice(0)) {
      const { op, args, pos } = value;
      block.values.push(value);
      if (op === Op.View && value.aux === hidesPointers && lost.has(value) && rootOf(value).op !== Op.Slot)
        fn.append(block, Op.CallC, Ty.Void, [...args], pos, 0, {
          signature,
          callee: "fv_expose",
          context: false,
          leaks: "none",
        });
      if (!viewed.has(args[0]) || !hasTrait(op, Trait.Writes) || rootOf(args[0]).op === Op.Slot) continue;
      const stored = args[args.length - 1];
      if ((op === Op.Store || isAtomicWrite(op)) && mayBeOfPointer(stored, args[0], hidden)) {
        fn.append(block, Op.MarkCard, Ty.Void, [args[0]], pos, value.aux);
        fn.append(block, Op.KeepAlive, Ty.Void, [stored], pos);
      } else if (op === Op.Move && value.layout.size >= 8) {
        value.payload = { ...value.layout, pointers: [0], stride: 8 };
      } else if (op === Op.CallC && value.call.callee === "fv_copy") {
        value.payload = { ...value.call, callee: "fv_copy_pointers" };
      }
    }
  }
  for (const view of views) view.become(Op.Copy, [view.args[0]]);
  removeDeadCode(fn);
}
