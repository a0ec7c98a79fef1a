// Bundles the compiler into dist/. Each file is renamed into place, so a running funcval never reads half of one.
//
//   funcval.js, worker.js            the entries, which are driver/launch.ts
//   command.js, compiler.js          what each of them runs, with its .bytecode
//   api.js                           the library, whose types/ come from `npm run prepare`
//
// They are CommonJS, which Node starts 20 ms sooner than a module.

import { createHash } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { indexArrays } from "./index-arrays.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const indexing = indexArrays(root);
const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 32);

async function bundle(entry, constants = {}, options = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    external: ["keystone-wasm"],
    supported: { "dynamic-import": false },
    preserveSymlinks: true,
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    plugins: [indexing.plugin],
    write: false,
    ...options,
  }).catch((error) => {
    if (!error.errors) throw error;
    process.exit(1); // esbuild has printed the errors.
  });
  return outputFiles[0].text;
}

function write(name, contents, mode = 0o644) {
  const path = join(root, "dist", name);
  writeFileSync(`${path}.${process.pid}`, contents, { mode });
  renameSync(`${path}.${process.pid}`, path);
}

/** V8 compiles a function at its first call, unless told otherwise, and wants its flags as they will be at loading. */
function bytecodeOf(source) {
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

async function writeProgram(entry, name, text) {
  const heading = `// ${hashOf(text)}\n`;
  // One byte for each character makes it quicker to read. esbuild escapes all but regular expressions and comments.
  const ascii = text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const source = `${heading}(function (require, __dirname) {${ascii}})`;
  write(`${name}.js`, source);
  write(`${name}.bytecode`, Buffer.concat([Buffer.from(heading), bytecodeOf(source)]));
  write(entry, `#!/usr/bin/env node\n${await bundle("driver/launch.ts", { FUNCVAL_BUNDLE: name })}`, 0o755);
}

// The cache's keys hold these hashes, so an entry outlives every change but one to the code that made it.
const compiler = await bundle("driver/worker.ts");
const builds = {
  FUNCVAL_COMPILER: hashOf(compiler),
  FUNCVAL_LINKER: hashOf(await bundle("driver/link/link.ts", {}, { packages: "external" })),
  FUNCVAL_GC_READER: hashOf(await bundle("inspect/account/gc-bodies.ts")),
};

mkdirSync(join(root, "dist"), { recursive: true });
write("package.json", '{ "type": "commonjs" }\n');
await writeProgram("worker.js", "compiler", compiler);
await writeProgram("funcval.js", "command", await bundle("driver/main.ts", builds));
write("api.js", await bundle("driver/api/index.ts", builds));
indexing.close();
