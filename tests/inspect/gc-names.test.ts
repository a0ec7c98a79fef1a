// The objects that the account names in gc's code, against gc's plain -m and against the source.

import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gcBodiesOf, gcPrintingFlags } from "../../inspect/account/gc-bodies.ts";
import { arches, folderWith, isLong, run } from "../support/funcval.ts";
import { succeeded } from "./support.ts";

const packages = "bufio context encoding/json encoding/xml go/parser net/url os regexp text/template".split(" ");
if (isLong) packages.push("net/http");

/** What the line that makes such an object must have in it. */
function traceOf(text) {
  if (text.startsWith("variable "))
    return /[~#]/.test(text) ? /./ : new RegExp(`\\b${text.split(/[ .]/).at(-1)}\\b|^func |case `);
  if (text === "func literal") return /\b(func|range)\b/;
  if (text.startsWith("new(")) return /\bnew\(/;
  if (text.startsWith("&")) return /\{/;
  return text.startsWith("make(") ? /\bmake\(/ : /./;
}

for (const arch of arches) {
  test(`each object that is named is one that -m names at that place, on ${arch}`, () => {
    const options = {
      cwd: folderWith(),
      env: { GOARCH: arch, CGO_ENABLED: "0" },
      timeout: 600_000,
      maxBuffer: 1 << 29,
    };
    const root = run("go", ["env", "GOROOT"]).stdout.trim();
    const printed = (flags, path) =>
      succeeded(run("go", ["build", `-gcflags=${flags.join(" ")}`, path], options)).stderr.replaceAll("$GOROOT", root);
    const files = new Map();
    const lineAt = ({ file, line }) =>
      (files.get(file) ?? files.set(file, readFileSync(file, "utf8").split("\n")).get(file))[line - 1];
    const counts = { all: 0, named: 0, inDoubt: 0 };
    const wrong = [];
    for (const path of packages) {
      const remarks = printed(["-m"], path);
      const sites = gcBodiesOf(printed(gcPrintingFlags, path), arch).flatMap(([, body]) => body.sites);
      for (const { kind, what, because, places } of sites) {
        if (!["object", "variable", "closure"].includes(kind) || !places[0].file.startsWith("/")) continue;
        counts.all++;
        if (because === null) continue;
        const names = what.split(/ (?:or|and) /);
        counts.named++;
        counts.inDoubt += Number(what.includes(" or "));
        const [{ file, line, column }] = places;
        const isRemarked = (text) =>
          remarks.includes(
            `${file}:${line}:${column}: ${text.startsWith("variable ") ? `moved to heap: ${text.slice(9)}` : `${text} escapes to heap`}\n`,
          );
        if (!names.some((text) => isRemarked(text) && traceOf(text).test(lineAt(places.at(-1)))))
          wrong.push(`${what} at ${file}:${line}:${column}, from ${lineAt(places.at(-1))}`);
      }
    }
    assert.equal(wrong, []);
    assert.ok(counts.named > 0.9 * counts.all && counts.inDoubt < 0.05 * counts.all, JSON.stringify(counts));
  });
}

test.run();
