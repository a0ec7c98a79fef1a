// The verbs that compile nothing of the user's are the go command's own.

import { withBuildContext } from "../context.ts";
import { UnsupportedFlag, UserError } from "../errors.ts";
import { goList } from "../load/go-list.ts";
import { executableName } from "../output.ts";
import { findGo } from "../toolchain/find-go.ts";
import { inheritedDescriptors } from "./inheritance.ts";
import { endAs, run, supervise } from "./run.ts";

export const goVerbs: readonly string[] = "bug doc fix fmt generate get list mod telemetry vet work".split(" ");

/** Also the uses of `version` and `env` that are about something other than funcval. */
export function isForGo(verb: string, words: readonly string[]): boolean {
  if (verb === "version") return words.some((word) => !/^--?h(elp)?$/.test(word));
  return verb === "env" ? words.some((word) => /^--?(w|u|changed)$/.test(word)) : goVerbs.includes(verb);
}

export async function forward(words: readonly string[]): Promise<void> {
  const go = findGo();
  if (go === null) throw new UserError(`cannot find go, whose command ${words[0]} is: install it and put it on PATH`);
  endAs(await supervise([go, ...words], () => {}, { descriptors: inheritedDescriptors() }));
}

/** A module's own tool is built here, and one that comes with Go is go's. */
export async function tool(words: readonly string[]): Promise<void> {
  const [name, ...args] = words;
  if (name?.startsWith("-")) throw new UnsupportedFlag(`flag ${name} is not supported: put build flags in GOFLAGS`);
  const own = await withBuildContext({}, async (context) => {
    const isInModule = !["", "/dev/null"].includes(context.go.settings.GOMOD);
    const { packages } = isInModule && name !== undefined ? await goList(context, ["tool"]) : { packages: [] };
    return packages.filter((listed) => !listed.DepOnly && [listed.ImportPath, executableName(listed)].includes(name));
  });
  if (own.length > 1)
    throw new UserError(
      `tool ${name} is ambiguous: choose one of ${own.map(({ ImportPath }) => ImportPath).join(", ")}`,
    );
  await (own.length === 0 ? forward(["tool", ...words]) : run([own[0].ImportPath, ...args], {}));
}
