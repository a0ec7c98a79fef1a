// Adds up the time that each phase of a build takes, for -timings.

/** In milliseconds, in the order that the phases began. A name with a slash is a part of another phase. */
export type PhaseTimes = Readonly<Record<string, number>>;

export class Timings {
  readonly phases: Record<string, number> = {};

  add(phase: string, milliseconds: number): void {
    this.phases[phase] = (this.phases[phase] ?? 0) + milliseconds;
  }

  async measure<T>(phase: string, work: () => T | Promise<T>): Promise<T> {
    const started = performance.now();
    this.add(phase, 0);
    try {
      return await work();
    } finally {
      this.add(phase, performance.now() - started);
    }
  }

  print(): void {
    const line = (name: string, milliseconds: number) =>
      console.error(`${(milliseconds / 1000).toFixed(3).padStart(8)} s  ${name}`);
    const entries = Object.entries(this.phases);
    for (const [phase, milliseconds] of entries.filter(([name]) => !name.includes("/"))) {
      line(phase, milliseconds);
      for (const [part, share] of entries) if (part.startsWith(`${phase}/`)) line(`  ${part.split("/")[1]}`, share);
    }
    line("total", performance.now());
  }
}

/** Charges the time to one stage after another. */
export class Stopwatch {
  stage = "";
  private started = 0;
  private readonly timings = new Timings();

  enter(stage: string): void {
    const now = performance.now();
    if (this.stage !== "") this.timings.add(this.stage, now - this.started);
    [this.stage, this.started] = [stage, now];
  }

  stop(): PhaseTimes {
    this.enter("");
    return this.timings.phases;
  }
}
