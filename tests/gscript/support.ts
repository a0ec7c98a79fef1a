// Builds scripts, and tests many small ones for the price of one build.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { translateScript } from "../../frontend/gscript/translate.ts";
import { CompileError, FileSet } from "../../frontend/syntax/source.ts";
import { folderWith } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

export const buildScript = (source, options = {}) => build(join(folderWith({ "app.gs": source }), "app.gs"), options);

/** The front end's errors, each as `line:column: message`. */
export function mistakesIn(source) {
  try {
    translateScript(new FileSet().add("app.gs", Buffer.from(source)));
    return [];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.map(({ line, column, message }) => `${line}:${column}: ${message}`);
  }
}

/** Each row is a subject, top-level source, and the lines that it prints, with `|` between them. */
export function testOutputs(rows) {
  const source = rows.map(([, text]) => `println("====");\n${text}\n`).join("");
  for (const flags of [[], ["-gcflags=-N -l"]]) {
    let sections = null;
    for (const [i, [subject, , expected]] of rows.entries()) {
      test([subject, ...flags].join(" "), () => {
        sections ??= execute(buildScript(source, { flags })).output.split("====\n");
        assert.is(sections[i + 1]?.trimEnd().replaceAll("\n", "|"), expected);
      });
    }
  }
}
