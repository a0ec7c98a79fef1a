// A function of amd64 assembly: the frame that gc would give it, its branches, and the rest by kind.

import { runtimeStructs } from "../../abi/runtime.ts";
import type { Body } from "../body.ts";
import { largestUncheckedFrame } from "../dialect.ts";
import { type Text, TextFlag } from "../file.ts";
import { type Instruction, type Operand, registersIn } from "../operands.ts";
import { conditionNamed, loadGoroutine, translateInteger } from "./integers.ts";
import { Printer } from "./operands.ts";
import { translateVector } from "./vectors.ts";

export const rawData = new Map([
  ["BYTE", [".byte", 8]],
  ["WORD", [".short", 16]],
  ["LONG", [".long", 32]],
  ["QUAD", [".quad", 64]],
] as const) as ReadonlyMap<string, readonly [directive: string, bits: number]>;

const otherBranches = new Map([
  ["JCXZL", "jecxz"],
  ["JCXZQ", "jrcxz"],
  ["LOOP", "loop"],
  ["LOOPEQ", "loope"],
  ["LOOPNE", "loopne"],
  ["XBEGIN", "xbegin"],
]);

const makesCalls = ({ instructions }: Text): boolean => instructions.some(({ name }) => name === "CALL");

export const checksStack = (text: Text): boolean =>
  !(text.flags & TextFlag.NoSplit) && (makesCalls(text) || text.frameSize > largestUncheckedFrame);

export function checkStack(out: Body, frameSize: number, scratch: string): void {
  out.define("check");
  out.line("leaq", `${-frameSize}(%rsp)`, scratch);
  out.line("cmpq", `${runtimeStructs.g.stackLimit}(%r14)`, scratch);
  out.line("jbe", out.label("more"));
}

export function growStack(out: Body, frameSize: number, argumentSize: number): void {
  out.depth = 0;
  out.define("more");
  out.line("call", "fv_morestack");
  out.line(".long", `${frameSize}`, `${argumentSize}`);
  out.line("jmp", out.label("check"));
}

class FunctionPrinter extends Printer {
  private readonly frameSize: number;
  private readonly changesFramePointer: boolean;

  constructor(
    private readonly text: Text,
    out: Body,
  ) {
    super(out, !(text.flags & TextFlag.NoFrame) && (text.frameSize > 0 || makesCalls(text)) ? 8 : 0);
    this.frameSize = Math.max(text.frameSize, 0);
    this.changesFramePointer = text.instructions.some(({ operands }) => registersIn(operands).includes("BP"));
  }

  print(argumentSize: number): void {
    const { out, text, frameSize } = this;
    // As in gc, the check may change R12 and R14.
    if (checksStack(text)) {
      loadGoroutine(this, "%r14");
      checkStack(out, frameSize, "%r12");
    }
    if (this.linkSize > 0) {
      out.line("pushq", "%rbp");
      out.depth = 8;
      out.line("movq", "%rsp", "%rbp");
    }
    this.moveStack(frameSize);
    out.walk(text, (instruction) => this.translate(instruction));
    out.line("int3");
    if (checksStack(text)) growStack(out, frameSize, argumentSize);
  }

  /** Leaves the flags alone, in which a function may give a result to other assembly. */
  private moveStack(bytes: number): void {
    if (bytes !== 0) this.out.line("leaq", `${-bytes}(%rsp)`, "%rsp");
    this.out.depth += bytes;
  }

  private translate(instruction: Instruction): void {
    const { out } = this;
    const { name, operands, suffixes } = instruction;
    if (suffixes.length > 0 && name[0] !== "V") out.fail(`invalid suffix ${suffixes[0]}`);
    const raw = rawData.get(name);
    const condition = name[0] === "J" ? conditionNamed(name.slice(1)) : undefined;
    const branch = condition === undefined ? otherBranches.get(name) : `j${condition}`;
    if (name === "NOP") return;
    if (name === "RET") this.leave(operands[0]);
    else if (name === "CALL" || name === "JMP") this.transfer(name.toLowerCase(), this.lastOf(operands));
    else if (branch !== undefined) out.line(branch, out.target(this.lastOf(operands)) ?? out.fail("expected a label"));
    else if (name === "ADJSP") this.moveStack(Number(this.integerIn(operands)));
    else if (name === "PCALIGN") out.line(".balign", `${this.integerIn(operands)}`);
    else if (raw === undefined) this.translateOther(instruction);
    else if (operands[0]?.kind === "address") out.line(raw[0], out.address(operands[0]));
    else out.line(raw[0], `${BigInt.asIntN(raw[1], this.integerIn(operands))}`);
  }

  private translateOther(instruction: Instruction): void {
    const { out } = this;
    const { name } = instruction;
    const [, direction, width] = /^(PUSH|POP)F?([WQ])$/.exec(name) ?? [];
    const bytes = width === "W" ? 2 : 8;
    if (!translateInteger(this, instruction) && !translateVector(this, instruction))
      out.fail(`unrecognized instruction "${name}"`);
    if (direction !== undefined) out.depth += direction === "PUSH" ? bytes : -bytes;
  }

  private leave(next: Operand | undefined): void {
    const { out } = this;
    const { depth } = out;
    if (depth !== this.frameSize + this.linkSize) out.fail("unbalanced PUSH/POP");
    this.moveStack(-this.frameSize);
    if (this.linkSize > 0) out.line("popq", "%rbp");
    out.depth = 0;
    if (next === undefined) out.line("ret");
    else this.transfer("jmp", next);
    out.depth = depth;
  }

  private transfer(verb: string, operand: Operand): void {
    const { out } = this;
    // Go walks the stack by frame pointers. A file's own helper may take an argument there instead.
    const mayBeGo = operand.kind === "memory" && operand.base === "SB" && operand.symbol?.selector !== "";
    if (verb === "call" && mayBeGo && this.linkSize > 0 && this.changesFramePointer)
      out.line("leaq", `${out.depth - 8}(%rsp)`, "%rbp");
    out.line(verb, out.target(operand) ?? `*${this.operand(operand, 8)}`);
  }

  private lastOf(operands: readonly Operand[]): Operand {
    return operands.at(-1) ?? this.out.fail("expected a label");
  }

  private integerIn([operand]: readonly Operand[]): bigint {
    return operand?.kind === "integer" ? operand.value : this.out.fail("expected a constant, as in $1");
  }
}

export const translate = (text: Text, argumentSize: number, out: Body): void =>
  new FunctionPrinter(text, out).print(argumentSize);
