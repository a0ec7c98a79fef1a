// --html: one self-contained page. Everything that comes from a source line carries that line in `data-at`.

import type { Pair } from "../diff/pairs.ts";
import { locatedText } from "../diff/print.ts";
import { measureNames, type Side } from "../diff/sides.ts";
import type { Allocation } from "../explain/allocations.ts";
import { allocationText, homeText, optimisationText } from "../explain/print.ts";
import type { ClosureReport, Report } from "../explain/report.ts";
import { counted, placeText } from "../phrases.ts";
import type { Place, RewrittenFile } from "../record/facts.ts";
import type { View } from "../terminal.ts";
import { script, style } from "./assets.ts";
import { Markup, markup } from "./markup.ts";

export interface PageContents {
  readonly title: string;
  readonly arch: string;
  readonly files: readonly string[];
  readonly rewritten: readonly RewrittenFile[];
  readonly pairs: readonly Pair[];
  readonly report: Report;
}

type SourceLine = Pick<Place, "file" | "line">;

class Page {
  private readonly fileNumbers = new Map<string, number>();

  constructor(private readonly view: View) {}

  key({ file, line }: SourceLine): string {
    if (!this.fileNumbers.has(file)) this.fileNumbers.set(file, this.fileNumbers.size);
    return `${this.fileNumbers.get(file)}:${line}`;
  }

  row(place: SourceLine, text: string | readonly Markup[]): Markup {
    return markup`<div class="row" data-at="${this.key(place)}"><i>${place.line}</i>${text}</div>\n`;
  }

  at(pos: Place): Markup {
    return markup`<span class="at">${placeText(pos, this.view.shortPath)}</span>`;
  }

  file(file: string, lines: readonly { readonly line: number; readonly text: string }[]): Markup {
    return markup`<h3>${this.view.shortPath(file)}</h3>${lines.map(({ line, text }) => this.row({ file, line }, text))}`;
  }

  side(side: Side | null): Markup[] {
    if (side === null) return [];
    const figures = measureNames.map((measure) => `${measure} ${side.measures[measure]}`).join(", ");
    const marked = (text: string) =>
      text.split(/\b(CTX)\b/).map((part) => (part === "CTX" ? markup`<mark>CTX</mark>` : markup`${part}`));
    const rows = side.code.map((instruction) => this.row(instruction, marked(locatedText(instruction))));
    return [markup`<h3>${side.symbol}<small>${figures}</small></h3>${rows}`];
  }

  closure(closure: ClosureReport): Markup {
    const fields = closure.funcval.map(
      ({ offset, size, holds }) => markup`<tr><td>+${offset}<td class="field">${holds}<td>${counted(size, "byte")}`,
    );
    const captures = closure.captures.map(
      ({ name, mode, because, pos, prologue }) =>
        markup`<p data-at="${this.key(pos)}"><b>${name}</b> by ${mode}: ${because} ${this.at(pos)}. The prologue ${prologue}.`,
    );
    const homes = closure.objects.map((home) => markup`<p class="${home.lives}">${homeText(closure, home)}`);
    const calls = closure.optimisations.map((optimisation) => markup`<p>Calls: ${optimisationText(optimisation)}`);
    return markup`<article><h3 data-at="${this.key(closure.pos)}">${closure.name}: ${closure.kind} ${this.at(closure.pos)}</h3>
<table class="funcval">${fields}</table>${captures}${homes}${calls}</article>\n`;
  }

  allocation(within: string, allocation: Allocation): Markup {
    const { pos, chain, advice } = allocation;
    const links = chain.map(
      (link) =>
        markup`<li data-at="${this.key(link.pos)}" style="margin-left: ${Math.min(link.depth, 8)}em">${link.text} ${this.at(link.pos)}`,
    );
    return markup`<article><h3>On the heap in ${within}</h3>
<ol class="chain"><li data-at="${this.key(pos)}">${allocationText(allocation)} ${this.at(pos)}${links}</ol>
${advice.map((text) => markup`<p class="hint">${text}`)}</article>\n`;
  }
}

const pane = (id: string, title: string, contents: readonly Markup[]): Markup[] =>
  contents.length === 0
    ? []
    : [markup`<section class="pane" id="${id}"><h2>${title}</h2><div class="scroll">${contents}</div></section>\n`];

export function renderPage({ title, arch, files, rewritten, pairs, report }: PageContents, view: View): string {
  const page = new Page(view);
  const numbered = (file: string) => view.linesOf(file).map((text, index) => ({ text, line: index + 1 }));
  const gcSides = new Map(pairs.map(({ gc }) => [gc?.symbol, gc]));
  const panes = [
    ...pane(
      "source",
      "Source",
      files.map((file) => page.file(file, numbered(file))),
    ),
    ...pane(
      "rewritten",
      "After closure rewriting",
      rewritten.map(({ file, lines }) => page.file(file, lines)),
    ),
    ...pane(
      "gc",
      "gc",
      [...gcSides.values()].flatMap((side) => page.side(side)),
    ),
    ...pane(
      "funcval",
      "funcval",
      pairs.flatMap(({ funcval }) => page.side(funcval)),
    ),
  ];
  const cards = [
    ...report.closures.map((closure) => page.closure(closure)),
    ...report.functions.flatMap(({ name, allocations }) =>
      allocations.map((allocation) => page.allocation(name, allocation)),
    ),
  ];
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title} · funcval</title>
<style>${new Markup(style)}</style>
<h1>${title}<small>${arch}. Point at a line to light it in every pane.</small></h1>
<main>${panes}</main>
<div class="scroll" id="cards">${cards.length > 0 ? cards : "No closures, and nothing on the heap."}</div>
<script>${new Markup(script)}</script>
</html>
`.source;
}
