// Reads what gc's `-m -m` says of the objects that it puts on the heap, and of the functions that it does not inline.

import { addTo } from "../groups.ts";
import type { Place } from "../record/facts.ts";

/** A step of an object's way to the heap, as in `return func literal` and `return`. */
export interface GcStep {
  readonly text: string;
  readonly reason: string;
  readonly pos: Place;
}

export interface GcObject {
  /** In inlined code, that of the outermost call. */
  readonly pos: Place;
  /** The expression or the variable, in gc's words. */
  readonly text: string;
  readonly isVariable: boolean;
  /** Without its package. Empty if gc does not say. */
  readonly within: string;
  readonly steps: readonly GcStep[];
}

export interface GcRemarks {
  /** Both by `file:line`. */
  readonly onHeap: ReadonlyMap<string, readonly GcObject[]>;
  readonly inFrame: ReadonlyMap<string, readonly string[]>;
  /** Why, by the `file:line` of the function. */
  readonly notInlined: ReadonlyMap<string, string>;
}

const remarkLine = /^(\S.*?\.go):(\d+):(\d+)(?:\[.*?\])?: (.*)$/;

export const isRemark = (line: string): boolean => remarkLine.test(line);
export const lineKey = ({ file, line }: Pick<Place, "file" | "line">): string => `${file}:${line}`;

export function parseGcRemarks(lines: readonly string[]): GcRemarks {
  const onHeap = new Map<string, GcObject[]>();
  const inFrame = new Map<string, string[]>();
  const notInlined = new Map<string, string>();
  // gc explains all of a function's objects before it gives its verdicts on them.
  const explained = new Map<string, Pick<GcObject, "within" | "steps">[]>();
  let steps: GcStep[] = [];
  for (const line of lines) {
    const [, file, number, column, message = ""] = remarkLine.exec(line) ?? [];
    const pos = { file, line: Number(number), column: Number(column) };
    const key = lineKey(pos);
    const [, from, reason, ...at] = /^ +from (.*) \(([^()]+)\) at (.*?):(\d+):(\d+)/.exec(message) ?? [];
    const [, subject, within] = /^(\S.*) escapes to heap in (.*):$/.exec(message) ?? [];
    const [, variable, expression] = /^moved to heap: (.*)$|^(\S.*) escapes to heap$/.exec(message) ?? [];
    const text = variable ?? expression;
    if (from !== undefined) steps.push({ text: from, reason, pos: { file: at[0], line: +at[1], column: +at[2] } });
    else if (!message.startsWith(" ")) steps = [];
    if (subject !== undefined) addTo(explained, `${key}:${column} ${subject}`, { within, steps });
    else if (text !== undefined) {
      const explanation = explained.get(`${key}:${column} ${text}`)?.shift() ?? { within: "", steps: [] };
      addTo(onHeap, key, { pos, text, isVariable: variable !== undefined, ...explanation });
    } else if (message.endsWith(" does not escape")) addTo(inFrame, key, message);
    else if (message.startsWith("cannot inline ")) notInlined.set(key, message.replace(/^.*?: /, ""));
  }
  return { onHeap, inFrame, notInlined };
}
