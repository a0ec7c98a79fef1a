import { test } from "uvu";
import * as assert from "uvu/assert";
import { minorOfConstraint } from "../../frontend/syntax/build-constraint.ts";

// As go/build/constraint's GoVersion gives them.
for (const [text, minor] of [
  ["linux", null],
  ["go1", 0],
  ["linux && go1.22", 22],
  ["!go1.22", null],
  ["!(go1.27 && !legacy)", null],
  ["!(go1.21 || windows)", null],
  ["!(!go1.23 || windows)", 23],
  ["!(!go1.23 && !go1.21)", 21],
  ["(go1.22 || go1.23) && linux", 22],
  ["((linux && go1.22) || (windows && go1.20)) && !go1.25", 20],
  ["go1.24 && (linux || go1.25)", 24],
  ["linux || go1.22 && amd64", null],
  ["go1.22.1", null],
  ["go1.22x && go1.20", 20],
]) {
  test(`//go:build ${text}`, () => assert.is(minorOfConstraint(text), minor));
}

test.run();
