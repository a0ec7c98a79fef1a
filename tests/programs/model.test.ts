// spin searches every state of the model of the scheduler.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, root, run } from "../support/funcval.ts";

const model = join(root, "scripts/concurrent/scheduler.pml");

function search(...macros) {
  const words = [...macros.map((macro) => `-D${macro}`), "-search", "-O1", "-DSAFETY", "-w24", model];
  const { stdout, stderr } = run("spin", words, { cwd: folderWith() });
  assert.not.match(stdout, "max search depth too small");
  return stdout + stderr;
}

for (const macros of [["PROCESSORS=2"], ["PROCESSORS=1", "STEPS=5"]]) {
  test(`the model has no error with ${macros.join(" ")}`, () => {
    const report = search(...macros);
    assert.match(report, /errors: 0\n/);
    assert.not.match(report, "Search not completed");
  });
}

for (const [fault, violated] of [
  ["NO_TOUCH_AFTER_CALL", /held&\(1<<g\)|changed==0/],
  ["NO_TOUCH_BY_CHANNEL", /held&\(1<<other\)|changed==0/],
  ["NO_LAST_LOOK", /queued==0/],
]) {
  test(`the model finds the fault ${fault}`, () => {
    assert.match(/assertion violated .*/.exec(search("PROCESSORS=1", fault))?.[0], violated);
  });
}

test("the model finds the fault NO_WAIT_FOR_OWNER", () => {
  assert.match(search("NO_WAIT_FOR_OWNER"), "assertion violated (processorOf[lockedTo[g]]==7)");
});

test("each inline and each process has the name of a function of the runtime", () => {
  const folder = join(root, "runtime-go");
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".go"));
  const source = files.map((name) => readFileSync(join(folder, name), "utf8")).join("");
  const functions = new Set(Array.from(source.matchAll(/^func (?:\(.*?\) )?(\w+)/gm), ([, name]) => name));
  const named = Array.from(readFileSync(model, "utf8").matchAll(/(?:^inline|proctype) (\w+)\(/gm), ([, name]) => name);
  assert.equal(
    named.filter((name) => !functions.has(name)),
    ["choose", "change"].filter((name) => !functions.has(name)),
  );
});

test.run();
