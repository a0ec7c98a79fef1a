// funcval explain: closures and heap allocations, the rewritten program, or a proof that a function does not allocate.

import { findAllocation } from "../../inspect/explain/no-alloc.ts";
import { printFinding, printReport } from "../../inspect/explain/print.ts";
import { symbolsNamed } from "../../inspect/names.ts";
import { explain as report } from "../api/explain.ts";
import { withBuildContext } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import { checkPagePath, compare, reportOnAll, rewrittenFiles, writePage } from "../inspect/comparison.ts";
import { scriptIn } from "../inspect/gc.ts";
import {
  type Inspection,
  type InspectionFlags,
  inspectPackages,
  resolveName,
  selector,
  symbolsOf,
} from "../inspect/inspection.ts";
import { ProgramLibrary } from "../inspect/library.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import type { Package } from "../load/packages.ts";

interface ExplainFlags extends InspectionFlags {
  readonly rewritten?: boolean;
  readonly html?: string;
  /** The names given to --no-alloc. */
  readonly noAlloc?: readonly string[];
}

async function checkNoAlloc(inspection: Inspection, names: readonly string[], json: boolean): Promise<void> {
  for (const name of names) resolveName(name, symbolsOf(inspection));
  const functions = [];
  for (const subject of inspection.subjects) {
    const library = new ProgramLibrary(inspection, subject);
    const symbols = subject.record.funcs.map(({ name }) => name);
    for (const name of new Set(names.flatMap((wanted) => symbolsNamed(wanted, symbols)))) {
      const finding = await findAllocation(name, library);
      functions.push({ name, allocates: finding !== null, finding });
    }
  }
  const view = standardView();
  if (json) printJson({ functions });
  else printSections(functions.map(({ name, finding }) => printFinding(name, finding, view)));
  if (functions.some(({ allocates }) => allocates)) process.exitCode = 1;
}

function printRewritten(inspection: Inspection, flags: ExplainFlags): void {
  const files = rewrittenFiles(inspection, selector(flags.func, symbolsOf(inspection)));
  const { shortPath } = standardView();
  const heading = (file: string) => (files.length > 1 ? [`// ${shortPath(file)}`, ""] : []);
  if (flags.json) printJson({ files });
  else printSections(files.map(({ file, lines }) => [...heading(file), ...lines.map(({ text }) => text)]));
}

export async function explain(patterns: readonly string[], flags: ExplainFlags): Promise<void> {
  const { html, noAlloc, rewritten = false, json = false } = flags;
  if ([html !== undefined, noAlloc !== undefined, rewritten].filter(Boolean).length > 1) {
    throw new UsageError("--html, --no-alloc and --rewritten are different reports: give one of them");
  }
  if (html === undefined && noAlloc === undefined && !rewritten) {
    const found = await report(patterns, { ...flags, progress: true });
    return json ? printJson(found) : printSections([printReport(found, standardView())]);
  }
  checkPagePath(html);
  const accept = (pkg: Package): void => {
    if (rewritten && scriptIn(pkg)) throw new UserError("--rewritten edits Go source, so it cannot show a .gs file");
  };
  return withBuildContext(flags, async (context) => {
    const request = { code: html !== undefined, rewritten: rewritten || html !== undefined, ssa: null };
    const inspection = await inspectPackages(context, patterns, request, accept);
    if (noAlloc !== undefined) return checkNoAlloc(inspection, noAlloc, json);
    if (html === undefined) return printRewritten(inspection, flags);
    await writePage(html, inspection, await compare(inspection, flags.func, false));
    if (json) printJson(await reportOnAll(inspection, selector(flags.func, symbolsOf(inspection))));
  });
}
