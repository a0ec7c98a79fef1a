// Keeps docs/walkthrough.md true. With UPDATE=1 it rewrites the page's outputs, and takes the screenshot again.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root } from "../support/funcval.ts";
import { withPage } from "./browser.ts";
import { output, programs, succeeded } from "./support.ts";

const path = join(root, "docs/walkthrough.md");
const env = { GOARCH: "amd64", COLUMNS: "100" };

function outputOf(command) {
  const [program, ...args] = command.match(/(?:[^\s']|'[^']*')+/g).map((word) => word.replaceAll("'", ""));
  if (program === "cat") return readFileSync(join(programs, args[0]), "utf8");
  const { stdout, stderr } = succeeded(funcval(args, { cwd: programs, env }));
  return stdout + stderr;
}

async function takeScreenshot() {
  const file = join(folderWith(), "counter.html");
  output(["explain", "--html", file, "--func", "counter", "counter.go"], { env });
  await withPage(file, { width: 1400, height: 720 }, async (page) => {
    await page.locator("#source .row", { hasText: "n += step" }).hover();
    await page.screenshot({ path: join(root, "docs/inspect.png") });
  });
}

test("each command on the page prints what the page says", async () => {
  const page = readFileSync(path, "utf8");
  const blocks = /^(```console\n\$ (.*)\n)[\s\S]*?^```$/gm;
  assert.ok(page.match(blocks).length >= 8);
  const actual = page.replace(blocks, (_, head, command) => `${head}${outputOf(command)}\`\`\``);
  if (process.env.UPDATE !== "1") return assert.fixture(actual, page, "the page is out of date: run with UPDATE=1");
  writeFileSync(path, actual);
  await takeScreenshot();
});

test.run();
