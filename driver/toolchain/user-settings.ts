// The variables of go's that funcval acts on itself. As with go, `go env -w` may have set them.

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

function writtenSettings(): string[] {
  const { GOENV, XDG_CONFIG_HOME } = process.env;
  if (GOENV === "off") return [];
  try {
    return readFileSync(GOENV || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "go/env"), "utf8").split("\n");
  } catch {
    return [];
  }
}

/** Empty if the user has not set it. `go env` would give its default then, which cannot be told from a choice. */
export function userSetting(name: string): string {
  const isIt = (line: string) => line.startsWith(`${name}=`);
  return process.env[name] || (writtenSettings().findLast(isIt) ?? "").slice(name.length + 1);
}
