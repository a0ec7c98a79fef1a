import { test } from "uvu";
import { testCases } from "../support/programs.ts";

testCases("runtime", "under load");
testCases("reports", "under collector stress", { env: { GODEBUG: "gcstress=1024" } });

test.run();
