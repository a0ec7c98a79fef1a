// The scalar passes, in the order they run.

import { removeUnreachable } from "../ssa/cfg.ts";
import type { Func } from "../ssa/ir.ts";
import { verify } from "../ssa/verify.ts";
import type { Pass, PassContext } from "./pass.ts";

export type { Pass, PassContext };

const unreachable: Pass = { name: "unreachable", run: removeUnreachable };

export const requiredEarlyPasses: readonly Pass[] = [unreachable];
export const requiredLatePasses: readonly Pass[] = [unreachable];
export const earlyPasses: readonly Pass[] = [unreachable];
export const latePasses: readonly Pass[] = [unreachable];

export function runPasses(fn: Func, passes: readonly Pass[], context: PassContext): void {
  for (const pass of passes) {
    pass.run(fn, context);
    if (context.verify) verify(fn, pass.name);
  }
}
