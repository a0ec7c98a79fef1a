// Reports on a package's closures and heap allocations.

import type { Report } from "../../inspect/explain/report.ts";
import { decisionsOnly } from "../../inspect/record/facts.ts";
import { withBuildContext } from "../context.ts";
import { reportOnAll } from "../inspect/comparison.ts";
import { inspectPackages, selector, symbolsOf } from "../inspect/inspection.ts";
import type { InspectionOptions } from "../options.ts";

export function explain(packages: readonly string[], options: InspectionOptions = {}): Promise<Report> {
  return withBuildContext({ progress: false, ...options }, async (context) => {
    const inspection = await inspectPackages(context, packages, decisionsOnly, options);
    return reportOnAll(inspection, selector(options.func, symbolsOf(inspection), inspection));
  });
}
