// --html, in a browser.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval } from "../support/funcval.ts";
import { withPage } from "./browser.ts";
import { libraries, output } from "./support.ts";

async function choose(page, name) {
  await page.keyboard.press("/");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  await page.waitForFunction((text) => document.title.toLowerCase().includes(text.toLowerCase()), name);
}

const shown = (page) => page.locator("#index [aria-current]").getAttribute("data-name");

test("the page works offline, keeps source as text, and lights a line in every pane", async () => {
  const [file, other] = ["explain.html", "diff.html"].map((name) => join(folderWith(), name));
  const cwd = folderWith({
    "p.go": `package p
var Kept func() string
func Keep(count int) {
	text := "</script>--><b id=injected>&amp;"
	Kept = func() string {
		count++
		return text[count:]
	}
}
func Other() func() int { n := 0; return func() int { n++; return n } }
`,
  });
  output(["explain", "--html", file, "p.go"], { cwd });
  output(["diff", "--html", other, "p.go"], { cwd });
  assert.is(readFileSync(other, "utf8"), readFileSync(file, "utf8"));

  await withPage(file, { width: 1400, height: 600 }, async (page, { requests, errors }) => {
    await choose(page, "Keep");
    await page.keyboard.press("3");
    assert.is(await page.locator("#injected").count(), 0);
    assert.match(await page.locator("#source").innerText(), '"</script>--><b id=injected>&amp;"');
    assert.equal(await page.locator("#code h2").allInnerTexts(), ["Keep", "Keep.func1"]);
    assert.equal(await page.locator(".closure summary b").allInnerTexts(), ["Keep.func1"]);
    assert.ok((await page.locator(".funcval .field").allInnerTexts()).includes("&count *int"));
    assert.ok((await page.locator(".step").allTextContents()).some((text) => text.includes("is stored in a global")));

    await page.locator("#source .row", { hasText: "count++" }).hover();
    assert.equal([...new Set(await page.locator(".row.lit i").allInnerTexts())], ["6"]);
    for (const pane of ["#rewritten", "#code"]) {
      const lit = await page.locator(`${pane} .lit`).first().boundingBox();
      const frame = await page.locator(pane).boundingBox();
      assert.ok(lit.y >= frame.y && lit.y < frame.y + frame.height, `${pane} shows the line`);
    }
    assert.equal([requests.length, errors], [1, []]);
  });
});

test("keys, dividers and links move about the page for net/http", async () => {
  const file = join(folderWith(), "http.html");
  output(["diff", "--summary", "--html", file, "net/http"], { timeout: 600_000 });
  await withPage(file, { width: 1600, height: 900 }, async (page, { errors }) => {
    const listed = () =>
      page.locator("#index a:not([hidden])").evaluateAll((all) => all.map(({ dataset }) => dataset.name));
    const names = await listed();
    assert.ok(names.length > 1000);
    await page.keyboard.press("j");
    await page.waitForFunction((name) => document.title.startsWith(name), names[1]);

    await choose(page, "(*servemux).servehttp");
    assert.equal(await listed(), ["net/http.(*ServeMux).ServeHTTP"]);
    await page.locator("#code a", { hasText: "(*ServeMux).findHandler" }).first().click();
    await page.waitForFunction(() => document.title.includes("findHandler"));
    assert.is(await page.inputValue("#filter"), "");
    assert.match(await page.locator("#code").innerText(), /^\w+\/\w+\.go:\d+/m, "inlined lines have their file");
    await page.reload();
    assert.is(await shown(page), "net/http.(*ServeMux).findHandler");

    const heightOf = async (id) => (await page.locator(id).boundingBox()).height;
    const [before, divider] = [await heightOf("#code"), await page.locator(".down > .divider").boundingBox()];
    await page.mouse.move(divider.x + 100, divider.y + 2);
    await page.mouse.down();
    await page.mouse.move(divider.x + 100, divider.y - 98);
    await page.mouse.up();
    assert.is(Math.round((await heightOf("#code")) - before), 100);
    await page.keyboard.press("2");
    assert.is(await heightOf("#code"), await heightOf("main"));

    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.keyboard.press("t");
    assert.equal([light, await paper(), errors], ["rgb(255, 255, 255)", "rgb(20, 24, 29)", []]);
  });
});

/** Runs in the browser, on each function in turn. */
function findMisfits() {
  const misfits = [];
  for (const { hash, dataset } of document.querySelectorAll("#index a")) {
    history.replaceState(null, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange"));
    for (const box of document.querySelectorAll("html, h1, .pane"))
      if (box.scrollWidth > box.clientWidth) misfits.push(`${dataset.name}: ${box.id || box.tagName} is cut off`);
    for (const line of document.querySelectorAll(".row, tr, h2, summary, [open] p, #index a, button"))
      if (line.getBoundingClientRect().height > 30) misfits.push(`${dataset.name}: ${line.textContent} wraps`);
  }
  return misfits;
}

test("nothing of chi wraps or is cut off", async () => {
  const file = join(folderWith(), "chi.html");
  output(["diff", "--summary", "--html", file, "github.com/go-chi/chi/v5"], { cwd: libraries });
  await withPage(file, { width: 1280, height: 800 }, async (page) => {
    assert.ok((await page.locator("#index a").count()) > 80);
    for (const width of [1280, 1440, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      assert.equal(await page.evaluate(findMisfits), [], `at ${width} pixels`);
    }
  });
});

test("the page does not replace a source file", () => {
  const source = "package p\n";
  const cwd = folderWith({ "p.go": source });
  assert.is(funcval(["explain", "--html", "p.go", "p.go"], { cwd }).status, 1);
  assert.is(readFileSync(join(cwd, "p.go"), "utf8"), source);
});

test.run();
