// Usage: check-no-alloc.ts [WORDS]
// Holds `explain --no-alloc` against measurement, for both compilers. Each call in tests/inspect/allocations/calls.txt that
// has the words becomes a function. None that passes may allocate, and nearly all that do not allocate must pass, unless
// they make a call that cannot be seen into.

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cause } from "../inspect/account/causes.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "funcval-no-alloc-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
cpSync(join(root, "tests/inspect/allocations"), folder, { recursive: true });
const wanted = new RegExp(process.argv[2] ?? "");
const calls = readFileSync(join(folder, "calls.txt"), "utf8")
  .split("\n")
  .filter((line) => /^[^#]/.test(line) && wanted.test(line));

const library =
  `bytes cmp crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512 crypto/subtle encoding/base64 encoding/binary
  encoding/hex encoding/json errors fmt hash/adler32 hash/crc32 hash/crc64 hash/maphash html maps math math/big math/bits
  math/cmplx net/netip net/url path slices sort strconv strings time unicode unicode/utf16 unicode/utf8`.split(/\s+/);
const imports = library.filter((path) => new RegExp(`\\b${path.replace(/.*\//, "")}\\.`).test(calls.join()));

/** The results go to globals of their own types, so that they escape as a caller's would and are not boxed. */
function functionOf(call: string, index: number): string {
  const [, before = "", blanks, expression] = /^(.*; )?(_(?:, _)*) = ([^;]*)$/.exec(call) ?? [];
  if (blanks === undefined || /^var/.test(before))
    return `func F${index}() { ${call.replace("_ = b.", "word2 = b.")} }\n`;
  const names = blanks.split(", ").map((_, n) => `r${index}_${n}`);
  return `var ${names} = ${expression}\nfunc F${index}() { ${before}${names} = ${expression} }\n`;
}

const names = calls.map((_, index) => `F${index}`);
const header = `package allocations\n${imports.map((path) => `import "${path}"\n`).join("")}var word2 string\n`;
writeFileSync(join(folder, "calls.go"), header + calls.map(functionOf).join(""));
writeFileSync(
  join(folder, "calls_test.go"),
  `package allocations\nimport "testing"\nfunc Test(*testing.T) {
  for _, f := range []func(){${names}} { println("allocs", int(testing.AllocsPerRun(50, f))) } }\n`,
);

const funcval = [process.execPath, join(root, "dist/funcval.js")];
function run([command, ...words]: readonly string[]): string {
  const { stdout, stderr } = spawnSync(command, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
  if (stdout === "" || /^FAIL/m.test(stdout)) throw new Error(stdout + stderr);
  return stdout;
}

for (const [compiler, command] of Object.entries({ gc: ["go"], funcval })) {
  const measured = [...run([...command, "test", "-vet=off", "-v", "."]).matchAll(/^allocs (\d+)/gm)].map(([, n]) =>
    Number(n),
  );
  const flags = ["--json", "--compiler", compiler, ...names.map((name) => `--no-alloc=${name}`)];
  const verdicts: { causes: Cause[] }[] = JSON.parse(run([...funcval, "explain", ...flags, "."])).functions;
  const rows = verdicts.map(({ causes }, index) => ({ causes, call: calls[index], allocs: measured[index] }));
  const missed = rows.filter(({ causes, allocs }) => causes.length === 0 && allocs !== 0);
  const clean = rows.filter(({ causes, allocs }) => allocs === 0 && !causes.some(({ when }) => when === "unknown"));
  const refused = clean.filter(({ causes }) => causes.length > 0);
  for (const { call } of missed) console.log(`${compiler}: passes, but allocates: ${call}`);
  for (const { call, causes } of refused)
    console.log(`${compiler}: refused: ${call}: ${causes[0].what} in ${causes[0].function}`);
  const passed = clean.length - refused.length;
  console.log(
    `${compiler}: of ${rows.length} functions, ${missed.length} pass and allocate; ${passed} of the ${clean.length} clean ones pass`,
  );
  if (missed.length > 0 || passed < 0.9 * clean.length) process.exitCode = 1;
}
