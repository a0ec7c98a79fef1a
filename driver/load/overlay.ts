// -overlay: files whose contents are read from elsewhere. `go list` reads the same description, and finds the packages by it.

import { resolve } from "node:path";
import type { Observations } from "../cache/observations.ts";
import { messageOf, UnsupportedError, UserError } from "../errors.ts";

/** By absolute path. A file that the overlay removes is never listed, and so is left out. */
export function readOverlay(file: string, cwd: string, observations: Observations): Map<string, string> {
  try {
    const { Replace = {} }: { Replace?: Record<string, string> } = JSON.parse(
      `${observations.read(resolve(cwd, file))}`,
    );
    return new Map(
      Object.entries(Replace).flatMap(([path, actual]) => (actual ? [[resolve(cwd, path), resolve(cwd, actual)]] : [])),
    );
  } catch (error) {
    throw new UserError(`-overlay: cannot read ${file}: ${messageOf(error)}`);
  }
}

/** For the files that another tool reads by their own names. */
export function refuseOverlaid(observations: Observations, files: readonly string[], reader: string): void {
  const file = files.find((path) => observations.actual(path) !== path);
  if (file !== undefined) throw new UnsupportedError(`-overlay cannot replace ${file}, which ${reader} reads`);
}
