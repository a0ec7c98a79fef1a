// Builds one Go file with gc or with funcval, and leaves nothing of it in either's cache.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory } from "../../driver/cache/stamp.ts";
import { type Arch, architectures, hostArch } from "../../driver/toolchain/architectures.ts";
import { imports } from "./prelude.ts";

export interface Configuration {
  readonly arch: Arch;
  readonly gcflags: string;
}

/** The command that runs the program until the next build, or what the compiler said instead. */
export type Built = { readonly command: readonly string[] } | { readonly errors: string };

export type Compiler = (source: string) => Built;

/** They save a quarter of a build's CPU time, which V8's helper threads would spend to finish a little sooner. */
const nodeFlags = ["--single-threaded-gc", "--no-turbo-inlining"];

function execute(folder: string, [file, ...words]: readonly string[], env: Record<string, string> = {}) {
  const options = { cwd: folder, encoding: "utf8", timeout: 900_000, maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr, error } = spawnSync(file, words, { ...options, env: { ...process.env, ...env } });
  return { succeeded: status === 0, output: `${stdout}${stderr}${error?.message ?? ""}` };
}

function mustExecute(...args: Parameters<typeof execute>): string {
  const { succeeded, output } = execute(...args);
  if (!succeeded) throw new Error(`${args[1].join(" ")} failed: ${output}`);
  return output;
}

const forFlags = (source: string, gcflags: readonly string[]): string =>
  gcflags.includes("-N") ? source.replace("var isOptimised = true", "var isOptimised = false") : source;

/** For the host: generated programs print the same on both targets. It calls the tools itself, which have no cache. */
export function gc(folder: string, gcflags: readonly string[]): Compiler {
  const env = { GOARCH: hostArch, GOGC: "400" };
  const format = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}";
  writeFileSync(
    join(folder, "imports"),
    mustExecute(folder, ["go", "list", "-export", "-deps", "-f", format, ...imports], env),
  );
  const tools = mustExecute(folder, ["go", "env", "GOTOOLDIR"]).trim();
  const steps = [
    [join(tools, "compile"), "-p=main", "-complete", "-e", "-dwarf=false", "-importcfg=imports", ...gcflags, "main.go"],
    [join(tools, "link"), "-s", "-w", "-importcfg=imports", "-o=gc", "main.o"],
  ];
  return (source) => {
    writeFileSync(join(folder, "main.go"), forFlags(source, gcflags));
    for (const step of steps) {
      const { succeeded, output } = execute(folder, step, env);
      if (!succeeded) return { errors: output };
    }
    return { command: [join(folder, "gc")] };
  };
}

/**
 * The library is built at once, in the usual cache. Later builds have a cache of links to that one, from which their
 * own entries are removed. `entry` is funcval's entry file.
 */
export function funcval(folder: string, entry: string, { arch, gcflags }: Configuration, verifies: boolean): Compiler {
  const command = [process.execPath, ...nodeFlags, entry, "build", `-gcflags=${gcflags}`, "-o", "funcval", "main.go"];
  const env = { GOARCH: arch, FUNCVAL_RESIDENT: "0", FUNCVAL_VERIFY: verifies ? "1" : "" };
  const everyImport = imports.map((name) => `import _ "${name}"\n`).join("");
  writeFileSync(join(folder, "main.go"), `package main\n${everyImport}func main() {}\n`);
  mustExecute(folder, command, env);

  const emulator = arch === hostArch ? [] : [architectures[arch].emulator];
  const cache = join(folder, `cache-${arch}${gcflags.replaceAll(" ", "")}`);
  mkdirSync(cache);
  for (const name of readdirSync(cacheDirectory())) symlinkSync(join(cacheDirectory(), name), join(cache, name));
  return (source) => {
    writeFileSync(join(folder, "main.go"), forFlags(source, gcflags.split(" ")));
    // A planted fault does not change the compiler's hash, so the last executable would pass for up to date.
    rmSync(join(folder, "funcval"), { force: true });
    const { succeeded, output } = execute(folder, command, { ...env, FUNCVAL_CACHE: cache });
    for (const file of readdirSync(cache, { withFileTypes: true }))
      if (file.isFile() && !file.name.endsWith(".json")) rmSync(join(cache, file.name));
    return succeeded ? { command: [...emulator, join(folder, "funcval")] } : { errors: output };
  };
}
