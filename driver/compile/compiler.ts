// Takes one package after another through the compiler's stages, keeping what it has read of their imports.

import { serialize } from "node:v8";
import { compileFunc } from "../../backend/compile.ts";
import { amd64 } from "../../backend-amd64/target.ts";
import { arm64 } from "../../backend-arm64/target.ts";
import { Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { Recorder } from "../../inspect/record/recorder.ts";
import { lowerPackage } from "../../middle/lower/package.ts";
import { checkLibraryLayouts } from "../../middle/metadata/library-layouts.ts";
import { optimisePackage } from "../../middle/optimise.ts";
import type { Dependencies } from "../../middle/unit.ts";
import { DamagedEntry, Entry, writeEntry } from "../cache/entry.ts";
import { isSystemError, messageOf, traceOf, UserError } from "../errors.ts";
import { Timings } from "../report/timings.ts";
import { Artifact, encodeArtifact } from "./artifact.ts";
import { SymbolIndex } from "./dependencies.ts";
import type { Job, Outcome } from "./job.ts";
import { outlinePackage } from "./outline.ts";
import { canBeSpared, Questioner, relianceOf } from "./reuse.ts";

const targets = { amd64, arm64 };

/** A stage may have wrapped it in an error that says where the stage was. */
function damageIn(error: unknown): DamagedEntry | null {
  if (error instanceof DamagedEntry) return error;
  return error instanceof Error ? damageIn(error.cause) : null;
}

export class Compiler {
  /** By import path. Within one build, a path always means the same artifact. */
  private readonly artifacts = new Map<string, Artifact>();
  private readonly symbols = new SymbolIndex();
  /** Made for the first job. All the jobs of a build are for one release. */
  private session: Session | null = null;
  /** The stage that is at work, for the report of a fault. */
  private activity = "";
  private stages = new Timings();
  private stage = { name: "", started: 0 };

  run(job: Job): Outcome {
    try {
      this.stages = new Timings();
      this.stage.name = "";
      this.enter("reading imports");
      const imported = this.symbols.viewOf(job.dependencies.map(({ path, file }) => this.open(path, file)));
      const reused = this.reuse(job, imported);
      if (!reused) this.compile(job, imported);
      this.enter("");
      return { kind: "compiled", reused, stages: this.stages.phases };
    } catch (error) {
      const damage = damageIn(error);
      if (damage !== null) return { kind: "damage", message: damage.message };
      if (error instanceof CompileError) return { kind: "mistakes", diagnostics: error.diagnostics };
      if (error instanceof UserError || isSystemError(error)) return { kind: "obstacle", message: error.message };
      return { kind: "fault", message: `${this.activity}: ${messageOf(error)}`, trace: traceOf(error) };
    }
  }

  private enter(name: string): void {
    const started = performance.now();
    if (this.stage.name !== "") this.stages.add(this.stage.name, started - this.stage.started);
    this.stage = { name, started };
    this.activity = name;
  }

  /** Copies the earlier artifact, if nothing that it relied on has changed. */
  private reuse(job: Job, imported: Dependencies): boolean {
    if (job.earlier === null || job.output === null || job.record !== null) return false;
    const entry = new Entry(job.earlier);
    try {
      const reliance = new Artifact(entry).readReliance();
      if (reliance === null) return false;
      if (relianceOf(job, reliance.questions, imported, this.artifacts).digest !== reliance.digest) return false;
      writeEntry(job.output, entry.read(0, entry.length));
      return true;
    } finally {
      entry.close();
    }
  }

  private compile(job: Job, imported: Dependencies): void {
    const { arch, release, optimise, inline, listing, verify } = job.options;
    this.enter("front end");
    this.session ??= new Session((path) => this.artifacts.get(path)?.readExportData() ?? null, release);
    const checked = this.session.check(job.input);
    if (job.input.standard) checkLibraryLayouts(this.session, checked);

    this.enter("lowering");
    const questioner = canBeSpared(job, checked) ? new Questioner(imported) : null;
    const dependencies = questioner ?? imported;
    const lowered = lowerPackage(this.session, checked, { arch, dependencies, embeds: new Map(job.input.embeds) });

    this.enter("optimiser");
    const recorder = job.record && new Recorder(job.record.request, this.session.fileSet, checked, lowered);
    const unit = optimisePackage(lowered, { arch, dependencies, optimise, inline, verify, observe: recorder?.observe });

    this.enter("back end");
    const needsCode = job.output !== null || job.record?.request.code;
    const funcs = (needsCode ? unit.funcs : []).map((fn, index) => {
      this.activity = `back end, on ${fn.name}`;
      return { ...compileFunc(fn, targets[arch], { label: `f${index}`, check: verify }), flags: fn.flags };
    });
    if (job.record !== null && recorder !== null) {
      this.enter("recording");
      writeEntry(job.record.file, serialize(recorder.finish(unit, funcs)));
    }
    if (job.output === null) return;
    this.enter("saving");
    const artifact = encodeArtifact({
      exportData: checked.exportData,
      init: lowered.init,
      funcs,
      data: unit.data,
      exports: unit.exports,
      listing: listing ? funcs.map((fn) => `${fn.name}:\n${fn.lines.join("\n")}\n`).join("") : "",
      outline: job.input.standard ? null : outlinePackage(checked, this.session.fileSet, job),
      reliance: questioner && relianceOf(job, questioner.questions, imported, this.artifacts),
    });
    writeEntry(job.output, artifact);
  }

  private open(path: string, file: string): Artifact {
    const artifact = this.artifacts.get(path) ?? new Artifact(new Entry(file));
    this.artifacts.set(path, artifact);
    return artifact;
  }
}
