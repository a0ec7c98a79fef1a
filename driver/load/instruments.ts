// Which packages -fuzz, -race and -edgeprofile change.

import type { BuildFlags } from "../flags/build.ts";
import type { CompilerFlags } from "../flags/gcflags.ts";
import { type Listed, withoutVariant } from "./go-list.ts";

/** The fuzzer itself runs these, at times that have nothing to do with its input. */
const unfuzzed =
  /^(context|internal\/(?!strconv|bytealg|stringslite).*|reflect|runtime(\/.*)?|sync(\/.*)?|syscall|testing(\/.*)?|time)$/;

/** The runtime runs these without a goroutine, or where the detector must see no order. */
const belowDetector =
  /^(runtime(\/cgo)?|internal\/(abi|bytealg|chacha8rand|cpu|race|runtime\/.*|strconv|coverage\/rtcov))$/;
/** These tell the detector for themselves what their memory means. */
const synchronising = /^(internal\/sync|sync|sync\/atomic)$/;

export function instrumentsOf(
  { fuzz, race, edgeprofile }: BuildFlags,
  listed: Listed,
): Pick<CompilerFlags, "isFuzzed" | "isCounted" | "race"> {
  const is = (packages: RegExp) => listed.Standard === true && packages.test(withoutVariant(listed.ImportPath));
  return {
    ...(fuzz !== undefined && !is(unfuzzed) && { isFuzzed: true }),
    ...(edgeprofile !== undefined && { isCounted: true }),
    ...(race && !is(belowDetector) && { race: is(synchronising) ? "calls" : "memory" }),
  };
}
