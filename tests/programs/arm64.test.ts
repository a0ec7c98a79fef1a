import { test } from "uvu";
import { portableFolders, testCases } from "../support/programs.ts";

for (const folder of portableFolders) testCases(folder, "on arm64", { arch: "arm64" });
testCases("language", "unoptimised", { arch: "arm64", flags: ["-gcflags=-N -l"] });

test.run();
