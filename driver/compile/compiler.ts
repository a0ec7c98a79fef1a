// Does a thread's jobs: checks packages, and takes their items through the compiler's stages.

import { join } from "node:path";
import { serialize } from "node:v8";
import { printAssembled } from "../../assembler/body.ts";
import { mergeVariables } from "../../assembler/package.ts";
import { compileFunc } from "../../backend/compile.ts";
import { amd64 } from "../../backend-amd64/target.ts";
import { arm64 } from "../../backend-arm64/target.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import type { RecordRequest } from "../../inspect/record/facts.ts";
import { Recorder } from "../../inspect/record/recorder.ts";
import { wholeItems } from "../../link/summary.ts";
import { lowerItems } from "../../middle/lower/package.ts";
import type { ClosureRecord } from "../../middle/lower/symbols.ts";
import { type Item, initName, itemOf, nameOf, pathOf } from "../../middle/metadata/items.ts";
import { symbolPrefix } from "../../middle/metadata/names.ts";
import { optimiseUnit } from "../../middle/optimise.ts";
import { DamagedEntry, writeEntry } from "../cache/entry.ts";
import { isSystemError, messageOf, traceOf, UserError } from "../errors.ts";
import { Stopwatch } from "../report/timings.ts";
import { Catalogue, type Member, type View } from "./catalogue.ts";
import { FrontEnd } from "./front-end.ts";
import type { Job, Message, Outcome, Settings, ShardRecord } from "./job.ts";
import { answersTo, Questioner } from "./reuse.ts";
import { Shard, ShardWriter } from "./shard.ts";

const targets = { amd64, arm64 };

/** A stage may have wrapped it in an error that says where the stage was. */
function damageIn(error: unknown): DamagedEntry | null {
  if (error instanceof DamagedEntry) return error;
  return error instanceof Error ? damageIn(error.cause) : null;
}

export class Compiler {
  private readonly catalogue = new Catalogue();
  private readonly frontEnd: FrontEnd;
  // These three are of the job at hand.
  private watch = new Stopwatch();
  private worked: number[] = [];
  private shards: [number, ShardRecord][] = [];

  constructor(
    private readonly settings: Settings,
    private readonly shardDirectory: string,
  ) {
    this.frontEnd = new FrontEnd(this.catalogue, settings);
  }

  run({ updates, job }: Message): Outcome {
    const { catalogue } = this;
    [this.watch, this.worked, this.shards] = [new Stopwatch(), [], []];
    try {
      this.watch.enter("reading imports");
      for (const item of updates) {
        if (item.kind === "package") catalogue.addPackage(item.facts, item.imports, item.file);
        if (item.kind !== "shard" || catalogue.members[item.pkg].shards.has(item.digest)) continue;
        catalogue.addShard(catalogue.members[item.pkg], new Shard(this.catalogue.open(item.file)));
      }
      if (this.frontEnd.forgetIfLarge()) catalogue.forgetTexts();
      this.perform(job, catalogue.members[job.pkg]);
      return { kind: "done", worked: this.worked, shards: this.shards, stages: this.watch.stop() };
    } catch (error) {
      const damage = damageIn(error);
      if (damage !== null) return { kind: "damage", message: damage.message };
      if (error instanceof CompileError) return { kind: "mistakes", diagnostics: error.diagnostics };
      if (error instanceof UserError || isSystemError(error)) return { kind: "obstacle", message: error.message };
      return { kind: "fault", message: `${this.watch.stage}: ${messageOf(error)}`, trace: traceOf(error) };
    }
  }

  close(): void {
    this.catalogue.close();
  }

  private perform(job: Job, member: Member): void {
    if (job.kind === "check") {
      this.watch.enter("checking");
      if (this.frontEnd.writeEntry(member, job)) this.worked.push(member.number);
    } else if (job.kind === "record") {
      this.record(member, job.request, job.file);
    } else {
      for (const file of job.earlier) this.reuse(member, file);
      this.compile(member, job.items);
    }
  }

  /** Compiles those of other packages' items that the build did not foresee. */
  private ensure(items: readonly Item[], view: View): void {
    const lacking = new Map<Member, Item[]>();
    for (const item of items) {
      const member = view.memberAt(pathOf(item));
      if (member !== undefined && !member.has(item)) lacking.get(member)?.push(item) ?? lacking.set(member, [item]);
    }
    for (const [member, wanted] of [...lacking].sort(([a], [b]) => a.number - b.number)) {
      // What an earlier shard needed may be gone.
      const { functions, abstract } = member.entry.readSummary();
      const known = new Set(functions.map(([name]) => name));
      this.compile(
        member,
        wanted.filter((item) => known.has(nameOf(item)) && !abstract.includes(nameOf(item))),
      );
    }
  }

  /** Adopts a shard, if nothing that it relied on has changed. */
  private reuse(member: Member, file: string): void {
    const shard = new Shard(this.catalogue.open(file));
    const inputs = shard.readInputs();
    if (inputs === null || inputs.basis !== member.entry.basis) return;
    const view = this.catalogue.viewOf(member, false);
    this.ensure(inputs.needs, view);
    if (answersTo(inputs.questions, view) === inputs.answers) this.adopt(member, shard, view);
  }

  private adopt(member: Member, shard: Shard, { used }: View): void {
    const hasInit = shard.items.has(itemOf(member.path, initName));
    this.shards.push([member.number, { digest: shard.digest, uses: [...used].map(({ digest }) => digest), hasInit }]);
    this.catalogue.addShard(member, shard);
  }

  private compile(member: Member, wanted: readonly Item[]): void {
    const items = wanted.filter((item) => !member.has(item));
    if (items.length === 0) return;
    const { arch, isRelocatable, verify } = this.settings;
    const { watch } = this;
    const { basis } = member.entry;
    const view = this.catalogue.viewOf(member, false);
    const questioner = basis === null ? null : new Questioner(view);
    const dependencies = questioner ?? view;
    watch.enter("lowering");
    const lowered = lowerItems(this.frontEnd.session, this.frontEnd.sourceOf(member), items, { arch, dependencies });
    this.ensure(lowered.needs, view);

    watch.enter("optimiser");
    const out = new ShardWriter();
    const data = optimiseUnit(lowered, {
      arch,
      dependencies,
      verify,
      keepsAll: false,
      emit(fn, exported) {
        watch.enter("back end");
        const { text, references, methodKeys } = compileFunc(fn, targets[arch], { check: verify, isRelocatable });
        out.addFunction({ name: fn.name, flags: fn.flags, pos: fn.pos, references, methodKeys }, text, exported);
        watch.enter("optimiser");
      },
    });
    watch.enter("saving");
    const translated = lowered.items.includes(itemOf(member.path, initName)) ? member.entry.readAssembly() : null;
    for (const fn of translated?.funcs ?? [])
      out.addFunction({ ...fn, methodKeys: [] }, printAssembled(fn, isRelocatable), { summary: "", body: "" });
    const allData = translated === null ? data : mergeVariables(data, translated);
    const inputs = basis === null ? null : (questioner?.inputsWith(basis, lowered.needs) ?? null);
    const fileOf = (digest: string) => join(this.shardDirectory, `${digest}.code`);
    const digest = writeEntry(fileOf, out.finish(symbolPrefix(member), allData, lowered.items, lowered.pulls, inputs));
    this.adopt(member, new Shard(this.catalogue.open(fileOf(digest))), view);
    this.worked.push(member.number);
  }

  /** Compiles the whole package afresh, with every instance that it uses, and keeps only what was decided. */
  private record(member: Member, request: RecordRequest, file: string): void {
    const { arch, isRelocatable, verify } = this.settings;
    this.watch.enter("recording");
    const { session } = this.frontEnd;
    const checked = this.frontEnd.checkedOf(member);
    const dependencies = this.catalogue.viewOf(member, true);
    const closures: ClosureRecord[] = [];
    const items = wholeItems(member.entry.readSummary()).map((name) => itemOf(member.path, name));
    const lowered = lowerItems(session, this.frontEnd.sourceOf(member), items, { arch, dependencies, closures });
    const recorder = new Recorder(request, session.fileSet, checked, lowered, closures);
    this.ensure(lowered.needs, dependencies);
    optimiseUnit(lowered, {
      arch,
      dependencies,
      verify,
      keepsAll: true,
      observe: recorder.observe,
      observeFailures: recorder.observeFailures,
      emit(fn, exported, decisions) {
        const code = request.code ? compileFunc(fn, targets[arch], { check: verify, isRelocatable }) : null;
        recorder.add(fn, exported, decisions, code);
      },
    });
    writeEntry(file, serialize(recorder.finish()));
    this.worked.push(member.number);
  }
}
