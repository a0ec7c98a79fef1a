import { test } from "uvu";
import { testCases } from "../support/programs.ts";

for (const folder of ["model", "captures", "reports", "faults", "language"])
  testCases(folder, "on amd64", { arch: "amd64" });
for (const folder of ["model", "language"])
  testCases(folder, "unoptimised", { arch: "amd64", flags: ["-gcflags=-N -l"] });

test.run();
