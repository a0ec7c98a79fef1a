// One function as either compiler made it, in one form: instructions in gc's syntax, and the same measures.

import type { Arch } from "../../middle/ssa/signature.ts";
import type { Condition } from "../account/causes.ts";
import type { AllocatingPlace } from "../account/search.ts";
import { isAllocatingCall } from "../allocators.ts";
import type { Listing } from "../listing/encode.ts";
import { gcLabel, type Instruction } from "../listing/instruction.ts";
import { toGcSyntax } from "../listing/print.ts";
import type { FuncFacts, Place } from "../record/facts.ts";
import type { GcFunction } from "./gc-listing.ts";

export const measureNames = ["instructions", "bytes", "frame", "allocs", "calls", "indirect", "bounds"] as const;
export type Measure = (typeof measureNames)[number];
export type Measures = Readonly<Record<Measure, number>>;

export interface Located extends Instruction {
  readonly file: string;
  readonly line: number;
  /** Empty unless something jumps here. */
  readonly label: string;
}

export interface Side {
  readonly symbol: string;
  readonly usesContext: boolean;
  readonly measures: Measures;
  readonly code: readonly Located[];
  /** Its own lines that can allocate, themselves or through calls. It is worked out only on request. */
  readonly allocating?: readonly { readonly pos: Place; readonly when: Condition }[];
  /** Likewise, the places that allocate. Those of a closure are with the function that holds it. */
  readonly places?: readonly (AllocatingPlace & { readonly source: string })[];
}

/** Null unless it is a direct call. */
export function calleeOf({ op, operands }: Instruction): string | null {
  return op === "CALL" && operands[0].endsWith("(SB)") ? operands[0].slice(0, -"(SB)".length) : null;
}

const isBoundsPanic = (symbol: string): boolean => /^runtime\.panic(Bounds|Index|Slice)/.test(symbol);
const isHousekeeping = (symbol: string): boolean =>
  /^(fv_morestack|fv_mark_cards|fv_dirty_card|runtime\.(morestack|gcWriteBarrier|wb[A-Z]))/.test(symbol);

function measure(code: readonly Located[], bytes: number, frame: number, allocs: number): Measures {
  const callees = code.filter(({ op }) => op === "CALL").map(calleeOf);
  const direct = callees.filter((callee) => callee !== null);
  return {
    instructions: code.length,
    bytes,
    frame,
    allocs,
    calls: direct.filter((callee) => !isBoundsPanic(callee) && !isHousekeeping(callee)).length,
    indirect: callees.length - direct.length,
    bounds: direct.filter(isBoundsPanic).length,
  };
}

/** Numbers the labels that are used in the order they stand. `targetOf` gives the label that an operand names. */
function numberLabels(code: readonly Located[], targetOf: (operand: string) => string | undefined): Located[] {
  const used = new Set(code.flatMap(({ operands }) => operands.map(targetOf)));
  const names = new Map<string | undefined, string>();
  for (const { label } of code) if (used.has(label)) names.set(label, `L${names.size + 1}`);
  return code.map((instruction) => ({
    ...instruction,
    label: names.get(instruction.label) ?? "",
    operands: instruction.operands.map((operand) => names.get(targetOf(operand)) ?? operand),
  }));
}

export function gcSide(fn: GcFunction): Side {
  // A jump may lead to padding, and so to the instruction after it.
  const targetOf = (operand: string) =>
    /^\d+$/.test(operand)
      ? fn.instructions.find(({ offset }) => offset >= Number(operand))?.offset.toString()
      : undefined;
  const code = numberLabels(
    fn.instructions.map(({ offset, ...instruction }) => ({ ...instruction, label: `${offset}` })),
    targetOf,
  );
  const allocs = code.filter((instruction) => isAllocatingCall(calleeOf(instruction) ?? "")).length;
  return { symbol: fn.name, usesContext: fn.usesContext, measures: measure(code, fn.size, fn.frame, allocs), code };
}

/** Like gc's figure, it includes the saved frame pointer and, on arm64, the return address. */
function frameOf({ code }: FuncFacts, arch: Arch): number {
  if (code === null) return 0;
  return code.frameSize > 0 || code.startsFramed ? code.frameSize + (arch === "amd64" ? 8 : 16) : 0;
}

export function ourSide(fn: FuncFacts, listing: Listing, arch: Arch): Side {
  const targets = new Map<string, string>();
  const located: Located[] = [];
  for (const { kind, text, pos, code } of listing.lines) {
    const label = `${located.length}`;
    if (kind === "label") targets.set(gcLabel(text), label);
    if (kind !== "instruction") continue;
    const instruction = toGcSyntax[arch](code);
    const previous = located.at(-1);
    // gc prints the two instructions that make an address as one.
    if (previous?.op === "ADRP" && instruction.op === "ADD" && instruction.operands[0].startsWith("$lo12:")) {
      located[located.length - 1] = {
        ...previous,
        op: "MOVD",
        operands: [`$${previous.operands[0]}`, instruction.operands[2]],
      };
    } else located.push({ ...instruction, file: pos.file, line: pos.line, label });
  }
  const code = numberLabels(located, (operand) => targets.get(operand.replace(/^\$/, "")));
  const allocs =
    fn.objects.filter((object) => object.escape !== null).length +
    fn.calls.filter(({ callee }) => isAllocatingCall(callee)).length;
  const measures = measure(code, listing.size, frameOf(fn, arch), allocs);
  return { symbol: fn.name, usesContext: fn.usesContext, measures, code };
}
