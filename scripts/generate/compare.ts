// Judges funcval by gc's optimised build, which is what users ship. A program proves nothing if gc fails on it, or gives
// another result with `-N -l`. That second build is made only of the programs that differ.

import { type Compiler, type Configuration, gc } from "./compilers.ts";
import { isSame, type Outcome, Outcomes } from "./outcomes.ts";
import type { Program } from "./program.ts";

export const configurations: readonly Configuration[] = (["amd64", "arm64"] as const).flatMap((arch) =>
  ["", "-N -l"].map((gcflags) => ({ arch, gcflags })),
);

export interface Verdict {
  readonly program: Program;
  readonly kind: "agrees" | "differs" | "gc disagrees with itself" | "gc fails";
  /** funcval's, unless gc fails. */
  readonly outcome: Outcome;
}

export class Oracle {
  readonly gc: Compiler;
  private readonly optimised: Outcomes;
  private readonly unoptimised: Outcomes;

  constructor(folder: string) {
    this.gc = gc(folder, []);
    this.optimised = new Outcomes(this.gc);
    this.unoptimised = new Outcomes(gc(folder, ["-N", "-l"]));
  }

  judge(compiler: Compiler, programs: readonly Program[], isolates = false): Verdict[] {
    const { optimised, unoptimised } = this;
    const actual = new Outcomes(compiler, isolates);
    optimised.learn(programs);
    const valid = programs.filter((program) => optimised.of(program).kind === "finished");
    actual.learn(valid);
    const agrees = (other: Outcomes, program: Program) => isSame(other.of(program), optimised.of(program));
    unoptimised.learn(valid.filter((program) => !agrees(actual, program)));
    return programs.map((program) => {
      if (optimised.of(program).kind !== "finished")
        return { program, kind: "gc fails", outcome: optimised.of(program) };
      const outcome = actual.of(program);
      if (agrees(actual, program)) return { program, kind: "agrees", outcome };
      // No order of evaluation excuses a crash.
      const counts = outcome.kind !== "finished" || agrees(unoptimised, program);
      return { program, kind: counts ? "differs" : "gc disagrees with itself", outcome };
    });
  }
}
