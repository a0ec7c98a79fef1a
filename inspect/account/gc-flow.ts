// The calls in a function of gc's, less those that lead only to a panic, with what is known of their targets and operands.

import { panicPaths } from "../../middle/analysis/cold-paths.ts";
import { Exit } from "../../middle/ssa/ir.ts";
import type { Arch } from "../../middle/ssa/signature.ts";
import type { GcFunction, GcInstruction } from "../diff/gc-listing.ts";
import { calleeOf } from "../diff/sides.ts";
import { type Guard, guardsOf, type Operand, type Test } from "./arguments.ts";
import {
  after,
  argumentRegisters,
  isBranch,
  isCode,
  isInFrame,
  type Known,
  merge,
  registersIn,
  variableOf,
  withWholeRegisters,
} from "./gc-values.ts";
import { raisesPanic } from "./operations.ts";

interface Node {
  readonly instruction: GcInstruction;
  exit: Exit;
  readonly preds: Node[];
  /** After a branch, the next instruction and then the target. */
  readonly succs: Node[];
}

export interface GcCall {
  readonly instruction: GcInstruction;
  readonly target: Operand;
  readonly args: readonly Operand[];
  readonly guards: readonly Guard[];
  /** Its first argument is in the frame, which for the runtime is room for a small result. */
  readonly hasRoom: boolean;
  /** Of the first descriptor among its arguments. */
  readonly type: string | undefined;
}

function graphOf({ instructions, tableTargets }: GcFunction): Node[] {
  const nodes = instructions
    .map(withWholeRegisters)
    .map((instruction): Node => ({ instruction, exit: Exit.Jump, preds: [], succs: [] }));
  const byOffset = new Map(nodes.toReversed().map((node) => [node.instruction.offset, node]));
  // A jump may lead to padding, and so to the instruction after it.
  const at = (offset: number) => byOffset.get(offset) ?? nodes.find(({ instruction }) => instruction.offset >= offset);
  for (const [index, node] of nodes.entries()) {
    const { op, operands } = node.instruction;
    const callee = calleeOf(node.instruction) ?? "";
    const target = isBranch(op) ? operands[operands.length - 1] : "(SB)";
    if (raisesPanic(callee)) node.exit = Exit.Unreachable;
    const ends = op === "JMP" || op === "RET" || raisesPanic(callee) || callee.startsWith("runtime.morestack");
    const offsets = target.endsWith("(SB)") ? [] : /^\d+$/.test(target) ? [Number(target)] : tableTargets;
    for (const succ of new Set([ends ? undefined : nodes[index + 1], ...offsets.map(at)]))
      if (succ !== undefined) node.succs.push(succ) && succ.preds.push(node);
  }
  return nodes;
}

/** What holds before each instruction that can be reached. */
function flowThrough(nodes: readonly Node[], arch: Arch): Map<Node, Known> {
  const addresses = nodes.map(({ instruction: { op, operands } }) =>
    op === "LEAQ" || operands[0]?.startsWith("$") ? operands[0] : operands.find((operand) => operand.includes("(SP)(")),
  );
  const exposed = new Set(addresses.flatMap((address = "") => variableOf(address) ?? []));
  const states = new Map<Node, Known>([
    [nodes[0], new Map(argumentRegisters[arch].map((name, at) => [name, `#${at}`]))],
  ]);
  const pending = new Set([nodes[0]]);
  while (pending.size > 0) {
    for (const node of nodes) {
      if (!pending.delete(node)) continue;
      const out = after(node.instruction, states.get(node) ?? new Map(), exposed);
      for (const succ of node.succs) {
        const old = states.get(succ);
        const next = old === undefined || (succ.preds.length === 1 && succ !== nodes[0]) ? out : merge(old, out);
        if (next !== old) states.set(succ, next) && pending.add(succ);
      }
    }
  }
  return states;
}

function testAt({ instruction: { op, operands }, succs }: Node, known: Known): Test<Node> | null {
  const isDirect = /^CBN?ZW?$/.test(op) || (/^TBN?Z$/.test(op) && operands[0] === "$0");
  const value = known.get(isDirect ? operands[operands.length - 2] : /^[JB](EQ|NE)$/.test(op) ? "flags" : "");
  if (!value?.startsWith("#") || succs.length !== 2) return null;
  const [ifZero, otherwise] = op.includes("N") ? succs : succs.toReversed();
  return { param: Number(value.slice(1)), ifZero, otherwise };
}

const symbolIn = (address: string): string => address.replace(/(·f)?\(SB\)$/, "");

function operandOf(value: string | undefined = "", known: Known): Operand {
  if (value.startsWith("#")) return { param: Number(value.slice(1)) };
  if (value === "$0" || value === "$1") return { constant: value === "$0" ? 0 : 1 };
  if (value.endsWith("·f(SB)")) return { func: symbolIn(value) };
  const code = known.get(value) ?? "";
  return isCode(code) ? { func: symbolIn(code) } : null;
}

function targetOf(operand: string, known: Known): Operand {
  const value = operand.endsWith("(SB)") ? operand : (known.get(registersIn(operand)[0]) ?? "");
  return value.startsWith("*#")
    ? { param: Number(value.slice(2)) }
    : value.endsWith("(SB)")
      ? { func: symbolIn(value) }
      : null;
}

export function callsIn(fn: GcFunction, arch: Arch): GcCall[] {
  const nodes = graphOf(fn);
  if (nodes.length === 0) return [];
  const [doomed, states] = [panicPaths({ blocks: nodes }), flowThrough(nodes, arch)];
  const tests = new Map<Node, Test<Node>>();
  for (const [node, known] of states) {
    const test = testAt(node, known);
    if (test !== null) tests.set(node, test);
  }
  const guards = guardsOf(nodes, tests);
  return nodes.flatMap((node): GcCall[] => {
    const { instruction } = node;
    const [known, [operand = ""]] = [states.get(node), instruction.operands];
    const isCall = instruction.op === "CALL" || (instruction.op === "JMP" && operand.endsWith("(SB)"));
    if (!isCall || known === undefined || doomed.has(node)) return [];
    const values = argumentRegisters[arch].map((register) => known.get(register));
    return [
      {
        instruction,
        target: targetOf(operand, known),
        args: values.map((value) => operandOf(value, known)),
        guards: guards.get(node) ?? [],
        hasRoom: isInFrame(values[0] ?? ""),
        type: values
          .slice(0, 2)
          .map((value) => /^type:(.*)\(SB\)$/.exec(value ?? "")?.[1])
          .find(Boolean),
      },
    ];
  });
}
