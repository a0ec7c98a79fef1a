// funcval explain: closures and heap allocations, the rewritten program, or a proof that a function does not allocate.

import { printReport } from "../../inspect/explain/print.ts";
import { explain as report } from "../api/explain.ts";
import { withBuildContext } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import { parseCompilers } from "../inspect/accounts.ts";
import { checkPagePath, compare, reportOnAll, rewrittenFiles, writePage } from "../inspect/comparison.ts";
import { scriptIn } from "../inspect/gc.ts";
import { type Inspection, inspectPackages, selector, symbolsOf } from "../inspect/inspection.ts";
import { checkReportPath, loadProfile } from "../inspect/reports.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import type { Package } from "../load/packages.ts";
import { reportCauses, reportDifferences } from "./explain-account.ts";
import { type BenchFlags, explainBenchmarks } from "./explain-bench.ts";

interface ExplainFlags extends BenchFlags {
  readonly rewritten?: boolean;
  readonly html?: string;
  readonly differences?: boolean;
}

/** Gives whether the report follows calls. */
function checkFlags(flags: ExplainFlags): boolean {
  const { html, noAlloc, bench, rewritten = false, differences = false, compiler } = flags;
  if ([html, noAlloc, bench].filter((flag) => flag !== undefined).length + +rewritten + +differences > 1)
    throw new UsageError("--bench, --html, --no-alloc, --differences and --rewritten are different reports: give one");
  if (flags.benchtime !== undefined && bench === undefined) throw new UsageError("--benchtime needs --bench");
  const unheeded = (["func", "allow", "sarif"] as const).find((name) => flags[name] !== undefined);
  if (bench !== undefined && unheeded !== undefined) throw new UsageError(`--${unheeded} does not apply to --bench`);
  if (compiler !== undefined && (html !== undefined || rewritten))
    throw new UsageError("--compiler does not apply to --html or --rewritten");
  if (noAlloc !== undefined && flags.func !== undefined)
    throw new UsageError("--no-alloc names its functions itself: leave out --func");
  if (flags.profile !== undefined && html === undefined && !differences)
    throw new UsageError("--profile needs --html or --differences");
  const followsCalls = noAlloc !== undefined || differences || compiler !== undefined;
  const idle = (["allow", "sarif"] as const).find((name) => flags[name] !== undefined);
  if (idle !== undefined && !followsCalls)
    throw new UsageError(`--${idle} needs --no-alloc, --compiler or --differences`);
  parseCompilers(compiler);
  checkPagePath(html);
  checkReportPath("sarif", flags.sarif);
  return followsCalls;
}

function printRewritten(inspection: Inspection, flags: ExplainFlags): void {
  const files = rewrittenFiles(inspection, selector(flags.func, symbolsOf(inspection), inspection));
  const { shortPath } = standardView();
  const heading = (file: string) => (files.length > 1 ? [`// ${shortPath(file)}`, ""] : []);
  if (flags.json) printJson({ files });
  else printSections(files.map(({ file, lines }) => [...heading(file), ...lines.map(({ text }) => text)]));
}

export async function explain(patterns: readonly string[], flags: ExplainFlags): Promise<void> {
  const { html, noAlloc, rewritten = false, json = false } = flags;
  const followsCalls = checkFlags(flags);
  if (flags.bench !== undefined) return explainBenchmarks(patterns, flags);
  if (html === undefined && !followsCalls && !rewritten) {
    const found = await report(patterns, { ...flags, progress: true });
    return json ? printJson(found) : printSections([printReport(found, standardView())]);
  }
  const samples = html === undefined ? null : await loadProfile(flags.profile);
  const accept = (pkg: Package): void => {
    if (rewritten && scriptIn(pkg)) throw new UserError("--rewritten edits Go source, so it cannot show a .gs file");
  };
  return withBuildContext(flags, async (context) => {
    const request = { code: html !== undefined, rewritten: rewritten || html !== undefined, ssa: null };
    const inspection = await inspectPackages(context, patterns, request, {
      ...flags,
      func: noAlloc ?? flags.func,
      accept,
    });
    if (followsCalls) return (flags.differences ? reportDifferences : reportCauses)(inspection, flags);
    if (html === undefined) return printRewritten(inspection, flags);
    await writePage(html, inspection, await compare(inspection, { func: flags.func, samples }));
    if (json) printJson(await reportOnAll(inspection, selector(flags.func, symbolsOf(inspection), inspection)));
  });
}
