// Spares a package whose imports have changed in nothing that it used. What a package compiles to is determined by its
// own input, the declarations that it read and the answers to its questions about symbols. Its artifact keeps the
// questions and a digest of all this, so asking them again tells whether compiling would give the same artifact.

import { isScript } from "../../frontend/gscript/translate.ts";
import type { CheckedPackage } from "../../frontend/session.ts";
import type { Dependencies } from "../../middle/unit.ts";
import { hashOf } from "../cache/cache.ts";
import type { Artifact } from "./artifact.ts";
import type { Job } from "./job.ts";
import { declarationsReached, wordsIn } from "./outline.ts";

type Questions = { readonly [Kind in keyof Dependencies]: readonly string[] };

export interface Reliance {
  readonly questions: Questions;
  readonly digest: string;
}

/** Passes questions on, and notes them. */
export class Questioner implements Dependencies {
  private readonly asked: Record<keyof Dependencies, Set<string>> = {
    defines: new Set(),
    summary: new Set(),
    body: new Set(),
    data: new Set(),
  };

  constructor(private readonly dependencies: Dependencies) {}

  defines(symbol: string) {
    this.asked.defines.add(symbol);
    return this.dependencies.defines(symbol);
  }

  summary(symbol: string) {
    this.asked.summary.add(symbol);
    return this.dependencies.summary(symbol);
  }

  body(symbol: string) {
    this.asked.body.add(symbol);
    return this.dependencies.body(symbol);
  }

  data(symbol: string) {
    this.asked.data.add(symbol);
    return this.dependencies.data(symbol);
  }

  get questions(): Questions {
    const { defines, summary, body, data } = this.asked;
    return { defines: [...defines], summary: [...summary], body: [...body], data: [...data] };
  }
}

/** A script's text does not hold the names that it uses, and a dot import clashes with names that nobody uses. */
export function canBeSpared(job: Job, { files }: CheckedPackage): boolean {
  return (
    job.dependencies.some(({ standard }) => !standard) &&
    !job.input.standard &&
    !isScript(job.input.files[0].name) &&
    !files.some(({ decls }) => decls.some((decl) => decl.kind === "Import" && decl.name?.name === "."))
  );
}

/** `imported` has the artifacts of the job's dependencies, by path. */
export function relianceOf(
  job: Job,
  questions: Questions,
  dependencies: Dependencies,
  imported: ReadonlyMap<string, Artifact>,
): Reliance {
  const words = job.input.files.flatMap(({ bytes }) => wordsIn(Buffer.from(bytes).toString()));
  const declarations = declarationsReached(words, job.imports, (path) => imported.get(path)?.outline ?? null);
  const packages = job.dependencies.map(({ path }) => {
    const artifact = imported.get(path);
    return [path, artifact?.outline?.outline.name ?? artifact?.digest];
  });
  const kinds = Object.keys(questions) as (keyof Dependencies)[];
  const answers = kinds.map((kind) => JSON.stringify(questions[kind].map((symbol) => dependencies[kind](symbol))));
  return { questions, digest: hashOf(JSON.stringify(packages), declarations, ...answers) };
}
