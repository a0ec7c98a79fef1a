// Opens a page in headless Chromium, which is found through CHROMIUM or on PATH.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findProgram } from "../../driver/toolchain/tools.ts";

/** `use` gets the page, and lists of the requests that it made and the errors that it raised. */
export async function withPage(file, viewport, use) {
  const executablePath = findProgram(process.env.CHROMIUM ?? "chromium");
  if (executablePath === null) throw new Error("cannot find chromium: install it, or set CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath, args });
  try {
    const page = await browser.newPage({ viewport, offline: true });
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(pathToFileURL(file).href);
    await use(page, { requests, errors });
  } finally {
    await browser.close();
  }
}
