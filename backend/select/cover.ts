// Drives instruction selection, from the last value of a function to the first, and selects what is alike on every
// target: exits, checks and the dispatch of memory operations.

import { Exit, type Func, type Value } from "../../middle/ssa/ir.ts";
import { hasTrait, isIndexBound, Op, Trait } from "../../middle/ssa/ops.ts";
import { type Locals, placeLocals } from "../frame/frame.ts";
import { type Inst, type MachineBlock, MachineFunc } from "../machine.ts";
import type { Target } from "../target.ts";
import { copyBlock, zeroBlock } from "./block-moves.ts";
import { buildBlocks } from "./blocks.ts";
import { selectCall, selectEntry, selectReturn } from "./calls.ts";
import { Selector } from "./selector.ts";
import { selectSimd } from "./simd.ts";
import { Usage } from "./usage.ts";

export interface Selected {
  readonly code: MachineFunc;
  readonly locals: Locals;
  readonly references: ReadonlySet<string>;
  readonly methodKeys: ReadonlySet<string>;
}

export function selectInstructions(fn: Func, target: Target, isRelocatable = false): Selected {
  const code = new MachineFunc(buildBlocks(fn), isRelocatable);
  const usage = new Usage(fn);
  const locals = placeLocals(fn, usage);
  code.localSize = locals.size;
  code.locals = locals.all;
  const s = new Selector(fn, code, target, usage, locals);
  // Phis come first, as they are the only users that need not follow their operands.
  for (const block of code.blocks) {
    for (const value of block.source.values) {
      if (value.op !== Op.Phi) break;
      if (!usage.isLive(value)) continue;
      block.phis.push({ value: s.virtualOf(value), args: value.args.map((arg) => s.virtualOf(arg)) });
    }
  }
  for (let i = code.blocks.length - 1; i >= 0; i--) selectBlock(s, code.blocks[i], locals);
  return { code, locals, references: s.references, methodKeys: s.methodKeys };
}

function selectBlock(s: Selector, block: MachineBlock, locals: Locals): void {
  const { source } = block;
  const reversed: Inst[] = [];
  s.moveTo(source, source.values.length, source.pos);
  selectExit(s, block);
  s.drainInto(reversed);
  for (let i = source.values.length - 1; i >= 0; i--) {
    const value = source.values[i];
    if (value.op === Op.Slot && s.usage.isLive(value) && !locals.renamed.has(value.aux)) {
      const next = reversed[reversed.length - 1];
      next.localsBorn = [...next.localsBorn, locals.indexes[value.aux]];
    }
    if (!hasTrait(value.op, Trait.Effect) && !s.isNeeded(value)) continue;
    const partner = s.usage.nilPartner(value);
    s.moveTo(source, i, (partner ?? value).pos);
    selectValue(s, value);
    s.drainInto(reversed);
  }
  if (block.index === 0) {
    s.moveTo(source, 0, s.fn.pos);
    selectEntry(s);
  } else if (block.preds[0].exit === Exit.Guard && block.preds[0].succs[1] === block) {
    s.emit(s.target.printing.resetStack).destroys = s.target.registers.allocatable;
  }
  s.drainInto(reversed);
  block.insts = reversed.reverse();
}

function selectValue(s: Selector, value: Value): void {
  const { selection } = s.target;
  const { args } = value;
  switch (value.op) {
    case Op.Phi:
    case Op.Param:
    case Op.Context:
    case Op.Result:
      break;
    case Op.LoadMethod:
    case Op.Load:
      if (value.op === Op.LoadMethod) s.methodKeys.add(value.symbol);
      selection.load(s, value, s.place(args[0], value.aux));
      break;
    case Op.Store:
      selection.store(s, s.destination(args[0], value.aux), args[1], args[1].type);
      break;
    case Op.Move:
      copyBlock(s, s.destination(args[0], 0), s.place(args[1], 0), value.layout.size);
      break;
    case Op.Zero:
      zeroBlock(s, s.destination(args[0], 0), value.layout.size);
      break;
    case Op.MarkCard:
      selection.markCard(s, s.place(args[0], value.aux));
      break;
    case Op.NilCheck:
      if (s.usage.nilPartner(value) === undefined) selection.nilCheck(s, args[0]);
      break;
    case Op.BoundsCheck:
      selectBoundsCheck(s, value);
      break;
    case Op.Check: {
      const branch = selection.branch(s, args[0]);
      const callee = s.symbol(value.symbol);
      s.emit((out) => out.branchTo(branch, false, out.panicStub(callee, null)));
      break;
    }
    case Op.Simd:
    case Op.MaskedLoad:
    case Op.MaskedStore:
      selectSimd(s, value);
      break;
    case Op.KeepAlive:
      s.use(args[0]).orSlot();
      s.emit(() => {});
      break;
    case Op.Call:
    case Op.CallClosure:
    case Op.CallCode:
    case Op.CallC:
      selectCall(s, value);
      break;
    default:
      selection.compute(s, value);
  }
}

function selectBoundsCheck(s: Selector, { args: [x, y], aux }: Value): void {
  const [branch, passOperands] = s.target.selection.inBounds(s, x, y, isIndexBound(aux));
  const callee = s.symbol("runtime.panicBounds");
  s.emit((out) => {
    const stub = out.panicStub(callee, () => passOperands(out, aux));
    out.branchTo(branch, false, stub);
  });
}

function selectExit(s: Selector, block: MachineBlock): void {
  const { selection, printing, registers } = s.target;
  const { controls, table } = block.source;
  const { succs } = block;
  switch (block.exit) {
    case Exit.Jump:
      s.emit((out) => out.goTo(succs[0]));
      break;
    case Exit.If: {
      const branch = selection.branch(s, controls[0]);
      s.emit((out) => out.fork(branch, succs[0], succs[1]));
      break;
    }
    case Exit.Switch: {
      const cases = (table ?? []).map((succ) => succs[succ]);
      s.emit(s.target.selection.jumpThroughTable(s, controls[0], cases));
      break;
    }
    case Exit.Return:
      selectReturn(s, controls);
      break;
    case Exit.Unreachable:
      s.emit(printing.trap);
      break;
    case Exit.Guard:
      // A recovery skips the frames that would have restored these registers.
      s.code.saved = registers.calleeSaved;
      s.code.usesFramePointer = true;
      selection.guard(s, controls[0], succs[1]);
      s.emit((out) => out.goTo(succs[0]));
      break;
  }
}
