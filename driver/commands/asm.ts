// funcval asm: the machine code of a package's functions, or their SSA.

import { encodeFunction } from "../../inspect/listing/encode.ts";
import { loadEncoder } from "../../inspect/listing/keystone.ts";
import { listingAsJson, printListing, type Spelling } from "../../inspect/listing/print.ts";
import { printTranslated, translatedListing } from "../../inspect/listing/translated.ts";
import type { FuncFacts } from "../../inspect/record/facts.ts";
import { stepNames } from "../../middle/optimise.ts";
import { withBuildContext } from "../context.ts";
import { UsageError } from "../errors.ts";
import { type InspectionFlags, inspectPackages, selector, symbolsOf } from "../inspect/inspection.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import { shortPath } from "../report/diagnostics.ts";

interface AsmFlags extends InspectionFlags {
  readonly syntax?: string;
  readonly ssa?: string;
}

function printSsa(funcs: readonly FuncFacts[], pass: string, json: boolean): void {
  if (json) printJson({ pass, functions: funcs.map(({ name, ssa }) => ({ name, ssa })) });
  else printSections(funcs.map(({ name, ssa }) => [ssa?.trimEnd() ?? `; ${pass} did not run on ${name}`]));
}

export function asm(patterns: readonly string[], flags: AsmFlags): Promise<void> {
  const { syntax = "gnu", ssa = null, json = false } = flags;
  if (syntax !== "gnu" && syntax !== "gc")
    throw new UsageError(`invalid value "${syntax}" for --syntax: use gnu or gc`);
  if (ssa !== null && !stepNames.includes(ssa)) {
    throw new UsageError(`invalid value "${ssa}" for --ssa: the passes are ${stepNames.join(", ")}`);
  }
  return withBuildContext(flags, async (context) => {
    const inspection = await inspectPackages(context, patterns, { code: ssa === null, rewritten: false, ssa }, flags);
    const written = inspection.subjects.flatMap(
      ({ pkg, compilation }) => compilation.store.entryOf(pkg).readAssembly()?.funcs ?? [],
    );
    const isWanted = selector(flags.func, [...symbolsOf(inspection), ...written.map(({ name }) => name)], inspection);
    const translated = written
      .filter(({ name }) => isWanted(name) || isWanted(name.replace(/\.abi0$/, "")))
      .map(translatedListing);
    const funcs = inspection.subjects.flatMap(({ record }) => record.funcs.filter(({ name }) => isWanted(name)));
    if (ssa !== null) return printSsa(funcs, ssa, json);

    const spelling: Spelling = { arch: context.go.arch, syntax };
    const encoder = await loadEncoder(spelling.arch);
    const encoded = funcs.flatMap((fn) =>
      fn.code === null ? [] : [{ fn, listing: encodeFunction(fn.code, encoder) }],
    );
    if (json)
      return printJson({
        ...spelling,
        functions: encoded.map(({ fn, listing }) => listingAsJson(fn, listing, spelling)),
        ...(translated.length > 0 && { translated }),
      });
    const view = standardView();
    return printSections([
      ...encoded.map(({ fn, listing }) => printListing(fn, listing, spelling, view)),
      ...translated.map((listing) => printTranslated(listing, shortPath)),
    ]);
  });
}
