// Makes failing programs small. A build costs far more than one more program in it, so each round tries many edits of
// every program at once: first each edit alone, and then more and more of the successful ones together.

import { expression, type Span, spansOf, unmarked } from "./marks.ts";
import type { Program } from "./program.ts";
import { stateFields } from "./types.ts";

interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** The source that one program may add to a round, in characters. */
const roundSize = 60_000;

const withDescendants = (spans: readonly Span[]): Span[] =>
  spans.length === 0 ? [] : [...spans, ...withDescendants(spans.flatMap(({ children }) => children))];

/** The outermost of the type within the span. */
const within = (span: Span, type: string): Span[] =>
  span.children.flatMap((child) => (child.type === type ? [child] : within(child, type)));

/** Statements before expressions, and outer before inner. */
function editsOf(text: string): Edit[] {
  const textOf = ({ start, end }: Span) => text.slice(start, end);
  const spans = withDescendants(spansOf(text));
  const statements = spans.filter(({ type }) => type === "");
  const edits = [
    ...statements.map((span) => ({ span, text: "" })),
    ...statements.map((span) => ({ span, text: within(span, "").map(textOf).join("") })).filter((e) => e.text !== ""),
  ];
  for (const span of spans) {
    if (span.type === "") continue;
    const simplest = expression(span.type, `g.${stateFields[span.type]}`);
    for (const other of [simplest, ...within(span, span.type).map(textOf)])
      if (unmarked(other).length < unmarked(textOf(span)).length) edits.push({ span, text: other });
  }
  return edits;
}

/** The edits may not overlap. */
function apply(text: string, edits: readonly Edit[]): string {
  let result = text;
  for (const edit of edits.toSorted((a, b) => b.span.start - a.span.start))
    result = result.slice(0, edit.span.start) + edit.text + result.slice(edit.span.end);
  return result;
}

const overlap = ({ span: a }: Edit, { span: b }: Edit) => a.start < b.end && b.start < a.end;

/** Yields candidates, and is told which of them still fail. */
function* search(original: string): Generator<string[], string, boolean[]> {
  let text = original;
  // An edit that did not help is not tried again until nothing else is left.
  const useless = new Set<string>();
  for (let isFresh = true; ; ) {
    const current = text;
    const nameOf = (edit: Edit) => `${current.slice(edit.span.start, edit.span.end)}\0${edit.text}`;
    const edits = editsOf(current)
      .filter((edit) => !useless.has(nameOf(edit)))
      .slice(0, Math.ceil(roundSize / unmarked(current).length));
    if (edits.length === 0) {
      if (isFresh) return text;
      useless.clear();
      isFresh = true;
      continue;
    }
    const fails = yield edits.map((edit) => apply(current, [edit]));
    const good: Edit[] = [];
    for (const [i, edit] of edits.entries()) {
      if (!fails[i]) useless.add(nameOf(edit));
      else if (!good.some((other) => overlap(edit, other))) good.push(edit);
    }
    if (good.length === 0) continue;
    const together = good.map((_, i) => apply(current, good.slice(0, i + 1)));
    text = together[good.length === 1 ? 0 : 1 + (yield together.slice(1)).lastIndexOf(true)];
    isFresh = false;
  }
}

/** `stillFail` is given candidates, each with the index of the program that it came from. */
export function shrink(
  programs: readonly Program[],
  stillFail: (candidates: readonly Program[], origins: readonly number[]) => boolean[],
): Program[] {
  const searches = programs.map(({ text }) => search(text));
  let steps = searches.map((each) => each.next());
  while (steps.some(({ done }) => !done)) {
    const origins = steps.flatMap((step, i) => (step.done ? [] : step.value.map(() => i)));
    const texts = steps.flatMap((step) => (step.done ? [] : step.value));
    const candidates = texts.map((text, k) => ({ seed: programs[origins[k]].seed, text }));
    const fails = stillFail(candidates, origins);
    steps = steps.map((step, i) => (step.done ? step : searches[i].next(fails.filter((_, k) => origins[k] === i))));
  }
  return steps.map((step, i) => ({ seed: programs[i].seed, text: step.done ? step.value : programs[i].text }));
}
