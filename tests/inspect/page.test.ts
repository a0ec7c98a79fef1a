// --html, in a browser.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval } from "../support/funcval.ts";
import { withPage } from "./browser.ts";
import { output } from "./support.ts";

test("the page works offline, keeps source as text, and lights a line in every pane", async () => {
  const [file, other] = ["explain.html", "diff.html"].map((name) => join(folderWith(), name));
  output(["explain", "--html", file, "variety.go"]);
  output(["diff", "--html", other, "variety.go"]);
  assert.is(readFileSync(other, "utf8"), readFileSync(file, "utf8"));

  await withPage(file, { width: 1400, height: 800 }, async (page, { requests, errors }) => {
    assert.is(await page.locator("#injected").count(), 0);
    assert.match(await page.locator("#source").innerText(), '"</script><b id=injected>&amp;"');
    assert.ok((await page.locator(".funcval .field").allInnerTexts()).includes("&code *int"));
    assert.ok((await page.locator(".chain li").count()) > 10);

    for (const text of ["code++", "sum *= 10"]) {
      const row = page.locator("#source .row", { hasText: text });
      await row.hover();
      const line = await row.locator("i").innerText();
      assert.equal([...new Set(await page.locator(".row.lit i").allInnerTexts())], [line]);
      for (const pane of ["#rewritten", "#gc", "#funcval"]) {
        const [lit, frame] = [
          await page.locator(`${pane} .lit`).first().boundingBox(),
          await page.locator(pane).boundingBox(),
        ];
        assert.ok(lit.y >= frame.y && lit.y < frame.y + frame.height, `${pane} shows line ${line}`);
      }
    }
    assert.equal([requests.length, errors], [1, []]);
  });
});

test("the page for net/http opens, filters and follows calls", async () => {
  const file = join(folderWith(), "http.html");
  output(["diff", "--summary", "--html", file, "net/http"], { timeout: 600_000 });
  await withPage(file, { width: 1600, height: 900 }, async (page, { errors }) => {
    const listed = () =>
      page.locator("#index a:not([hidden])").evaluateAll((all) => all.map(({ dataset }) => dataset.name));
    assert.ok((await listed()).length > 1000);
    const allocs = await page
      .locator("#index a small")
      .evaluateAll((all) => all.slice(0, 50).map((each) => each.textContent));
    const most = allocs.map((text) =>
      Math.max(
        ...text
          .match(/allocs (\S+),/)[1]
          .split("/")
          .map((n) => Number(n) || 0),
      ),
    );
    assert.equal(
      most,
      most.toSorted((a, b) => b - a),
    );

    await page.fill("#filter", "(*servemux).servehttp");
    assert.equal(await listed(), ["net/http.(*ServeMux).ServeHTTP"]);
    await page.locator("#index a:not([hidden])").click();
    await page.locator("#funcval section:not([hidden]) a", { hasText: "(*ServeMux).findHandler" }).first().click();
    const callee = page.locator('#gc section[data-name="net/http.(*ServeMux).findHandler"] .row').first();
    const [row, pane] = [await callee.boundingBox(), await page.locator("#gc").boundingBox()];
    assert.ok(row.y >= pane.y && row.y < pane.y + 200, "the callee is at the top of its pane");
    assert.equal([await page.inputValue("#filter"), errors], ["", []]);
  });
});

test("the page does not replace a source file", () => {
  const source = "package p\n";
  const cwd = folderWith({ "p.go": source });
  assert.is(funcval(["explain", "--html", "p.go", "p.go"], { cwd }).status, 1);
  assert.is(readFileSync(join(cwd, "p.go"), "utf8"), source);
});

test.run();
