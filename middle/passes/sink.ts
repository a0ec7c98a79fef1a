// Moves a value that only one side of a branch needs to that side, a branch at a time. It never passes a call, which
// would spill its operands in its place, and a load never passes a write.

import { Dominators } from "../analysis/dominators.ts";
import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";

const mostUsers = 8;
/** How many branches one value may pass. */
const mostSteps = 6;

const isMovable = ({ op, args }: Value) => op === Op.Load || (hasTrait(op, Trait.Pure) && args.length > 0);

/** Whatever stands in the block where a value is needed. A phi needs it in a predecessor. */
interface User {
  readonly block: Block;
}

function findUsers(fn: Func): (User[] | undefined)[] {
  const users = new Array<User[] | undefined>(fn.valueCount);
  const note = (value: Value, user: User): void => {
    if (!isMovable(value)) return;
    users[value.id] ??= [];
    users[value.id]?.push(user);
  };
  for (const block of fn.blocks) {
    for (const control of block.controls) note(control, { block });
    for (const value of block.values) {
      const { op, args } = value;
      for (let i = 0; i < args.length; i++) note(args[i], op === Op.Phi ? { block: block.preds[i] } : value);
    }
  }
  return users;
}

export function sinkValues(fn: Func): void {
  if (fn.blocks.length === 1) return;
  const dominators = Dominators.of(fn);
  const users = findUsers(fn);
  const steps = new Uint8Array(fn.valueCount);
  const sideFor = (value: Value, block: Block): Block | undefined => {
    const all = users[value.id];
    if (all === undefined || all.length > mostUsers || steps[value.id] === mostSteps) return undefined;
    return block.succs.find(
      (succ) => succ.preds.length === 1 && all.every((user) => dominators.dominates(succ, user.block)),
    );
  };
  for (const block of dominators.order) {
    if (block.exit !== Exit.If) continue;
    const { values } = block;
    const moved: Value[] = [];
    let passesWrite = false;
    for (let at = values.length - 1; at >= 0 && !hasTrait(values[at].op, Trait.Call); at--) {
      const value = values[at];
      passesWrite ||= hasTrait(value.op, Trait.Writes) || value.op === Op.KeepAlive;
      // The load after a nil check does its work.
      if (value.op === Op.Load && (passesWrite || values[at - 1]?.op === Op.NilCheck)) continue;
      const side = sideFor(value, block);
      if (side === undefined) continue;
      value.block = side;
      steps[value.id]++;
      moved.push(value);
    }
    if (moved.length === 0) continue;
    block.values = values.filter((value) => value.block === block);
    for (const side of block.succs) {
      const phis = side.values.filter(({ op }) => op === Op.Phi);
      side.values = phis.concat(
        moved.filter((value) => value.block === side).reverse(),
        side.values.slice(phis.length),
      );
    }
  }
}
