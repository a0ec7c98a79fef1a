// Reads what gc's `-m -m` says of the objects that it puts on the heap, and of the functions that it does not inline.

import type { Place } from "../record/facts.ts";

export interface GcObject {
  readonly pos: Place;
  /** The expression or the variable, in gc's words. */
  readonly text: string;
  readonly isVariable: boolean;
  /** The last step of its way to the heap, as in `return func literal` and `return`. */
  readonly step: { readonly text: string; readonly reason: string } | null;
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
  const steps = new Map<string, GcObject["step"]>();
  let subject = "";
  for (const line of lines) {
    const [, file, number, column, message = ""] = remarkLine.exec(line) ?? [];
    const pos = { file, line: Number(number), column: Number(column) };
    const key = lineKey(pos);
    const [, from, reason] = /^ +from (.*) \(([^()]+)\) at /.exec(message) ?? [];
    const [, variable, expression] = /^moved to heap: (.*)$|^(\S.*) escapes to heap$/.exec(message) ?? [];
    const text = variable ?? expression;
    if (from !== undefined) steps.set(subject, { text: from, reason });
    else if (!message.startsWith(" ")) subject = `${key}:${column} ${message.replace(/ escapes to heap in .*:$/, "")}`;
    if (text !== undefined) {
      const object = {
        pos,
        text,
        isVariable: variable !== undefined,
        step: steps.get(`${key}:${column} ${text}`) ?? null,
      };
      onHeap.set(key, [...(onHeap.get(key) ?? []), object]);
    } else if (message.endsWith(" does not escape")) inFrame.set(key, [...(inFrame.get(key) ?? []), message]);
    else if (message.startsWith("cannot inline ")) notInlined.set(key, message.replace(/^.*?: /, ""));
  }
  return { onHeap, inFrame, notInlined };
}
