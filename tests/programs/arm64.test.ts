import { test } from "uvu";
import { testCases } from "../support/programs.ts";

for (const folder of ["model", "captures", "reports", "faults", "language"])
  testCases(folder, "on arm64", { arch: "arm64" });
testCases("language", "unoptimised", { arch: "arm64", flags: ["-gcflags=-N -l"] });

test.run();
