// Makes an assembly file's data fit to load at any address. The loader mends 8-byte addresses, if it may write them.
// No relocation gives a 4-byte distance from the start of the image, so such a word is assembled as a distance from
// itself, and is listed in section fv_offsets for the runtime to mend. docs/runtime-interface.md has the format.

const sectionLine = /^(?=\t\.(?:section |data$|bss$|text$))/m;
const readOnlySection = /^\t\.section (\.rodata|fv_funcs,"a"|fv_roots,"a")\n/;
const wordsLine = /^((?:\.L\w+:)?\t\.long )(.*)$/;
const operand = /(?:"[^"]*"|[^,])+/g;
const wordsInRun = 32;

const isAddress = (text: string): boolean => !/^[-(\d]/.test(text);

/** Adjacent words, and which of them are addresses. */
interface Run {
  readonly label: string;
  words: number;
  mask: number;
}

function withDistances(body: string, runs: Run[]): string {
  let run: Run | null = null;
  const lines = body.split("\n").map((line) => {
    const [, directive, operands] = wordsLine.exec(line) ?? [];
    const words = operands?.match(operand) ?? [];
    if (run !== null && (words.length === 0 || run.words + words.length > wordsInRun)) run = null;
    if (run === null && !words.some(isAddress)) return line;
    const start = run === null ? `.Loffsets${runs.length}:\n` : "";
    run ??= runs[runs.push({ label: `.Loffsets${runs.length}`, words: 0, mask: 0 }) - 1];
    for (const word of words) run.mask |= Number(isAddress(word)) << run.words++;
    return `${start}${directive}${words.map((word) => (isAddress(word) ? `${word}-.` : word))}`;
  });
  return lines.join("\n");
}

export function makeRelocatable(assembly: string): string {
  const runs: Run[] = [];
  const sections = assembly.split(sectionLine).map((text) => {
    const [heading, name] = readOnlySection.exec(text) ?? [];
    if (heading === undefined) return text;
    const earlierRuns = runs.length;
    const body = withDistances(text.slice(heading.length), runs);
    if (name !== ".rodata") return heading.replace('"a"', '"aw"') + body;
    if (runs.length > earlierRuns) return `\t.data\n${body}`;
    return /^\t\.quad [^-\d]/m.test(body) ? `\t.section .data.rel.ro,"aw"\n${body}` : text;
  });
  const offsets = runs.map(({ label, mask }) => `\t.long ${label}-.,${mask}\n`).join("");
  const hidden = sections.join("").replace(/^\t\.globl (.*)\n/gm, "$&\t.hidden $1\n");
  return `${hidden}\t.section fv_offsets,"a"\n\t.balign 4\n${offsets}`;
}
