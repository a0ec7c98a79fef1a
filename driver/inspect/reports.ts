// The files that go in and out beside a report: a profile to rank by, and SARIF for code review.

import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Heat, type Sample } from "../../inspect/profile.ts";
import { type Remark, sarifOf } from "../../inspect/sarif.ts";
import { writeAtomically } from "../cache/files.ts";
import { UserError } from "../errors.ts";
import { decodeProfile } from "../load/pprof.ts";

async function samplesIn(bytes: Buffer): Promise<Sample[]> {
  const { profile, text } = await decodeProfile(bytes);
  if (profile.sampleType.length === 0) throw new Error("it has no kinds of sample");
  const functions = new Map(profile.function.map((fn) => [fn.id, fn]));
  const locations = new Map(
    profile.location.map(({ id, line: lines }) => [
      id,
      lines.map(({ functionId, line }, at) => {
        const fn = functions.get(functionId);
        return {
          function: text(fn?.name),
          file: text(fn?.filename),
          line: Number(line),
          isInlined: at < lines.length - 1,
        };
      }),
    ]),
  );
  // Without a default kind of sample it is the last.
  const column = profile.sampleType.findIndex(({ type }) => type === profile.defaultSampleType);
  return profile.sample.map(({ value, locationId }) => ({
    value: Number(value.at(column) ?? 0),
    frames: locationId.flatMap((id) => locations.get(id) ?? []),
  }));
}

export async function loadProfile(path: string | undefined): Promise<Sample[] | null> {
  if (path === undefined) return null;
  return samplesIn(readFileSync(path)).catch(() => {
    throw new UserError(`${path} is not a profile: write one with -cpuprofile or runtime/pprof`);
  });
}

export function heatOf(samples: readonly Sample[] | null, symbols: readonly string[]): Heat | null {
  const heat = samples && new Heat(samples, symbols);
  if (heat?.isEmpty) throw new UserError("the profile has no sample in these packages");
  return heat;
}

/** `--sarif main.go`, with the report's name forgotten, must not destroy the source. */
export function checkReportPath(flag: "sarif" | "save", path: string | undefined): void {
  if (path === undefined || /\.(sarif|json)$/i.test(path) || !existsSync(path)) return;
  if (!/^(\{|$)/.test(readFileSync(path, "latin1")))
    throw new UserError(
      `${path} exists and is not ${flag === "sarif" ? "SARIF" : "a baseline"}: give --${flag} another name`,
    );
}

/** Paths are relative to the current folder, which in CI is the root of the repository. */
export function writeSarif(path: string | undefined, remarks: readonly Remark[]): void {
  const uriOf = (file: string): string => {
    const near = relative(process.cwd(), file);
    return near.startsWith("../") ? pathToFileURL(file).href : near.split("/").map(encodeURIComponent).join("/");
  };
  if (path !== undefined) writeAtomically(path, `${JSON.stringify(sarifOf(remarks, uriOf), null, 2)}\n`);
}
