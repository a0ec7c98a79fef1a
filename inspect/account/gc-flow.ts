// What the account must know of gc's machine code: which instructions lead only to a panic, and what the registers hold
// at each call. gc calls a deferred function through its frame, so its address is followed through gc's own temporaries.

import { panicPaths } from "../../middle/analysis/cold-paths.ts";
import { Exit } from "../../middle/ssa/ir.ts";
import type { GcFunction, GcInstruction } from "../diff/gc-listing.ts";
import { calleeOf } from "../diff/sides.ts";
import { raisesPanic } from "./operations.ts";

interface Node {
  readonly instruction: GcInstruction;
  exit: Exit;
  readonly preds: Node[];
  readonly succs: Node[];
}

/** By register or temporary: the operand whose address it holds, such as `main.f(SB)`. */
type Known = ReadonlyMap<string, string>;

export interface GcCall {
  readonly instruction: GcInstruction;
  /** Null if it is unknown. */
  readonly callee: string | null;
  /** What the first argument is the address of, if that is known. */
  readonly firstArgument: string | undefined;
}

const isBranch = (op: string): boolean =>
  /^(J[A-Z]+|B(EQ|NE|CS|HS|CC|LO|MI|PL|VS|VC|HI|LS|GE|LT|GT|LE)|[CT]BN?ZW?)$/.test(op);
const isTemporary = (operand: string): boolean => /\.autotmp_\d+[-+]?\d*\(SP\)$/.test(operand);
const isInFrame = (operand: string): boolean => /\((R?SP|FP)\)$/.test(operand);
const registersIn = (operand: string): string[] => operand.match(/\b(R\d+|[A-D]X|[SD]I)/g) ?? [];

function graphOf({ instructions }: GcFunction): Node[] {
  const nodes = instructions.map((instruction): Node => ({ instruction, exit: Exit.Jump, preds: [], succs: [] }));
  const byOffset = new Map(nodes.toReversed().map((node) => [node.instruction.offset, node]));
  // A jump may lead to padding, and so to the instruction after it.
  const at = (offset: number) => byOffset.get(offset) ?? nodes.find(({ instruction }) => instruction.offset >= offset);
  for (const [index, node] of nodes.entries()) {
    const { op, operands } = node.instruction;
    const target = isBranch(op) ? operands[operands.length - 1] : "";
    if (raisesPanic(calleeOf(node.instruction) ?? "")) node.exit = Exit.Unreachable;
    const goesOn = op !== "JMP" && op !== "RET" && node.exit !== Exit.Unreachable;
    const next = [goesOn ? nodes[index + 1] : undefined, /^\d+$/.test(target) ? at(Number(target)) : undefined];
    for (const succ of new Set(next)) if (succ !== undefined) node.succs.push(succ) && succ.preds.push(node);
  }
  return nodes;
}

function after({ op, operands }: GcInstruction, before: Known): Known {
  if (op === "CALL") return new Map([...before].filter(([holder]) => isTemporary(holder)));
  if (operands.length < 2 && !/^(INC|DEC|NEG|NOT|POP|SET|BSWAP|I?(MUL|DIV)|C[QD][OQ])/.test(op)) return before;
  if (/^(CMP|TEST|TST|CMN)/.test(op) || isBranch(op)) return before;
  const [from, to] = [operands[0] ?? "", operands.at(-1) ?? ""];
  const pointee = before.get(/^\((\w+)\)$/.exec(from)?.[1] ?? "") ?? "";
  let value: string | undefined;
  if (op === "LEAQ" || (op === "MOVD" && from.startsWith("$")))
    value = /\((SB|R?SP)\)$/.test(from) ? from.replace(/^\$/, "") : undefined;
  else if (op === "STP") value = before.get(registersIn(from)[0]);
  else if (op === "MOVQ" || op === "MOVD") {
    value = before.get(from) ?? before.get(pointee);
    // The first word of a read-only funcval is its function.
    if ((pointee || from).endsWith("·f(SB)")) value = (pointee || from).replace("·f(SB)", "(SB)");
  }
  const isMemory = /\(\w+(\*\d)?\)$/.test(to);
  const written = isMemory
    ? [to]
    : /^(I?(MUL|DIV)|C[QD][OQ]|XCHG|XADD)/.test(op)
      ? ["AX", "DX", ...operands]
      : registersIn(to);
  if (value === undefined && !written.some((holder) => before.has(holder))) return before;
  const known = new Map(before);
  for (const holder of written) known.delete(holder);
  if (value !== undefined && (!isMemory || isTemporary(to))) known.set(to, value);
  return known;
}

/** A temporary that a path has not set is not read on it: a defer is called only if its statement ran. */
function merge(a: Known, b: Known): Known {
  const merged = new Map<string, string>();
  for (const [holder, value] of [...a, ...b]) {
    const isAgreed =
      a.get(holder) === b.get(holder) ||
      (isTemporary(holder) && /·f\(SB\)$|wrap\d+\(SB\)$|\(SP\)$/.test(value) && !(a.has(holder) && b.has(holder)));
    if (isAgreed) merged.set(holder, value);
  }
  return merged;
}

export function callsIn(fn: GcFunction): GcCall[] {
  const nodes = graphOf(fn);
  const doomed = panicPaths({ blocks: nodes });
  const outs = new Map<Node, Known>();
  const calls: GcCall[] = [];
  for (const node of nodes) {
    const { instruction, preds } = node;
    const seen = preds.flatMap((pred) => outs.get(pred) ?? []);
    const merged = seen.length === 0 ? new Map<string, string>() : seen.reduce(merge);
    // Registers may come round a loop with anything.
    const known =
      seen.length === preds.length ? merged : new Map([...merged].filter(([holder]) => isTemporary(holder)));
    outs.set(node, after(instruction, known));
    const [target = ""] = instruction.operands;
    const isTailCall = instruction.op === "JMP" && target.endsWith("(SB)");
    if ((instruction.op !== "CALL" && !isTailCall) || doomed.has(node)) continue;
    const callee = target.endsWith("(SB)") ? target : known.get(registersIn(target)[0]);
    calls.push({
      instruction,
      callee: callee === undefined || isInFrame(callee) ? null : callee.slice(0, -"(SB)".length),
      firstArgument: known.get("AX") ?? known.get("R0"),
    });
  }
  return calls;
}

export const hasRoomInFrame = ({ firstArgument }: GcCall): boolean => isInFrame(firstArgument ?? "");
