// The bodies of a package's functions for the account, from gc's listing and its `-m -m`.

import { type GcFunction, type GcInstruction, parseGcListing } from "../diff/gc-listing.ts";
import { localName } from "../names.ts";
import type { Place } from "../record/facts.ts";
import { type Answer, type Body, type Call, type Site, type Spot, unknownSite } from "./causes.ts";
import { callsIn, type GcCall, hasRoomInFrame } from "./gc-flow.ts";
import { type GcObject, type GcRemarks, isRemark, lineKey, parseGcRemarks } from "./gc-remarks.ts";
import { answerFor } from "./operations.ts";

function adviceOn({ step, text, isVariable }: GcObject, fn: GcFunction, remarks: GcRemarks): string[] {
  const name = localName(fn.name, "");
  switch (step?.reason) {
    case "return": {
      const refusal = remarks.notInlined.get(lineKey(fn.instructions[0]));
      if (refusal === undefined)
        return [`It goes away wherever gc inlines ${name} into a caller that does not keep the result.`];
      return [
        `gc does not inline ${name} (${refusal}). Move the rest of its work to a function of its own, or make the object in the caller.`,
      ];
    }
    case "captured by a closure":
    case "reference":
      return [
        `If nothing need see later assignments to ${text}, capture a copy of it. Otherwise it follows its closure.`,
      ];
    case "call parameter":
      return [
        "Call the function directly and not through a func value or an interface, or pass a value that is made once.",
      ];
    case "too large for stack":
    case "non-constant size":
      return ["Give it a small constant size, or make it once and reuse it."];
    default:
      return isVariable ? [`Keep the address of ${text} out of anything that outlives the call.`] : [];
  }
}

const isMake = (text: string): boolean => text.startsWith("make([]");

/** Whether gc's remark can be about a call of this kind. */
function suits({ text, isVariable }: GcObject, { kind }: Answer, { firstArgument = "" }: GcCall): boolean {
  if (kind === "interface") return !isVariable && !/^(&|new\(|make\(|func literal|append$|\.\.\. argument)/.test(text);
  if (kind === "make") return isMake(text);
  if (kind !== "object" || text === "append") return false;
  return firstArgument.startsWith("type:noalg.struct { F uintptr") === (text === "func literal") || text.includes(".");
}

class BodyReader {
  private readonly sites: Site[] = [];
  private readonly calls: Call[] = [];
  private readonly named = new Set<GcObject>();
  private readonly innermost: ReadonlyMap<number, GcInstruction>;

  constructor(
    private readonly fn: GcFunction,
    inner: GcFunction | undefined,
    private readonly remarks: GcRemarks,
  ) {
    this.innermost = new Map(inner?.instructions.map((instruction) => [instruction.offset, instruction]));
  }

  read(): Body {
    for (const call of callsIn(this.fn)) {
      const { callee, instruction } = call;
      const spot = this.spotOf(instruction);
      if (callee === null) {
        this.sites.push(unknownSite("calls a func value or an interface method, whose target is unknown", spot));
        continue;
      }
      const inFrame = this.remarks.inFrame.get(lineKey(instruction)) ?? [];
      const isOwnRoom = /^runtime\.make(slice|map)/.test(callee) && inFrame.some((text) => text.startsWith("make("));
      const answer = answerFor(callee, hasRoomInFrame(call) || isOwnRoom);
      if (answer === undefined) this.calls.push({ callee, ...spot });
      else if (answer !== null) this.sites.push(this.siteOf(call, answer, spot));
      if (/^runtime\.deferproc/.test(callee)) this.addDeferred(instruction, spot);
    }
    return { sites: this.sites, calls: this.calls };
  }

  private spotOf({ file, line, offset }: GcInstruction): Spot {
    const places: Place[] = [{ file, line, column: 0 }];
    const inner = this.innermost.get(offset);
    if (inner !== undefined && lineKey(inner) !== lineKey(places[0]))
      places.push({ file: inner.file, line: inner.line, column: 0 });
    return { places, inlined: [] };
  }

  private siteOf(call: GcCall, answer: Answer, spot: Spot): Site {
    const candidates = this.remarks.onHeap.get(lineKey(call.instruction)) ?? [];
    const object = candidates.find((each) => !this.named.has(each) && suits(each, answer, call));
    if (object === undefined) {
      const type = answer.kind === "object" ? /^type:(.*)\(SB\)$/.exec(call.firstArgument ?? "")?.[1] : undefined;
      return {
        ...answer,
        what: type ? `an object of type ${type}` : answer.what,
        because: null,
        allocation: null,
        ...spot,
      };
    }
    this.named.add(object);
    const { text, isVariable, step, pos } = object;
    const kind = isVariable ? "variable" : text === "func literal" ? "closure" : isMake(text) ? "make" : answer.kind;
    const advice = adviceOn(object, this.fn, this.remarks);
    return {
      kind,
      when: answer.when,
      what: isVariable ? `variable ${text}` : kind === "interface" ? `a copy of ${text} for an interface` : text,
      advice: advice.length > 0 ? advice : answer.advice,
      because: step && `${step.text} (${step.reason})`,
      allocation: null,
      places: [pos, ...spot.places.slice(1)],
      inlined: [],
    };
  }

  /** The runtime calls it later. Its address is taken on the line of the statement. */
  private addDeferred(statement: GcInstruction, spot: Spot): void {
    const functions = this.fn.instructions
      .filter((instruction) => lineKey(instruction) === lineKey(statement) && instruction.op !== "CALL")
      .flatMap(
        ({ operands: [first = ""] }) => /^\$?(.*?)(?:·f|(?<=\.(?:func|deferwrap)[\d.]+))\(SB\)$/.exec(first)?.[1] ?? [],
      );
    if (functions.length === 0) this.sites.push(unknownSite("defers a func value, whose target is unknown", spot));
    for (const callee of functions) this.calls.push({ callee, ...spot });
  }
}

/**
 * `outer` is the output of `-S=2 -m=2`, which has the lines of each function's own source. `inner` is that of `-S`, which
 * has those of inlined code, or is empty.
 */
export function gcBodiesOf(outer: string, inner: string): [string, Body][] {
  const lines = outer.split("\n");
  const remarks = parseGcRemarks(lines.filter(isRemark));
  const withoutConvention = lines
    .filter((line) => !isRemark(line))
    .map((line) => line.replace(/^(\S.*)<\d+>(?= S[A-Z]+ )/, "$1"));
  // A function's wrapper for the older calling convention has the same name.
  const byName = (text: string) =>
    new Map(
      parseGcListing(text)
        .functions.toSorted((a, b) => Number(b.isWrapper) - Number(a.isWrapper))
        .map((fn) => [fn.name, fn]),
    );
  const innerFunctions = byName(inner);
  return [...byName(withoutConvention.join("\n")).values()].flatMap((fn): [string, Body][] => {
    const body = new BodyReader(fn, innerFunctions.get(fn.name), remarks).read();
    // That of a function in assembly is all there is, and only calls its namesake.
    return fn.isWrapper && body.calls.some(({ callee }) => callee === fn.name) ? [] : [[fn.name, body]];
  });
}
