// Runs `go list`, which resolves modules, vendoring, workspaces and build constraints for us.
// Only named fields are asked for: some of the others make it run gc.

import { hashOf } from "../cache/cache.ts";
import type { LoadContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { librarySettings } from "../toolchain/go-env.ts";
import { oneLine } from "../toolchain/tools.ts";

export interface ListedModule {
  readonly Path: string;
  readonly Version?: string;
  readonly Sum?: string;
  readonly Main?: boolean;
  readonly Dir?: string;
  readonly GoVersion?: string;
  readonly Replace?: ListedModule;
}

export interface ListError {
  readonly ImportStack: readonly string[] | null;
  readonly Pos: string;
  readonly Err: string;
}

export interface Listed {
  readonly ImportPath: string;
  readonly Dir?: string;
  readonly Name?: string;
  readonly Standard?: boolean;
  readonly DepOnly?: boolean;
  readonly Module?: ListedModule;
  readonly Match?: readonly string[];
  readonly DefaultGODEBUG?: string;
  readonly GoFiles?: readonly string[];
  readonly TestGoFiles?: readonly string[];
  readonly XTestGoFiles?: readonly string[];
  readonly InvalidGoFiles?: readonly string[];
  readonly CgoFiles?: readonly string[];
  readonly CFiles?: readonly string[];
  readonly CXXFiles?: readonly string[];
  readonly HFiles?: readonly string[];
  readonly MFiles?: readonly string[];
  readonly FFiles?: readonly string[];
  readonly SwigFiles?: readonly string[];
  readonly SwigCXXFiles?: readonly string[];
  readonly CgoCPPFLAGS?: readonly string[];
  readonly CgoCFLAGS?: readonly string[];
  readonly CgoCXXFLAGS?: readonly string[];
  readonly CgoFFLAGS?: readonly string[];
  readonly CgoLDFLAGS?: readonly string[];
  readonly CgoPkgConfig?: readonly string[];
  readonly SFiles?: readonly string[];
  readonly SysoFiles?: readonly string[];
  readonly EmbedPatterns?: readonly string[];
  readonly TestEmbedPatterns?: readonly string[];
  readonly XTestEmbedPatterns?: readonly string[];
  readonly EmbedFiles?: readonly string[];
  /** The package whose tests this one is compiled again for. */
  readonly ForTest?: string;
  readonly Imports?: readonly string[];
  readonly ImportMap?: Readonly<Record<string, string>>;
  readonly Error?: ListError;
}

const fields: readonly (keyof Listed)[] = [
  "ImportPath",
  "Dir",
  "Name",
  "Standard",
  "DepOnly",
  "Module",
  "Match",
  "DefaultGODEBUG",
  "GoFiles",
  "TestGoFiles",
  "XTestGoFiles",
  "InvalidGoFiles",
  "CgoFiles",
  "CFiles",
  "CXXFiles",
  "HFiles",
  "MFiles",
  "FFiles",
  "SwigFiles",
  "SwigCXXFiles",
  "CgoCPPFLAGS",
  "CgoCFLAGS",
  "CgoCXXFLAGS",
  "CgoFFLAGS",
  "CgoLDFLAGS",
  "CgoPkgConfig",
  "SFiles",
  "SysoFiles",
  "EmbedPatterns",
  "TestEmbedPatterns",
  "XTestEmbedPatterns",
  "EmbedFiles",
  "ForTest",
  "Imports",
  "ImportMap",
  "Error",
];

/** `go list` tells a package that is compiled again for some tests by a suffix, as in `p [p.test]`. */
export const withoutVariant = (importPath: string): string => importPath.replace(/ \[.*\]$/, "");

export interface Listing {
  readonly packages: readonly Listed[];
  /** Such as a pattern that matched nothing, or a module that was downloaded. */
  readonly warnings: string;
}

function listArguments(context: LoadContext, patterns: readonly string[]): string[] {
  return [
    "list",
    "-e",
    "-deps",
    "-pgo=off",
    ...context.listFlags,
    `-json=${fields}`,
    `-tags=${context.tags}`,
    "--",
    ...patterns,
  ];
}

/** Lists the packages that match, and all that they import. */
export async function goList(context: LoadContext, patterns: readonly string[]): Promise<Listing> {
  const command = [context.go.command, ...listArguments(context, patterns)];
  const result = await context.tools.run(command);
  if (!result.ok) throw new UserError(oneLine(result.complaint).replace(/^go: /, ""));
  // It prints one indented object after another, with nothing between them.
  return { packages: JSON.parse(`[${result.stdout.replaceAll("\n}\n{", "},{")}]`), warnings: result.complaint };
}

/** The same for standard packages, whose listing changes only with Go's version and settings. */
export function listStandard(context: LoadContext, paths: readonly string[]): Promise<readonly Listed[]> {
  if (context.observations.overlay.size > 0) return goList(context, paths).then(({ packages }) => packages);
  const settings = librarySettings.map((name) => context.go.settings[name]);
  const key = hashOf("go list", JSON.stringify([settings, listArguments(context, paths)]));
  return context.cache.remember(key, async () => (await goList(context, paths)).packages);
}
