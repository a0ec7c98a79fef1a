// A script's HTTP server, on a loopback port that the system picks.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { root, run } from "../support/funcval.ts";
import { buildScript } from "./support.ts";

const routes = `func (HttpContext) fail(HttpContext ctx) { ctx.HTML(200, "half"); int[] none; none[0]++; }
echo(HttpContext ctx) { ctx.HTML(201, ctx.path + " " + ctx.queryPath() + " " + ctx.postFormValue("k") + " " + ctx.requestBody()); }
byHand(HttpContext ctx) { HttpContext().queryPath(); }
httpHandle("GET", "/fail", fail); httpHandle("post", "/echo/", echo); httpHandle("get", "/hand", byHand);
`;

let executable = "";
let server = null;
let port = 0;
let errors = "";

test.before(async () => {
  executable = buildScript(routes + readFileSync(join(root, "examples/server.gs"), "utf8"));
  server = spawn(executable, ["127.0.0.1:0"]);
  process.on("exit", () => server.kill());
  server.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  port = Number(/:(\d+)\n/.exec(String(line))[1]);
});
test.after(() => server?.kill());

/** Each on a connection of its own. */
async function ask(method, path, body = "") {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const [response] = await once(
    request({ host: "127.0.0.1", port, method, path, headers, agent: false }).end(body),
    "response",
  );
  return { status: response.statusCode, type: response.headers["content-type"], body: await text(response) };
}

test("1,000 concurrent requests each get their own context, and run one at a time", async () => {
  const numbers = Array.from({ length: 1000 }, (_, i) => i + 1);
  const answers = await Promise.all(numbers.map((n) => ask("GET", `/p?name=n${n}`)));
  const visits = answers.map(({ body }) => JSON.parse(body).visit);
  for (const [i, answer] of answers.entries()) {
    assert.equal(answer, { status: 200, type: "application/json", body: `{"name":"n${i + 1}","visit":${visits[i]}}` });
  }
  assert.equal(
    visits.sort((a, b) => a - b),
    numbers,
  );
});

test("a body is sent verbatim", async () => {
  const expected = { status: 201, type: "text/html; charset=utf-8", body: "/echo/ /echo/x 100%d k=100%25d" };
  assert.equal(await ask("POST", "/echo/x", "k=100%25d"), expected);
});

test("another method gets 500, and an unknown path 404", async () => {
  assert.is((await ask("POST", "/p")).status, 500);
  assert.is((await ask("GET", "/nowhere")).status, 404);
});

test("an error in a handler answers 500 and is reported, and the server goes on", async () => {
  assert.is((await ask("GET", "/fail")).status, 500);
  assert.is((await ask("GET", "/hand")).status, 500);
  assert.is((await ask("GET", "/p")).status, 200);
  while (errors.split("\n").length < 3) await once(server.stderr, "data");
  assert.match(errors, "app.gs:1: run-time error: index out of range [0] with length 0\n");
  assert.match(errors, "app.gs:3: run-time error: this HttpContext belongs to no request in progress\n");
});

test("an address that is empty or taken is a run-time error", () => {
  for (const [address, message] of [
    ["", "the address is empty"],
    [`127.0.0.1:${port}`, "address already in use"],
  ]) {
    const { status, stderr } = run(executable, [address]);
    assert.is(status, 2);
    assert.match(stderr, new RegExp(`app\\.gs:\\d+: run-time error: httpRun: .*${message}`));
  }
});

test.run();
