// A function of arm64 assembly: the frame that gc would give it, its branches, and the rest by the tables.
//
// gc keeps the return address at the stack pointer and the caller's frame pointer just below it, so the top word of each
// frame is left for the function above.

import { runtimeStructs } from "../../abi/runtime.ts";
import { alignUp } from "../../middle/ssa/signature.ts";
import type { Body } from "../body.ts";
import { largestUncheckedFrame } from "../dialect.ts";
import { type Text, TextFlag } from "../file.ts";
import type { Instruction, Operand } from "../operands.ts";
import { integerRules } from "./integers.ts";
import { moveRules } from "./moves.ts";
import { Printer } from "./operands.ts";
import { type Rule, widthFor } from "./rules.ts";
import { vectorRules } from "./vectors.ts";

const rules = [...integerRules, ...moveRules, ...vectorRules];
const matches = new Map<string, readonly [Rule, string[]] | undefined>();

function ruleFor(name: string) {
  if (!matches.has(name)) {
    const rule = rules.find(([pattern]) => pattern.test(name));
    matches.set(name, rule && [rule, Array.from(rule[0].exec(name) ?? [], (group) => group ?? "")]);
  }
  return matches.get(name);
}

const indexing = /^(F?MOV([BHW]U?|[SDQ])|F?(LD|ST)P\w*|V(LD|ST)\dR?)$/;
/** A test of one bit reaches 32 KiB, and an instruction of Go's may take five of the machine's. */
const shortFunction = 1600;

export const isCall = ({ name }: Instruction): boolean => name === "CALL" || name === "BL";

export function checkStack(p: Printer, frameSize: number): void {
  const { out } = p;
  out.define("check");
  out.line("ldr", "x16", `[x28, #${runtimeStructs.g.stackLimit}]`);
  p.addConstant("x17", "sp", BigInt(-frameSize));
  out.line("cmp", "x17", "x16");
  out.line("b.ls", out.label("more"));
}

export function growStack(out: Body, routine: string, frameSize: number, argumentSize: number): void {
  out.depth = 0;
  out.define("more");
  out.line("mov", "x17", "x30");
  out.line("bl", routine);
  out.line(".long", `${frameSize}`, `${argumentSize}`);
  out.line("b", out.label("check"));
}

class FunctionPrinter extends Printer {
  constructor(
    private readonly text: Text,
    out: Body,
  ) {
    const isFrameless =
      text.flags & TextFlag.NoFrame || text.frameSize < 0 || (text.frameSize === 0 && !text.instructions.some(isCall));
    const localsEnd = isFrameless ? 0 : alignUp(text.frameSize, 8) + 8;
    super(out, isFrameless ? 0 : alignUp(localsEnd + 8, 16), localsEnd);
  }

  print(argumentSize: number): void {
    const { out, text, frameSize } = this;
    const checks =
      !(text.flags & TextFlag.NoSplit) && (text.instructions.some(isCall) || frameSize > largestUncheckedFrame);
    if (checks) checkStack(this, frameSize);
    if (frameSize > 0) {
      this.addConstant("sp", "sp", BigInt(-frameSize));
      out.line("stp", "x29", "x30", "[sp, #-8]");
      out.depth = frameSize;
      out.line("sub", "x29", "sp", "#8");
    }
    out.walk(text, (instruction) => this.translate(instruction));
    out.line(".inst", "0");
    if (checks) growStack(out, "fv_morestack_abi0", frameSize, argumentSize + 8);
  }

  private translate(instruction: Instruction): void {
    const { out } = this;
    const { name, operands, suffixes } = instruction;
    if (suffixes.length > 0 && !(indexing.test(name) && /^[PW]$/.test(suffixes.join())))
      out.fail(`invalid suffix ${suffixes[0]}`);
    if (name === "NOP" || this.translateBranch(instruction)) return;
    const [first] = operands;
    if (name === "PCALIGN") return out.line(".balign", `${this.integer(first)}`);
    if (name === "WORD") return out.line(".inst", `${BigInt.asUintN(32, this.integer(first))}`);
    if (name === "DWORD")
      return out.line(".quad", first?.kind === "address" ? out.address(first) : `${this.integer(first)}`);
    const [[, counts, translate], groups] = ruleFor(name) ?? out.fail(`unrecognized instruction "${name}"`);
    if (!counts.includes(operands.length)) out.fail(`${name} takes ${counts.join(" or ")} operands`);
    translate(this, operands, groups, instruction);
  }

  private translateBranch(instruction: Instruction): boolean {
    const { out } = this;
    const { name, operands } = instruction;
    const [first, second, third] = operands;
    if (name === "RET") this.leave(first);
    else if (name === "B" || name === "JMP") this.transfer("b", first);
    else if (isCall(instruction)) this.transfer("bl", first);
    else if (/^B(EQ|NE|CS|HS|CC|LO|MI|PL|VS|VC|HI|LS|GE|LT|GT|LE)$/.test(name))
      out.line(`b.${name.slice(1).toLowerCase()}`, this.label(first));
    else if (/^CBN?ZW?$/.test(name))
      out.line(name.replace("W", "").toLowerCase(), this.general(first, widthFor(name.slice(-1))), this.label(second));
    else if (/^ADRP?$/.test(name)) out.line(name.toLowerCase(), this.general(second, "x"), this.label(first));
    else if (/^TBN?Z$/.test(name)) {
      const tested = [this.general(second, "x"), `#${this.integer(first)}`];
      if (this.text.instructions.length <= shortFunction) out.line(name.toLowerCase(), ...tested, this.label(third));
      else {
        out.line(name === "TBZ" ? "tbnz" : "tbz", ...tested, ".+8");
        out.line("b", this.label(third));
      }
    } else return false;
    return true;
  }

  private label(operand: Operand | undefined): string {
    return (operand && this.out.target(operand)) ?? this.out.fail("expected a label");
  }

  private transfer(verb: string, operand: Operand | undefined): void {
    const target = this.out.target(operand ?? this.invalid());
    if (target !== null) this.out.line(verb, target);
    else
      this.out.line(
        `${verb}r`,
        operand?.kind === "memory" ? this.bareAddress(operand).slice(1, -1) : this.general(operand, "x"),
      );
  }

  private leave(next: Operand | undefined): void {
    const { out, frameSize } = this;
    if (frameSize > 0) {
      // A leaf keeps its return address in R30, and may have changed it on purpose.
      if (this.text.instructions.some(isCall)) out.line("ldp", "x29", "x30", "[sp, #-8]");
      else out.line("ldur", "x29", "[sp, #-8]");
      this.addConstant("sp", "sp", BigInt(frameSize));
    }
    out.depth = 0;
    if (next === undefined) out.line("ret");
    else this.transfer("b", next);
    out.depth = frameSize;
  }
}

export const translate = (text: Text, argumentSize: number, out: Body): void =>
  new FunctionPrinter(text, out).print(argumentSize);
