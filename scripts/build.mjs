// Bundles the compiler into dist/. Each file is renamed into place, so a running funcval never reads half of one.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const sourceFolders = /^(frontend|middle|backend(-\w+)?|inspect|driver)$/;

/** These only read what the compiler decided, so a change in them leaves compiled packages valid. */
const inspection = /^(inspect|driver\/inspect)\/|^driver\/commands\/(explain|asm|diff)\.ts$/;

/** Identifies a part of this compiler in the keys of the build cache. */
function hashSources(isIncluded) {
  const paths = readdirSync(root)
    .filter((name) => sourceFolders.test(name))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".ts") && isIncluded(path))
    .sort();
  const hash = createHash("sha256");
  for (const path of paths)
    hash
      .update(`${path}\0`)
      .update(readFileSync(join(root, path)))
      .update("\0");
  return hash.digest("hex").slice(0, 32);
}

const bundle = await build({
  absWorkingDir: root,
  entryPoints: { funcval: "driver/main.ts", worker: "driver/worker.ts" },
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  define: {
    FUNCVAL_BUILD: JSON.stringify(hashSources((path) => !inspection.test(path))),
    FUNCVAL_RECORDER: JSON.stringify(hashSources((path) => path.startsWith("inspect/record/"))),
  },
  write: false,
}).catch((error) => {
  if (!error.errors) throw error;
  process.exit(1); // esbuild has printed the errors.
});

mkdirSync(join(root, "dist"), { recursive: true });
for (const { path, text } of bundle.outputFiles) {
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, `#!/usr/bin/env node\n${text}`, { mode: 0o755 });
  renameSync(temporary, path);
}
