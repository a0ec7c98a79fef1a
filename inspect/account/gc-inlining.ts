// Reads what gc's `-d=pctab=pctoinline` says: which inlined call each instruction belongs to.

import type { Place } from "../record/facts.ts";

interface InlinedCall {
  readonly parent: number;
  readonly callee: string;
  readonly pos: Place;
}

export class InlineTable {
  /** Where the call changes, in order. -1 is the function's own code. */
  readonly changes: { readonly offset: number; readonly call: number }[] = [];
  readonly calls: InlinedCall[] = [];

  /** The outermost first. */
  callsAt(offset: number): InlinedCall[] {
    const found: InlinedCall[] = [];
    let call = this.calls[this.changes.findLast((change) => change.offset <= offset)?.call ?? -1];
    for (; call !== undefined; call = this.calls[call.parent]) found.unshift(call);
    return found;
  }
}

const tableHeading = /^funcpctab (.*) \[valfunc=pctoinline\]$/;
const treeRow = /^\d+ \| (-?\d+) \| (.*?) \(((?!\*)[^()]*?|\/.*?):(\d+)(?::(\d+))?(?:\[.*\])?\) pc=/;

/** Gives the tables by function, and the other lines. A function's wrapper has its name, and comes later. */
export function takeInlineTables(lines: readonly string[]): { tables: Map<string, InlineTable>; others: string[] } {
  const tables = new Map<string, InlineTable>();
  const others: string[] = [];
  let table = new InlineTable();
  let part: "changes" | "bytes" | "tree" | null = null;
  for (const line of lines) {
    const name = tableHeading.exec(line)?.[1];
    if (name !== undefined) {
      [table, part] = [new InlineTable(), "changes"];
      if (!tables.has(name)) tables.set(name, table);
    } else if (part === "changes") {
      const [, offset, call] = /^ *([0-9a-f]+) +(-?\d+) \d+ \(/.exec(line) ?? [];
      if (call !== undefined) table.changes.push({ offset: Number.parseInt(offset, 16), call: Number(call) });
      if (line.startsWith("wrote ")) part = "bytes";
    } else if (part === "bytes" || line === "--") part = null;
    else if (line.startsWith("-- inlining tree for ")) part = "tree";
    else if (part === "tree") {
      const [, parent = "-1", callee = "", file = "", number = "0", column = "0"] = treeRow.exec(line) ?? [];
      table.calls.push({ parent: Number(parent), callee, pos: { file, line: Number(number), column: Number(column) } });
    } else others.push(line);
  }
  return { tables, others };
}
