// A module cannot make its build run its code: not by flags, by the names of files, or through PATH.

import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { splitAnswer } from "../../driver/cgo/pkg-config.ts";
import { findUnsafeFlag, type Tool } from "../../driver/cgo/safe-flags.ts";
import { parseGoPattern } from "../../driver/flags/go-pattern.ts";
import { folderWith, funcval, go127, run } from "../support/funcval.ts";

const words = (text: string) => text.trim().split(/\s+/);
const each = (stems: string, ends: string) => words(stems).flatMap((stem) => ends.split(" ").map((end) => stem + end));

/** Each goes to the compiler and to the linker. A ~ parts two words. */
const toolFlags = [
  ...each("-D -U -Wp,-D -Wp,-U", "A _a1 1A A=1 A=-1 A=@f A=a,b ~A ~-A ~@f ~"),
  ...each(
    "-F -O -g -l -x -W -std= --std= -stdlib= --sysroot= -march= -mtune= -mfloat-abi= -fsanitize=",
    " a 2 -a @a a,b",
  ),
  ...each("-I -L", "/a ~/a"),
  ...each("-f -fno-", "pic PIE common lto lto=2 modules openmp-simd plt rtti stack-protector builtin builtin-abs"),
  ...each(
    "-f -fno-",
    "signed-char unsigned-char wrapv strict-aliasing exceptions blocks use-linker-plugin split-stack",
  ),
  ...each(
    "-m -mno-",
    "32 64 aes vaes avx2 avx512f sse sse4.2 ssse3 bmi2 popcnt relax lsx thumb red-zone stack-arg-probe",
  ),
  ...each(
    "-arch -framework -include -isystem -isysroot -iquote -idirafter -target --sysroot -B -Xlinker",
    "~a ~-a ~@a",
  ),
  ...each(
    "-Wl,-rpath -Wl,-rpath-link -Wl,-R -Wl,-e -Wl,--wrap -Wl,-undefined -Wl,--just-symbols",
    "=a ,a a ,@a ,a@ ,a,b",
  ),
  ...each("-Wl,-rpath -Wl,-R -Wl,-framework -Wl,-T", "~a ~-Wl,a ~-Wl,a,b ~-Wl,-a ~-Wl,@a"),
  ...each("-Wl,-- -Wl,--no-", "as-needed whole-archive gc-sections export-dynamic undefined warn-common warn-a,b"),
  ...each("-Wl,-z,", "relro now,-z,noexecstack defs now,-plugin,a"),
  ...each("-Wl,--push-state", " ,--as-needed ,-Bstatic,--pop-state ,-lm ,-plugin=a ,a.o ,"),
  ...each("a /a ./a ../a -a @a", ".a .o .so .so.1 .obj .dylib .c"),
  ...words(`
    -fplugin=a.so -fpass-plugin=a.so -fuse-ld=a -fproc-stat-report=a -fprofile-use=a -fdump-tree-all -specs=a -wrapper
    -Wl,-error-handling-script=a -Wl,-plugin,a -Wl,--version-script=a -Wl,-T,a -Wl,-Map=a -Wl,-o,a -Wa,-a -Wa,-mbig-obj
    -lto_library -mllvm -o -MF -save-temps -fdebug-prefix-map=a=b -ffile-prefix-map=a -fmacro-prefix-map=a=b
    -ftls-model=local-exec -ftls-model=a -fvisibility=hidden -ftemplate-depth-9 -ftemplate-depth=9 -finput-charset=a
    --param=ssp-buffer-size=4 --param=a=4 -mcmodel=large -mfpmath=sse,387 -msoft-float -mmacosx-version-min=1
    -static --static -static-libgcc -static-libstdc++ -static-pie -shared -rdynamic -pie -no-pie -pthread -pipe -ansi -v -w
    -pedantic -pedantic-errors -nostdlib -Wl,-O1 -Wl,-Oa -Wl,-s -Wl,-S -Wl,-E -Wl,-dn -Wl,-Bsymbolic -Wl,-static
    -Wl,-Bsymbolic-functions -Wl,--hash-style=gnu -Wl,--hash-style=a -Wl,--start-group -Wl,--enable-new-dtags
    -Wl,--build-id=none -Wl,-sectcreate,a,b,c -Wl,-sectcreate,a,b -Wl,--subsystem,windows -Wl,-lm -Wl,-s,-E
    -Wl,--unresolved-symbols=ignore-all -Wl,-headerpad_max_install_names -flat_namespace -mtvos-version-min=1`),
];

const pkgConfigFlags = words(`
  --static --shared --libs --cflags-only-I --cflags-only-other --define-prefix --dont-define-prefix --log-file=a
  --define-variable=a=b --define-variable=a=-b --define-variable=a --with-path=a --with-path=@a --personality=a
  --personality=triplet --atleast-version=1.2.3 --max-version=1 --variable=a --variable=a.b --print-errors --debug
  --maximum-traverse-depth=2 --keep-system-libs --no-cache --env=a --relocate=a --list-all --exists --help`);

const kinds: Record<Tool, string> = { compiler: "CFLAGS", linker: "LDFLAGS", "pkg-config": "pkg-config" };
const withLine = (line: string, name = "p") => `package ${name}\n\n// #cgo ${line}\nimport "C"\n`;

/** The flags that go and funcval judge differently. One package holds each, and -n stops go from running anything. */
function disagreements(cases: readonly (readonly [Tool, string])[], env = {}, overrides = {}) {
  const flagsAt = (at: number) => cases[at][1].split("~").filter(Boolean);
  const files = cases.map(([tool], at) => [`p${at}/p.go`, withLine(`${kinds[tool]}: ${flagsAt(at).join(" ")}`)]);
  const cwd = folderWith({ "go.mod": "module m\n", ...Object.fromEntries(files) });
  const { stderr } = run("go", ["build", "-n", "./..."], { cwd, env: { CGO_ENABLED: "1", ...env } });
  const refused = new Set(Array.from(stderr.matchAll(/m\/p(\d+): invalid flag in /g), ([, at]) => Number(at)));
  assert.ok(refused.size > 0 && refused.size < cases.length, stderr.slice(-2000));
  return cases.filter(([tool], at) => (findUnsafeFlag(tool, flagsAt(at), overrides) !== null) !== refused.has(at));
}

for (const GOTOOLCHAIN of ["local", go127]) {
  test(`the flags that are accepted are those that go accepts, with the ${GOTOOLCHAIN} toolchain`, () => {
    const cases = [
      ...toolFlags.flatMap((flag) => [["compiler", flag] as const, ["linker", flag] as const]),
      ...pkgConfigFlags.map((flag) => ["pkg-config", flag] as const),
    ];
    assert.equal(disagreements(cases, { GOTOOLCHAIN }), []);
  });
}

test("the variables that allow and forbid flags mean what they do to go", () => {
  const env = { CGO_CFLAGS_ALLOW: String.raw`-fa|-fab|\Q-f+\E|-f[[:digit:]]+\z`, CGO_CFLAGS_DISALLOW: "(?i)-M.*|-f9" };
  const [allowed, forbidden] = Object.entries(env).map(([name, text]) => parseGoPattern(text, name));
  const cases = words("-fa -fab -f+ -ff -f12 -f9 -f1a -m64 -Wall -O2").map((flag) => ["compiler", flag] as const);
  assert.equal(disagreements(cases, env, { allowed, forbidden }), []);
  assert.throws(() => parseGoPattern(String.raw`\pL`, "X"), /pattern in X: \\p is not supported/);
});

test("pkg-config's answer is split as a shell would, unless a shell would do more", () => {
  assert.equal(splitAnswer(String.raw`-I/a\ b '-DA=$x' "-DB=\"\n" -l"m"`), ["-I/a b", "-DA=$x", '-DB="\\n', "-lm"]);
  for (const text of ["-la;b", "$(a)", '"`a`"', "'-la", "-la\\"]) assert.is(splitAnswer(text), null, text);
});

const build = (files, env = {}) =>
  funcval(["build", "."], { cwd: folderWith({ "go.mod": "module m\n", ...files }), env: { CGO_ENABLED: "1", ...env } });
const badLibrary = "Name: a\nDescription: a\nVersion: 1\nLibs: -Wl,-plugin,a.so\n";

for (const [files, message] of [
  [{ "p.go": withLine("LDFLAGS: -Wl,-error-handling-script=a") }, "invalid flag in #cgo LDFLAGS: -Wl,-error-handling"],
  ...["CPPFLAGS", "CXXFLAGS", "FFLAGS"].map((kind) => [{ "p.go": withLine(`${kind}: -B.`) }, `in #cgo ${kind}: -B.`]),
  [{ "p.go": withLine("pkg-config: --log-file=a b") }, "invalid flag in #cgo pkg-config: --log-file=a"],
  [{ "p.go": withLine("pkg-config: @a") }, "invalid pkg-config package name: @a"],
  [{ "p.go": withLine("pkg-config: ./a.pc"), "a.pc": badLibrary }, "invalid flag in pkg-config --libs: -Wl,-plugin"],
  [{ "p.go": withLine("CFLAGS: -g"), "@a.c": "" }, 'invalid input file name "@a.c"'],
  [{ "p.go": withLine("CFLAGS: -g"), "-a.syso": "" }, 'invalid input file name "-a.syso"'],
  [{ "p.go": 'package p\n\n//line _cgo_a.go:1\n//go:cgo_ldflag "-B."\nvar V int\n' }, "cgo_ldflag only allowed in"],
]) {
  test(`a build is refused: ${message}`, () => {
    const { status, stderr } = build(files);
    assert.match(stderr, message);
    assert.is(status, 1);
  });
}

test("what `go env -w` has set counts too", () => {
  const withSetting = (line) => ({ GOENV: join(folderWith({ env: `${line}\n` }), "env"), CC: "" });
  const files = { "p.go": withLine("CFLAGS: -g") };
  assert.match(build(files, withSetting("CGO_CFLAGS_DISALLOW=-g")).stderr, "-g (CGO_CFLAGS_DISALLOW forbids it)");
  assert.match(build(files, withSetting("CC=lost-cc")).stderr, "cannot find the C compiler lost-cc");
});

test("an empty or relative entry in PATH finds no program among a module's files", () => {
  const programs = words("go gcc g++ clang cc1 as ld ld.gold ar pkg-config git env qemu-aarch64 qemu-x86_64");
  const paths = programs.flatMap((name) => [name, `bin/${name}`]);
  const mark = join(folderWith(), "ran");
  const cwd = folderWith({
    ...Object.fromEntries(paths.map((path) => [path, `#!/bin/sh\necho "$0" >>${mark}\n`])),
    "go.mod": "module m\n",
    "main.go": `${withLine("pkg-config: ./a.pc", "main")}\nfunc main() {}\n`,
    "a.pc": "Name: a\nDescription: a\nVersion: 1\n",
    "b.cc": "int b;\n",
    ".git/HEAD": "",
    "t/t_test.go": 'package t\n\nimport "testing"\n\nfunc TestT(*testing.T) {}\n',
    "t/env": `#!/bin/sh\necho "$0" >>${mark}\n`,
  });
  for (const path of [...paths, "t/env"]) chmodSync(join(cwd, path), 0o755);
  const env = { CGO_ENABLED: "1", PATH: `:.:bin:${process.env.PATH}` };
  for (const command of ["build -o out .", "test -vet=off -exec=env ./t"]) {
    const { status, stderr } = funcval(words(command), { cwd, env });
    assert.is(status, 0, stderr);
  }
  assert.not(existsSync(mark));
});

test.run();
