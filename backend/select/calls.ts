// The calling convention as instructions: a function's entry, its returns and its calls.

import { helperOf } from "../../middle/analysis/calls.ts";
import type { Value } from "../../middle/ssa/ir.ts";
import { isFloatTy, Op } from "../../middle/ssa/ops.ts";
import type { Passed } from "../../middle/ssa/signature.ts";
import { firstFloat, type Inst, type Location, type Print, type RegisterSets } from "../machine.ts";
import { copyBlock } from "./block-moves.ts";
import type { Place, Selector } from "./selector.ts";

const registerOf = ({ type, register }: Passed): Location => (isFloatTy(type) ? firstFloat + register : register);
const outgoing = (offset: number): Place => ({ base: "sp", offset });

export function selectEntry(s: Selector): void {
  defineRegisters(s, s.fn.signature.params, s.receivedFrom(Op.Param));
  const [context] = s.receivedFrom(Op.Context);
  if (context !== undefined) s.def(context, s.target.registers.context);
  s.emit(() => {});
}

export function selectReturn(s: Selector, values: readonly Value[]): void {
  const { results } = s.fn.signature;
  passOnStack(s, results, values, (offset) => s.incoming(offset));
  passInRegisters(s, results, values);
  s.emit((out) => {
    out.removeFrame();
    out.emit("ret");
  });
}

export function selectCall(s: Selector, call: Value): void {
  s.code.calls = true;
  if (call.op === Op.CallC) {
    selectCallOfC(s, call);
    return;
  }
  const { allocatable, calleeSaved } = s.target.registers;
  const { params, results } = call.call.signature;
  const args = call.op !== Op.Call || call.call.context ? call.args.slice(1) : call.args;
  const received = s.receivedFrom(call);
  passOnStack(s, params, args, outgoing);
  passInRegisters(s, params, args);
  const print = selectCallee(s, call);
  defineRegisters(s, results, received);
  const inst = emitCall(s, print, [allocatable[0] & ~calleeSaved, allocatable[1]]);
  if (helperOf(call)?.keepsRegisters) {
    inst.isCall = false;
    inst.destroys = [s.target.registers.destroyedByAllocator, 0];
  }
  inst.maySuspend = true;
  inst.passesOnStack = call.call.signature.stackSize > 0;

  let destination = params.length;
  for (let i = 0; i < results.length; i++) {
    const { register, offset, block } = results[i];
    const result = received[i];
    if (block !== null) {
      const to = args[destination++];
      copyBlock(s, s.place(to, 0), outgoing(offset), block.size);
    } else if (register < 0 && result !== undefined) s.target.selection.load(s, result, outgoing(offset));
  }
}

function selectCallee(s: Selector, call: Value): Print {
  const { printing, registers } = s.target;
  if (call.op === Op.CallCode) {
    const code = s.use(call.args[0]);
    return (out) => printing.callRegister(out, code);
  }
  if (call.op === Op.CallClosure || call.call.context) s.use(call.args[0], registers.context);
  if (call.op === Op.CallClosure) return printing.callClosure;
  const callee = s.symbol(call.call.callee);
  return (out) => printing.call(out, callee);
}

function selectCallOfC(s: Selector, call: Value): void {
  const { printing, registers } = s.target;
  for (let i = 0; i < call.args.length; i++) s.use(call.args[i], registers.cArguments[i]);
  const [result] = s.receivedFrom(call);
  if (result !== undefined) s.def(result, registers.cResult);
  const callee = s.symbol(call.call.callee);
  emitCall(s, (out) => printing.call(out, callee), registers.destroyedByC);
}

export function emitCall(s: Selector, print: Print, destroys: RegisterSets): Inst {
  const inst = s.emit(print);
  inst.isCall = true;
  inst.destroys = destroys;
  return inst;
}

function passOnStack(
  s: Selector,
  passed: readonly Passed[],
  values: readonly Value[],
  placeOf: (offset: number) => Place,
): void {
  for (let i = 0; i < passed.length; i++) {
    const { type, register, offset, block } = passed[i];
    if (register >= 0) continue;
    if (block === null) s.target.selection.store(s, placeOf(offset), values[i], type);
    else copyBlock(s, placeOf(offset), s.place(values[i], 0), block.size);
  }
}

function passInRegisters(s: Selector, passed: readonly Passed[], values: readonly Value[]): void {
  for (let i = 0; i < passed.length; i++) if (passed[i].register >= 0) s.use(values[i], registerOf(passed[i]));
}

function defineRegisters(s: Selector, passed: readonly Passed[], values: readonly (Value | undefined)[]): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value !== undefined && passed[i].register >= 0) s.def(value, registerOf(passed[i]));
  }
}
