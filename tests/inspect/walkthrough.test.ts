// Keeps docs/walkthrough.md true. With UPDATE=1 it rewrites the page's outputs, and takes the screenshot again.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root } from "../support/funcval.ts";
import { withPage } from "./browser.ts";
import { output, programs } from "./support.ts";

const path = join(root, "docs/walkthrough.md");
// With one processor and no collections, the runtime allocates next to nothing for itself beside a benchmark.
const env = { GOARCH: "amd64", COLUMNS: "100", GOMAXPROCS: "1", GOGC: "off" };

function outputOf(command) {
  const [program, ...args] = command.match(/(?:[^\s']|'[^']*')+/g).map((word) => word.replaceAll("'", ""));
  if (program === "cat") return readFileSync(join(programs, args[0]), "utf8");
  const { status, stdout, stderr } = funcval(args, { cwd: programs, env });
  assert.is(status, stdout.includes("can allocate") ? 1 : 0, stderr);
  // The library's lines move from one release to the next.
  return (stdout + stderr).replace(/\s+\(\S*\/src\/(\S+\.go)[:\d]*/g, " (GOROOT/src/$1");
}

async function takeScreenshot() {
  const file = join(folderWith(), "counter.html");
  output(["explain", "--html", file, "--func", "counter", "counter.go"], { env });
  await withPage(file, { width: 1280, height: 860 }, async (page) => {
    await page.keyboard.press("3");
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
