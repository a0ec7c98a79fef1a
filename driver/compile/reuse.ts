// Spares a package whose imports have changed in nothing that it used. Checking it depends on its own input and on the
// declarations that it read, of which its basis is a digest. A shard depends on that too, and on the answers to its
// questions about symbols. It keeps the questions, so asking them again tells whether compiling would give the same.

import { isScript } from "../../frontend/gscript/translate.ts";
import type { CheckedPackage, NamedSource } from "../../frontend/session.ts";
import type { Item } from "../../middle/metadata/items.ts";
import type { Dependencies } from "../../middle/unit.ts";
import { hashOf } from "../cache/cache.ts";
import type { Catalogue, Member } from "./catalogue.ts";
import { declarationsReached, wordsIn } from "./outline.ts";

type Question = readonly [kind: keyof Dependencies, subject: string, from?: string];

export interface ShardInputs {
  readonly basis: string;
  readonly needs: readonly Item[];
  readonly questions: readonly Question[];
  readonly answers: string;
}

/** Passes questions on, and notes them. */
export class Questioner implements Dependencies {
  private readonly asked = new Map<string, Question>();

  constructor(private readonly dependencies: Dependencies) {}

  /** To have defined a symbol that something else defines by now does no harm. */
  defines(symbol: string) {
    const isDefined = this.dependencies.defines(symbol);
    if (isDefined) this.note(["defines", symbol]);
    return isDefined;
  }

  summary(symbol: string) {
    this.note(["summary", symbol]);
    return this.dependencies.summary(symbol);
  }

  body(symbol: string) {
    this.note(["body", symbol]);
    return this.dependencies.body(symbol);
  }

  data(symbol: string) {
    this.note(["data", symbol]);
    return this.dependencies.data(symbol);
  }

  declarer(symbol: string, from: string) {
    this.note(["declarer", symbol, from]);
    return this.dependencies.declarer(symbol, from);
  }

  offers(path: string) {
    this.note(["offers", path]);
    return this.dependencies.offers(path);
  }

  flagsOf(path: string) {
    this.note(["flagsOf", path]);
    return this.dependencies.flagsOf(path);
  }

  profileOf(path: string) {
    this.note(["profileOf", path]);
    return this.dependencies.profileOf(path);
  }

  inputsWith(basis: string, needs: readonly Item[]): ShardInputs {
    const questions = [...this.asked.values()];
    return { basis, needs, questions, answers: answersTo(questions, this.dependencies) };
  }

  private note(question: Question): void {
    this.asked.set(question.join(" "), question);
  }
}

export const answersTo = (questions: readonly Question[], dependencies: Dependencies): string =>
  hashOf(JSON.stringify(questions.map(([kind, subject, from = ""]) => dependencies[kind](subject, from))));

/** A script's text does not hold the names that it uses, and a dot import clashes with names that nobody uses. */
export function canBeSpared(member: Member, { files, exportData }: CheckedPackage): boolean {
  return (
    member.imports.some(({ facts }) => !facts.standard) &&
    !member.facts.standard &&
    !member.facts.hasForeignCode &&
    !isScript(exportData.files[0].name) &&
    !files.some(({ decls }) => decls.some((decl) => decl.kind === "Import" && decl.name?.name === "."))
  );
}

export function basisOf(catalogue: Catalogue, member: Member, files: readonly NamedSource[]): string {
  const words = files.flatMap(({ bytes }) => wordsIn(Buffer.from(bytes).toString()));
  const imports = member.imports.map(({ path }) => path);
  const outlineOf = (other?: Member) => (other === undefined || other.facts.standard ? null : other.entry.outline);
  const declarations = declarationsReached(words, imports, (path) => outlineOf(catalogue.paths.find(path, member)));
  const others = member.cone().filter((other) => other !== member);
  // The file of a standard package's entry is named by its key.
  const packages = others.map((other) => [
    other.path,
    outlineOf(other)?.outline.name ?? other.file.slice(other.file.lastIndexOf("/")),
  ]);
  return hashOf(JSON.stringify(packages), declarations);
}
