// What the page shows of one function and its closures. Everything that comes from a source line has it in `data-at`.

import { dirname } from "node:path";
import { isAllocatingCall } from "../allocators.ts";
import { alignBySource } from "../diff/align.ts";
import type { Pair } from "../diff/pairs.ts";
import { calleeOf, type Located, measureNames, type Side } from "../diff/sides.ts";
import type { Allocation } from "../explain/allocations.ts";
import { allocationText, homeText, optimisationText } from "../explain/print.ts";
import type { ClosureReport } from "../explain/report.ts";
import { groupBy } from "../groups.ts";
import { instructionText } from "../listing/instruction.ts";
import { counted } from "../phrases.ts";
import { type Heat, shareText } from "../profile.ts";
import type { Place, RewrittenLine } from "../record/facts.ts";
import { sourceLine, type View } from "../terminal.ts";
import { type Markup, markup } from "./markup.ts";

export interface Family {
  readonly name: string;
  /** Null if it has no source, as a wrapper has none. */
  readonly source: { readonly file: string; readonly first: number; readonly last: number } | null;
  readonly rewritten: readonly RewrittenLine[];
  /** Its own code first. */
  readonly pairs: readonly Pair[];
  readonly closures: readonly ClosureReport[];
  readonly allocations: readonly Allocation[];
}

export interface Surroundings {
  readonly view: View;
  readonly heat: Heat | null;
  /** The name of the family that holds a symbol of either compiler's, if it is on the page. */
  familyOf(symbol: string): string | undefined;
  /** Leaves out the folders of packages, and the name of the page's own. */
  shorten(text: string): string;
}

type SourceLine = Pick<Place, "file" | "line">;

/** A symbol or a quoted line beyond these widths is shortened, and has the whole in its title. */
const [widestSymbol, widestQuotation] = [40, 80];

const goTokens =
  /(\/\/.*)|("(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])*')|\b(break|case|chan|const|continue|default|defer|else|for|func|go|goto|if|interface|map|range|return|select|struct|switch|type|var)\b|\w+|./gsu;

function highlighted(text: string): Markup[] {
  return Array.from(text.matchAll(goTokens), ([token, comment, quoted, keyword]) => {
    const kind = comment ? "comment" : quoted ? "text" : keyword ? "word" : null;
    return kind === null ? markup`${token}` : markup`<span class="${kind}">${token}</span>`;
  });
}

export const fragmentOf = (name: string): string => `#${encodeURIComponent(name).replaceAll("%2F", "/")}`;

export const abridged = (text: string, width: number): string =>
  text.length <= width ? text : `${text.slice(0, width - 13)}…${text.slice(-12)}`;

class Renderer {
  private readonly files = new Map<string, number>();

  constructor(
    private readonly family: Family,
    private readonly around: Surroundings,
  ) {}

  render(): Markup {
    const { name, source, rewritten, pairs } = this.family;
    const lines = rewritten.map(({ line, text }) => this.row({ file: source?.file ?? "", line }, text));
    const where = source === null ? "" : this.at({ file: source.file, line: source.first });
    return markup`<div data-pane="source"><h2><a href="${fragmentOf(name)}" title="${name}">${abridged(this.around.shorten(name), 100)}</a> ${where}</h2>${this.source()}</div>
<div data-pane="rewritten"><h2>After closure rewriting</h2>${lines}</div>
<div data-pane="code">${pairs.map((pair) => this.listing(pair))}</div>`;
  }

  private key({ file, line }: SourceLine): string {
    if (!this.files.has(file)) this.files.set(file, this.files.size);
    return `${this.files.get(file)}:${line}`;
  }

  private marks(place: SourceLine, kind: string): Markup {
    const share = this.around.heat?.ofLine(place) ?? 0;
    const hot = share > 0 ? markup` hot" title="${shareText(share)} of the profile` : "";
    return markup`data-at="${this.key(place)}" class="${kind}${hot}"`;
  }

  private row(place: SourceLine, text: string): Markup {
    return markup`<div ${this.marks(place, "row")}><i>${place.line || ""}</i>${highlighted(text.replaceAll("\t", "    "))}</div>`;
  }

  private at({ file, line }: SourceLine): Markup {
    const path = this.around.view.shortPath(file);
    const isBeside = dirname(file) === dirname(this.family.source?.file ?? "");
    const shown = file
      .split("/")
      .slice(isBeside ? -1 : -2)
      .join("/");
    return markup`<span class="at" title="${path}">${shown}:${line}</span>`;
  }

  /** Each note stands under its line. */
  private source(): Markup[] {
    const { source, closures, allocations } = this.family;
    const notes = [
      ...closures.map((closure) => ({ pos: closure.pos, note: this.closure(closure) })),
      ...allocations.map((each) => ({ pos: each.inlinedAt ?? each.pos, note: this.allocation(each) })),
    ];
    const { file = "", first = 1, last = 0 } = source ?? {};
    const byLine = groupBy(notes, ({ pos }) =>
      pos.file === file && pos.line >= first && pos.line <= last ? pos.line : 0,
    );
    const notesAt = (line: number) => byLine.get(line)?.map(({ note }) => note) ?? [];
    const texts = this.around.view.linesOf(file).slice(first - 1, last);
    const rows = texts.flatMap((text, at) => [this.row({ file, line: first + at }, text), ...notesAt(first + at)]);
    return [
      ...(source === null ? [markup`<p class="note">The compiler made this function, so it has no source.</p>`] : rows),
      ...notesAt(0),
    ];
  }

  private prose(text: string, pos: SourceLine | null = null, kind = ""): Markup {
    const [key, place] = pos === null ? ["", ""] : [markup` data-at="${this.key(pos)}"`, markup` ${this.at(pos)}`];
    return markup`<p class="prose ${kind}"${key}>${this.around.shorten(text)}${place}</p>`;
  }

  private closure(closure: ClosureReport): Markup {
    const { shorten } = this.around;
    const fields = closure.funcval.map(
      ({ offset, size, holds }) =>
        markup`<tr><td>+${offset}<td class="field" title="${holds}">${abridged(shorten(holds), widestQuotation)}<td>${counted(size, "byte")}`,
    );
    const paragraphs = [
      ...closure.captures.map(({ name, mode, because, pos }) => this.prose(`${name} by ${mode}: ${because}`, pos)),
      ...closure.objects.map((home) => this.prose(`Object: ${homeText(closure, home)}`, null, home.lives)),
      ...closure.optimisations.map((optimisation) => this.prose(`Calls: ${optimisationText(optimisation)}`)),
    ];
    const isOpen = closure.captures.length > 0 ? "open" : "";
    return markup`<details class="note closure" ${isOpen}><summary><b>${abridged(shorten(closure.name), widestQuotation)}</b>: ${closure.kind}</summary><table class="funcval">${fields}</table>${paragraphs}</details>`;
  }

  private allocation(allocation: Allocation): Markup {
    const { pos, inlinedAt, chain, advice } = allocation;
    const steps = chain.map(({ text, pos: at, depth }) =>
      this.prose(`${"\u2003".repeat(Math.min(depth, 8))}→ ${text}`, at, "step"),
    );
    const title = abridged(this.around.shorten(allocationText(allocation)), widestQuotation + 20);
    return markup`<details class="note allocation"><summary><span class="heap">Heap:</span> ${title} ${inlinedAt === null ? "" : this.at(pos)}</summary>${steps}${advice.map((text) => this.prose(`Hint: ${text}`))}</details>`;
  }

  private cell(instruction: Located | null): Markup {
    if (instruction === null) return markup`<td>`;
    const short = (operand: string) => abridged(this.around.shorten(operand).replace(/\(SB\)$/, ""), widestSymbol);
    const label = (instruction.label && `${instruction.label}:`).padEnd(5);
    const [whole, text] = [instruction, { ...instruction, operands: instruction.operands.map(short) }].map(
      instructionText,
    );
    const parts = text.split(/\b(CTX)\b/).map((part) => (part === "CTX" ? markup`<mark>CTX</mark>` : markup`${part}`));
    const callee = calleeOf(instruction) ?? "";
    const family = this.around.familyOf(callee);
    const title = whole.replaceAll("(SB)", "") === text ? "" : markup` title="${whole}"`;
    const linked = family === undefined ? parts : markup`<a href="${fragmentOf(family)}">${parts}</a>`;
    return markup`<td${title}${isAllocatingCall(callee) ? markup` class="heap"` : ""}>${label}${linked}`;
  }

  private heading(name: string, side: Side | null, other: Side | null): Markup {
    if (side === null) return markup`<th><b>${name}</b> <small>has no such function</small>`;
    const figures = measureNames.slice(0, 4).map((measure) => {
      const [own, rival] = [side.measures[measure], other?.measures[measure] ?? side.measures[measure]];
      return markup` · <span class="${own < rival ? "fewer" : ""}">${measure} ${own}</span>`;
    });
    const all = measureNames.map((measure) => `${measure} ${side.measures[measure]}`).join(", ");
    return markup`<th title="${side.symbol}: ${all}"><b>${name}</b><small>${figures}</small>`;
  }

  private listing(pair: Pair): Markup {
    const groups = alignBySource(pair).map((group) => {
      const quoted = abridged(sourceLine(this.around.view, group), widestQuotation);
      const rows = group.rows.map(([gc, ours]) => markup`<tr>${this.cell(gc)}${this.cell(ours)}`);
      return markup`<tbody ${this.marks(group, "")}><tr><th colspan="2">${this.at(group)}  ${quoted}${rows}</tbody>`;
    });
    return markup`<section><h2 title="${pair.name}">${abridged(this.around.shorten(pair.name), 100)}</h2><table class="listing">
<thead><tr>${this.heading("gc", pair.gc, pair.funcval)}${this.heading("funcval", pair.funcval, pair.gc)}</thead>${groups}</table></section>`;
  }
}

export const renderFamily = (family: Family, around: Surroundings): Markup => new Renderer(family, around).render();
