// The flags of explain, asm and diff. Each command is loaded only when it runs, so that builds do not pay for it.

import { type Command, Option } from "commander";
import { addBuildFlags, addSwitch } from "../flags/build.ts";
import { parseFlagWord } from "../flags/words.ts";

type Define = (name: string, usage: string, description: string) => Command;

const inspectionCommands = ["explain", "asm", "diff", "bench"];
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function defineInspectionCommands(define: Define): void {
  const inspecting = (name: string, description: string): Command => {
    const command = define(name, "[flags] [packages or files]", description);
    command.option("--func <name>", "only this function and its closures; may be repeated", collect);
    addSwitch(command, "tests", "take in the test files");
    return addSwitch(command, "json", "print JSON");
  };
  const html = ["--html <file>", "write one page with the source, the rewritten Go and both listings"] as const;
  const accounting = (command: Command, compiler: string): Command =>
    command
      .option("--compiler <gc|funcval|both>", compiler)
      .option("--allow <cause,list>", "do not count these causes of allocation, such as append,sync.Pool", collect)
      .option("--sarif <file>", "also write the findings as SARIF, for code review")
      .option("--profile <file>", "rank by this profile, and mark its hot lines");

  const noAlloc = new Option("--no-alloc <name>", "fail if this function can allocate; may be repeated");
  // To commander, a name that starts with no- would negate another flag.
  noAlloc.negate = false;
  const explain = inspecting("explain", "show how each closure is laid out, and why anything is on the heap")
    .addOption(noAlloc.argParser(collect))
    .option("--bench <pattern>", "run these benchmarks, and account for each allocation")
    .option("--benchtime <time>", "how long each of them runs, or how often, as in 100x (default: 100ms)")
    .option(...html)
    .action(async (patterns, flags) => (await import("../commands/explain.ts")).explain(patterns, flags));
  accounting(explain, "follow calls to every cause of allocation, in this compiler's code");
  addSwitch(explain, "differences", "list the lines that allocate with only one of the compilers");
  addBuildFlags(addSwitch(explain, "rewritten", "print the program after closure rewriting, as Go"));

  const asm = inspecting("asm", "list the machine code, with source lines, offsets and bytes")
    .option("--syntax <gnu|gc>", "the assembler's syntax (default: gnu)")
    .option("--ssa <pass>", "print the SSA after this pass instead")
    .action(async (patterns, flags) => (await import("../commands/asm.ts")).asm(patterns, flags));
  addBuildFlags(asm);

  const diff = inspecting("diff", "set our machine code beside gc's")
    .option("--fail-on <measure,list>", "fail where we do worse in these measures, such as allocations,bytes")
    .option("--against <old.json>", "make -fail-on compare with an earlier -save or -json, not with gc")
    .option("--save <file>", "write a baseline with the measures of -fail-on (default: allocations)")
    .option(...html)
    .action(async (patterns, flags) => (await import("../commands/diff.ts")).diff(patterns, flags));
  accounting(diff, "whose code -fail-on judges (default: funcval)");
  addSwitch(diff, "summary", "print only the summary");
  addBuildFlags(addSwitch(diff, "registers", "keep the real registers and stack offsets"));
}

/** These commands pass no arguments on, so their flags may also follow the packages. */
export function flagsFirst(command: Command, words: readonly string[]): readonly string[] {
  if (!inspectionCommands.includes(command.name())) return words;
  const flags: string[] = [];
  const others: string[] = [];
  let at = 0;
  for (; at < words.length && words[at] !== "--"; at++) {
    const flag = parseFlagWord(words[at]);
    (flag === null ? others : flags).push(words[at]);
    if (flag === null || flag.value !== undefined) continue;
    if (!command.options.some(({ long, required }) => required && long === `--${flag.name}`)) continue;
    if (++at === words.length) return flags;
    flags.push(words[at]);
  }
  return [...flags, "--", ...others, ...words.slice(at + 1)];
}
