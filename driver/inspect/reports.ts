// The files that go in and out beside a report: a profile to rank by, and SARIF for code review.

import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Heat, readProfile, type Sample } from "../../inspect/profile.ts";
import { type Remark, sarifOf } from "../../inspect/sarif.ts";
import { writeAtomically } from "../cache/files.ts";
import { UserError } from "../errors.ts";

export function loadProfile(path: string | undefined): Sample[] | null {
  if (path === undefined) return null;
  const bytes = readFileSync(path);
  try {
    return readProfile(bytes);
  } catch {
    throw new UserError(`${path} is not a profile: write one with -cpuprofile or runtime/pprof`);
  }
}

export function heatOf(samples: readonly Sample[] | null, symbols: readonly string[]): Heat | null {
  const heat = samples && new Heat(samples, symbols);
  if (heat?.isEmpty) throw new UserError("the profile has no sample in these packages");
  return heat;
}

/** `--sarif main.go`, with the report's name forgotten, must not destroy the source. */
export function checkSarifPath(path: string | undefined): void {
  if (path === undefined || /\.(sarif|json)$/i.test(path) || !existsSync(path)) return;
  if (!/^(\{|$)/.test(readFileSync(path, "latin1")))
    throw new UserError(`${path} exists and is not SARIF: give --sarif another name`);
}

/** Paths are relative to the current folder, which in CI is the root of the repository. */
export function writeSarif(path: string | undefined, remarks: readonly Remark[]): void {
  const uriOf = (file: string): string => {
    const near = relative(process.cwd(), file);
    return near.startsWith("../") ? pathToFileURL(file).href : near.split("/").map(encodeURIComponent).join("/");
  };
  if (path !== undefined) writeAtomically(path, `${JSON.stringify(sarifOf(remarks, uriOf), null, 2)}\n`);
}
