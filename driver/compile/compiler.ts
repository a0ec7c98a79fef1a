// Takes one package after another through the compiler's stages, keeping what it has read of their imports.

import { serialize } from "node:v8";
import { compileFunc } from "../../backend/compile.ts";
import { amd64 } from "../../backend-amd64/target.ts";
import { arm64 } from "../../backend-arm64/target.ts";
import { Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/source.ts";
import { Recorder } from "../../inspect/record/recorder.ts";
import { lowerPackage } from "../../middle/lower/package.ts";
import { optimisePackage } from "../../middle/optimise.ts";
import { isSystemError, messageOf, traceOf, UserError } from "../errors.ts";
import { writeAtomically } from "../files.ts";
import { Artifact, encodeArtifact } from "./artifact.ts";
import { SymbolIndex } from "./dependencies.ts";
import type { Job, Outcome } from "./job.ts";

const targets = { amd64, arm64 };

export class Compiler {
  /** By import path. Within one build, a path always means the same artifact. */
  private readonly artifacts = new Map<string, Artifact>();
  private readonly symbols = new SymbolIndex();
  private readonly session = new Session((path) => this.artifacts.get(path)?.readExportData() ?? null);
  /** The stage that is at work, for the report of a fault. */
  private activity = "";

  run(job: Job): Outcome {
    try {
      this.compile(job);
      return { kind: "compiled" };
    } catch (error) {
      if (error instanceof CompileError) return { kind: "mistakes", diagnostics: error.diagnostics };
      if (error instanceof UserError || isSystemError(error)) return { kind: "obstacle", message: error.message };
      return { kind: "fault", message: `${this.activity}: ${messageOf(error)}`, trace: traceOf(error) };
    }
  }

  private compile(job: Job): void {
    const { arch, optimise, inline, listing, verify } = job.options;
    this.activity = "reading imports";
    const imported = job.dependencies.map(({ path, file }) => this.open(path, file));

    this.activity = "front end";
    const checked = this.session.check(job.input);

    this.activity = "lowering";
    const dependencies = this.symbols.viewOf(imported);
    const lowered = lowerPackage(this.session, checked, { arch, dependencies, embeds: new Map(job.input.embeds) });

    this.activity = "optimiser";
    const recorder = job.record && new Recorder(job.record.request, this.session.fileSet, checked, lowered);
    const unit = optimisePackage(lowered, { arch, dependencies, optimise, inline, verify, observe: recorder?.observe });

    const needsCode = job.output !== null || job.record?.request.code;
    const funcs = (needsCode ? unit.funcs : []).map((fn, index) => {
      this.activity = `back end, on ${fn.name}`;
      return { ...compileFunc(fn, targets[arch], { label: `f${index}`, check: verify }), flags: fn.flags };
    });
    if (job.record !== null && recorder !== null) {
      this.activity = "recording";
      writeAtomically(job.record.file, serialize(recorder.finish(unit, funcs)));
    }
    if (job.output === null) return;
    this.activity = "saving";
    const artifact = encodeArtifact({
      exportData: checked.exportData,
      init: lowered.init,
      funcs,
      data: unit.data,
      exports: unit.exports,
      listing: listing ? funcs.map((fn) => `${fn.name}:\n${fn.lines.join("\n")}\n`).join("") : "",
    });
    writeAtomically(job.output, artifact);
  }

  private open(path: string, file: string): Artifact {
    const artifact = this.artifacts.get(path) ?? new Artifact(file);
    this.artifacts.set(path, artifact);
    return artifact;
  }
}
