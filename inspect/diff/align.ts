// Sets two listings side by side. Instructions are gathered under their source lines, and within a line those with the
// same mnemonic face each other, by longest common subsequence.

import type { Pair } from "./pairs.ts";
import type { Located } from "./sides.ts";

export type Row = readonly [gc: Located | null, funcval: Located | null];

export interface Group {
  readonly file: string;
  readonly line: number;
  readonly rows: readonly Row[];
}

/** Beyond this many comparisons a line's instructions simply stand in order. */
const mostComparisons = 1 << 22;

function alignRows(left: readonly Located[], right: readonly Located[]): Row[] {
  const rows: Row[] = [];
  let [doneLeft, doneRight] = [0, 0];
  const advanceTo = (i: number, j: number): void => {
    while (doneLeft < i || doneRight < j) {
      rows.push([doneLeft < i ? left[doneLeft++] : null, doneRight < j ? right[doneRight++] : null]);
    }
  };
  if (left.length * right.length <= mostComparisons) {
    const stride = right.length + 1;
    const common = new Uint16Array((left.length + 1) * stride);
    for (let i = left.length - 1; i >= 0; i--) {
      for (let j = right.length - 1, at = i * stride + j; j >= 0; j--, at--) {
        common[at] =
          left[i].op === right[j].op ? common[at + stride + 1] + 1 : Math.max(common[at + stride], common[at + 1]);
      }
    }
    for (let i = 0, j = 0; i < left.length && j < right.length; ) {
      if (left[i].op === right[j].op) {
        advanceTo(i, j);
        advanceTo(++i, ++j);
      } else if (common[(i + 1) * stride + j] >= common[i * stride + j + 1]) i++;
      else j++;
    }
  }
  advanceTo(left.length, right.length);
  return rows;
}

/** The function's own file comes first. */
export function alignBySource({ file: own, gc, funcval }: Pair): Group[] {
  const groups = new Map<string, { file: string; line: number; sides: Located[][] }>();
  for (const [index, side] of [gc, funcval].entries()) {
    for (const instruction of side?.code ?? []) {
      const { file, line } = instruction;
      const group = groups.get(`${file}:${line}`) ?? { file, line, sides: [[], []] };
      groups.set(`${file}:${line}`, group);
      group.sides[index].push(instruction);
    }
  }
  return [...groups.values()]
    .sort(
      (a, b) =>
        Number(b.file === own) - Number(a.file === own) ||
        Number(a.file > b.file) - Number(a.file < b.file) ||
        a.line - b.line,
    )
    .map(({ file, line, sides }) => ({ file, line, rows: alignRows(sides[0], sides[1]) }));
}
