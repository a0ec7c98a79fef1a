// The checks of `go vet` that come before a package's tests. One run serves all the packages, beside their builds.

import type { BuildContext } from "../context.ts";
import { UsageError } from "../errors.ts";
import { withoutVariant } from "../load/go-list.ts";
import { shortPath } from "../report/diagnostics.ts";

/** Those of `go test`. */
const usualChecks = (minor: number): string =>
  `atomic,bools,buildtag,directive,errorsas,ifaceassert,nilfunc,printf,slog,${minor < 27 ? "" : "stdversion,"}stringintconv,tests`;

type Findings = Record<string, Record<string, readonly { posn: string; message: string }[] | { error: string }>>;

/** What there is to say of each package, by its import path. */
export type Complaints = (path: string) => string | undefined;

export function parseChecks(setting: string | undefined, minor: number): string[] | null {
  if (setting === "off") return null;
  const names = setting === "all" ? [] : (setting || usualChecks(minor)).split(",");
  if (names.some((name) => !/^\w+$/.test(name)))
    throw new UsageError(`invalid value "${setting}" for -vet: list checks, or use all or off`);
  return names.map((name) => `-${name}`);
}

export async function vet(
  context: BuildContext,
  patterns: readonly string[],
  checks: readonly string[],
): Promise<Complaints> {
  // vet has gc compile each package, and reads only its types.
  const flags = ["-json", "-gcflags=all=-l -dwarf=false", ...context.listFlags, `-tags=${context.tags}`, ...checks];
  const { ok, stdout, complaint } = await context.tools.run([context.go.command, "vet", ...flags, ...patterns]);
  const lines = new Map<string, string[]>();
  for (const [text] of stdout.matchAll(/^\{\n.*?^\}$/gms)) {
    for (const [id, byCheck] of Object.entries<Findings[string]>(JSON.parse(text))) {
      const found = Object.values(byCheck).flatMap((each) =>
        "error" in each ? each.error : each.map(({ posn, message }) => `${shortPath(posn)}: ${message}`),
      );
      const path = withoutVariant(id).replace(/_test$/, "");
      lines.set(path, [...(lines.get(path) ?? []), ...found]);
    }
  }
  // A package that does not compile fails vet too, and our own compiler reports that.
  const isRefused = !ok && !/^# |\.go:\d+/m.test(complaint);
  return (path) => (isRefused ? complaint : lines.get(path)?.join("\n"));
}
