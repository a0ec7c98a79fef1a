// The reports of funcval explain that follow calls, for either compiler: --no-alloc, --compiler and --differences.

import { type Cause, type CompilerName, conditionTexts } from "../../inspect/account/causes.ts";
import { type Difference, findDifferences } from "../../inspect/account/differences.ts";
import { lineKey } from "../../inspect/account/gc-remarks.ts";
import type { Exemption } from "../../inspect/account/search.ts";
import { causeText, differenceText, printCauses, printDifferences } from "../../inspect/explain/print.ts";
import { groupBy } from "../../inspect/groups.ts";
import { symbolsNamed } from "../../inspect/names.ts";
import { type FuncFacts, isWrittenIn } from "../../inspect/record/facts.ts";
import type { Remark } from "../../inspect/sarif.ts";
import { UserError } from "../errors.ts";
import { Accounts, parseCompilers } from "../inspect/accounts.ts";
import { type Inspection, type InspectionFlags, resolveName, selector, symbolsOf } from "../inspect/inspection.ts";
import { heatOf, loadProfile, writeSarif } from "../inspect/reports.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";

export interface AccountFlags extends InspectionFlags {
  /** The names given to --no-alloc. */
  readonly noAlloc?: readonly string[];
  readonly compiler?: string;
  readonly allow?: readonly string[];
  readonly sarif?: string;
  readonly profile?: string;
}

interface Verdict {
  readonly name: string;
  readonly compiler: CompilerName;
  readonly causes: readonly Cause[];
  readonly allowed: readonly Exemption[];
}

/** The first release's form of the cause with the shortest path. */
function findingOf(causes: readonly Cause[]) {
  const [cause] = causes.toSorted((a, b) => a.path.length - b.path.length);
  if (cause === undefined) return null;
  const { path, allocation, pos } = cause;
  return { path, function: cause.function, allocation, doubt: allocation === null ? { text: cause.what, pos } : null };
}

function remarksOn({ name, compiler, causes }: Verdict, level: Remark["level"]): Remark[] {
  return [...groupBy(causes, ({ origin }) => lineKey(origin)).values()].map((own) => {
    const text = `${name} can allocate with ${compiler} (${conditionTexts[own[0].when]}): ${causeText(own[0])}.`;
    return { rule: "allocation", level, text, pos: own[0].origin, causes: own };
  });
}

/** With --no-alloc it is a gate on the functions named. */
export async function reportCauses(inspection: Inspection, flags: AccountFlags): Promise<void> {
  const { noAlloc } = flags;
  const symbols = symbolsOf(inspection);
  const gated = new Set(noAlloc?.flatMap((name) => resolveName(name, symbols, inspection)));
  const isWanted =
    noAlloc === undefined ? selector(flags.func, symbols, inspection) : (symbol: string) => gated.has(symbol);
  const order = (name: string) => noAlloc?.findIndex((wanted) => symbolsNamed(wanted, [name]).length > 0) ?? 0;
  const verdicts: Verdict[] = [];
  for (const subject of inspection.subjects) {
    const accounts = new Accounts(inspection.context, subject, flags.allow);
    for (const fn of subject.record.funcs
      .filter(({ name }) => isWanted(name))
      .sort((a, b) => order(a.name) - order(b.name))) {
      for (const compiler of parseCompilers(flags.compiler)) {
        const symbol = await accounts.nameOf(fn, compiler);
        if (symbol !== null) verdicts.push({ name: fn.name, compiler, ...(await accounts[compiler].causesOf(symbol)) });
        else if (noAlloc !== undefined)
          throw new UserError(`gc has no code of its own for ${fn.name}: name the function that holds it`);
      }
    }
  }
  const functions = verdicts.map((each) => ({
    ...each,
    allocates: each.causes.length > 0,
    finding: findingOf(each.causes),
  }));
  const view = standardView();
  const titleOf = ({ name, compiler, causes }: Verdict) =>
    `${name} ${causes.length === 0 ? "does not" : "can"} allocate${flags.compiler === undefined ? "" : ` with ${compiler}`}`;
  if (flags.json) printJson({ functions });
  else printSections(verdicts.map((verdict) => printCauses(titleOf(verdict), verdict.causes, view, verdict.allowed)));
  writeSarif(
    flags.sarif,
    verdicts.flatMap((verdict) => remarksOn(verdict, noAlloc === undefined ? "note" : "error")),
  );
  if (noAlloc !== undefined && functions.some(({ allocates }) => allocates)) process.exitCode = 1;
}

export async function reportDifferences(inspection: Inspection, flags: AccountFlags): Promise<void> {
  const symbols = symbolsOf(inspection);
  const [isWanted, heat] = [
    selector(flags.func, symbols, inspection),
    heatOf(await loadProfile(flags.profile), symbols),
  ];
  const found: Difference[] = [];
  for (const subject of inspection.subjects) {
    const accounts = new Accounts(inspection.context, subject, flags.allow);
    const names: Record<CompilerName, string>[] = [];
    const { record } = subject;
    // Each compiler works out other initial values before the program starts.
    const counts = (fn: FuncFacts) =>
      isWanted(fn.name) && isWrittenIn(record, fn) && fn.name !== `${record.prefix}.init`;
    for (const fn of record.funcs.filter(counts)) {
      const gc = await accounts.nameOf(fn, "gc");
      if (gc !== null) names.push({ gc, funcval: fn.name });
    }
    found.push(...(await findDifferences(names, accounts)));
  }
  const compilers = parseCompilers(flags.compiler ?? "both");
  const differences = found
    .filter(({ compiler }) => compilers.includes(compiler))
    .sort((a, b) => (heat?.ofFunction(b.function) ?? 0) - (heat?.ofFunction(a.function) ?? 0) || b.gap - a.gap);
  if (flags.json) printJson({ differences });
  else printSections(printDifferences(differences, heat, standardView()));
  const remarkOn = (each: Difference): Remark => ({
    rule: "difference",
    level: "warning",
    text: `${differenceText(each)}.`,
    ...each,
  });
  writeSarif(flags.sarif, differences.map(remarkOn));
}
