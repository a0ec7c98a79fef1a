// --html: one self-contained page. Everything that comes from a source line carries that line in `data-at`.

import type { Pair } from "../diff/pairs.ts";
import { locatedText } from "../diff/print.ts";
import { calleeOf, measureNames, type Side } from "../diff/sides.ts";
import type { Allocation } from "../explain/allocations.ts";
import { allocationText, homeText, optimisationText } from "../explain/print.ts";
import type { ClosureReport, Report } from "../explain/report.ts";
import { counted, placeText } from "../phrases.ts";
import { type Heat, shareText } from "../profile.ts";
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
  readonly heat: Heat | null;
}

const rowHeight = 17;

type SourceLine = Pick<Place, "file" | "line">;

class Page {
  private readonly fileNumbers = new Map<string, number>();

  /** The place of each function in the index, by either compiler's symbol. */
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly view: View,
    private readonly heat: Heat | null,
    pairs: readonly Pair[],
  ) {
    for (const [number, { name, gc }] of pairs.entries())
      for (const symbol of [name, gc?.symbol ?? name]) if (!this.numbers.has(symbol)) this.numbers.set(symbol, number);
  }

  link(symbol: string, text: string | Markup = symbol): Markup {
    const number = this.numbers.get(symbol);
    return number === undefined ? markup`${text}` : markup`<a href="#f${number}">${text}</a>`;
  }

  entry({ name, gc, funcval }: Pair, number: number): Markup {
    const share = this.heat === null ? "" : `${shareText(this.heat.ofFunction(name))} of the profile, `;
    const both = (measure: "allocs" | "bytes") =>
      `${measure} ${gc?.measures[measure] ?? "-"}/${funcval?.measures[measure] ?? "-"}`;
    const [first] = (funcval ?? gc)?.code ?? [];
    return markup`<a href="#f${number}" data-name="${name}" data-line="${first === undefined ? "" : this.key(first)}">${name}<small>${share}${both("allocs")}, ${both("bytes")}</small></a>\n`;
  }

  key({ file, line }: SourceLine): string {
    if (!this.fileNumbers.has(file)) this.fileNumbers.set(file, this.fileNumbers.size);
    return `${this.fileNumbers.get(file)}:${line}`;
  }

  row(place: SourceLine, text: string | readonly Markup[]): Markup {
    const share = this.heat?.ofLine(place) ?? 0;
    const mark = share > 0 ? markup`hot" title="${shareText(share)} of the profile` : "";
    return markup`<div data-at="${this.key(place)}" class="row ${mark}"><i>${place.line}</i>${text}</div>\n`;
  }

  /** In a comment, which a browser passes over quickly. The script unpacks it when it is needed. */
  rows(rows: readonly Markup[]): Markup {
    return markup`<div class="rows" style="min-height:${rows.length * rowHeight}px"><!--${rows}--></div>`;
  }

  at(pos: Place): Markup {
    return markup`<span class="at">${placeText(pos, this.view.shortPath)}</span>`;
  }

  file(file: string, lines: readonly { readonly line: number; readonly text: string }[]): Markup {
    return markup`<h3>${this.view.shortPath(file)}</h3>${this.rows(lines.map(({ line, text }) => this.row({ file, line }, text)))}`;
  }

  side(side: Side | null): Markup[] {
    if (side === null) return [];
    const figures = measureNames.map((measure) => `${measure} ${side.measures[measure]}`).join(", ");
    const marked = (text: string) =>
      text.split(/\b(CTX)\b/).map((part) => (part === "CTX" ? markup`<mark>CTX</mark>` : markup`${part}`));
    const rows = side.code.map((instruction) => {
      const text = marked(locatedText(instruction));
      return this.row(instruction, [this.link(calleeOf(instruction) ?? "", markup`${text}`)]);
    });
    const heading = markup`<h3>${side.symbol}<small>${figures}</small></h3>`;
    return [
      markup`<section data-name="${side.symbol}" data-number="${this.numbers.get(side.symbol) ?? ""}">${heading}${this.rows(rows)}</section>`,
    ];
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
    return markup`<article data-name="${closure.name}"><h3 data-at="${this.key(closure.pos)}">${closure.name}: ${closure.kind} ${this.at(closure.pos)}</h3>
<table class="funcval">${fields}</table>${captures}${homes}${calls}</article>\n`;
  }

  allocation(within: string, allocation: Allocation): Markup {
    const { pos, chain, advice } = allocation;
    const links = chain.map(
      (link) =>
        markup`<li data-at="${this.key(link.pos)}" style="margin-left: ${Math.min(link.depth, 8)}em">${link.text} ${this.at(link.pos)}`,
    );
    return markup`<article data-name="${within}"><h3>On the heap in ${this.link(within)}</h3>
<ol class="chain"><li data-at="${this.key(pos)}">${allocationText(allocation)} ${this.at(pos)}${links}</ol>
${advice.map((text) => markup`<p class="hint">${text}`)}</article>\n`;
  }
}

const pane = (id: string, title: string, contents: readonly Markup[]): Markup[] =>
  contents.length === 0
    ? []
    : [markup`<section class="pane" id="${id}"><h2>${title}</h2><div class="scroll">${contents}</div></section>\n`];

/** By the profile if there is one, and then by the places that allocate and by size. */
function worstFirst(pairs: readonly Pair[], heat: Heat | null): Pair[] {
  const most = ({ gc, funcval }: Pair, measure: "allocs" | "bytes") =>
    Math.max(gc?.measures[measure] ?? 0, funcval?.measures[measure] ?? 0);
  const share = ({ name }: Pair) => heat?.ofFunction(name) ?? 0;
  return pairs.toSorted(
    (a, b) => share(b) - share(a) || most(b, "allocs") - most(a, "allocs") || most(b, "bytes") - most(a, "bytes"),
  );
}

export function renderPage({ title, arch, files, rewritten, report, heat, ...rest }: PageContents, view: View): string {
  const pairs = worstFirst(rest.pairs, heat);
  const page = new Page(view, heat, pairs);
  const places = new Map(pairs.map(({ name }, place) => [name, place]));
  const functions = report.functions.toSorted((a, b) => (places.get(a.name) ?? 0) - (places.get(b.name) ?? 0));
  const numbered = (file: string) => view.linesOf(file).map((text, index) => ({ text, line: index + 1 }));
  const gcSides = new Map(pairs.map(({ gc }) => [gc?.symbol, gc]));
  const entries = pairs.map((pair, number) => page.entry(pair, number));
  const filter = markup`<input id="filter" type="search" placeholder="Filter" aria-label="Filter the functions by name">`;
  const panes = [
    markup`<nav class="pane" id="index"><h2>Worst first, gc/funcval</h2>${filter}<div class="scroll">${entries}</div></nav>\n`,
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
    ...functions.flatMap(({ name, allocations }) => allocations.map((allocation) => page.allocation(name, allocation))),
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
