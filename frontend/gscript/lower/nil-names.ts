// Notes which objects and functions each line uses, so that the report of a nil one can name it at no cost to the code.

import type { Pos } from "../../syntax/source.ts";
import type { Expr, Operation } from "../typed.ts";

const deepestNamed = 6;

function nameOf(x: Expr, depth = 0): string {
  if (x.kind === "Reference") return x.entity.name;
  if (x.kind !== "Operation" || depth > deepestNamed) return "...";
  const { operator, operands } = x;
  const first = operands.length === 0 ? "" : nameOf(operands[0], depth + 1);
  if (operator.op === "member") return `${first}.${operator.member.name}`.replace(/^this\./, "");
  if (operator.op === "callMethod") return `${first}.${operator.member.name}()`.replace(/^this\./, "");
  if (operator.op === "index")
    return `${first}[${operands[1].kind === "Literal" ? operands[1].value : nameOf(operands[1], depth + 1)}]`;
  return operator.op === "call" ? `${first}()` : first;
}

export class NilNames {
  private readonly rows = new Set<string>();

  constructor(private readonly lineOf: (pos: Pos) => number) {}

  /** A method fails only when it uses its object, so that of a call is noted apart. */
  note({ pos, operator: { op }, operands: [x] }: Operation): void {
    const isCallOfValue = op === "call" && (x.kind !== "Reference" || x.entity.kind === "variable");
    if (op === "member" || op === "callMethod" || isCallOfValue)
      this.rows.add(`${this.lineOf(pos)} ${op === "callMethod" ? "called" : "used"} ${nameOf(x)}\n`);
  }

  /** As runtime-gscript/core/errors.go reads it. */
  get table(): string {
    return [...this.rows].join("");
  }
}
