// `funcval diff` for a terminal and as JSON: the summary, and then each pair of listings.

import { instructionText } from "../listing/instruction.ts";
import { placeText, type ShortPath } from "../phrases.ts";
import { type Heat, shareText } from "../profile.ts";
import { cell, clip, paint, sourceLine, type View, widthOf, wrap } from "../terminal.ts";
import { alignBySource } from "./align.ts";
import type { Pair } from "./pairs.ts";
import { figuresOf, type Gate, gateNames, savedPlaces } from "./regressions.ts";
import { type Located, measureNames, type Side } from "./sides.ts";

const headings: Partial<Record<Gate, string>> = { instructions: "instrs", indirect: "indir", allocations: "places" };
const narrowestName = 12;

const locatedText = (instruction: Located | null): string =>
  instruction === null
    ? ""
    : (instruction.label && `${instruction.label}:`).padEnd(3).concat(" ", instructionText(instruction));

function printTable(pairs: readonly Pair[], heat: Heat | null, view: View): string[] {
  const follows = pairs.some(({ funcval }) => funcval?.allocating !== undefined);
  const columns = follows ? gateNames : measureNames;
  const rows = pairs.flatMap(({ name, gc, funcval }) =>
    gc && funcval
      ? [
          {
            name: heat === null ? name : `${shareText(heat.ofFunction(name))} ${name}`,
            figures: columns.map((measure) => [gc, funcval].map((side) => figuresOf(side)[measure] ?? 0)),
          },
        ]
      : [],
  );
  if (rows.length === 0) return [];
  const total = (column: number, side: number) => rows.reduce((sum, { figures }) => sum + figures[column][side], 0);
  if (rows.length > 1) rows.push({ name: "total", figures: columns.map((_, at) => [total(at, 0), total(at, 1)]) });
  const titles = columns.map((measure) => headings[measure] ?? measure);
  const widths = titles.map(
    (title, at) => Math.max(title.length, rows[rows.length - 1].figures[at].join("/").length) + 1,
  );
  const room = view.width - widths.reduce((sum, width) => sum + width);
  const nameWidth = Math.min(
    room,
    rows.reduce((widest, { name }) => Math.max(widest, widthOf(name) + 1), narrowestName),
  );
  const line = (name: string, cells: readonly string[]): string[] => {
    if (widthOf(name) <= nameWidth) return [cell(name, nameWidth) + cells.join("")];
    return [...wrap(name, 0, view.width), " ".repeat(Math.max(nameWidth, 0)) + cells.join("")];
  };
  const figure = ([gc, ours]: number[], at: number): string => {
    const text = `${gc}/${ours}`.padStart(widths[at]);
    return gc === ours ? text : paint(view, ours < gc ? "green" : "red", text);
  };
  return [
    ...line(
      "gc/funcval",
      titles.map((title, at) => title.padStart(widths[at])),
    ).map((text) => paint(view, "bold", text)),
    ...rows.flatMap(({ name, figures }) => line(name, figures.map(figure))),
  ];
}

export function printSummary(pairs: readonly Pair[], release: number, heat: Heat | null, view: View): string[] {
  const only = (title: string, side: "gc" | "funcval"): string[] => {
    const alone = pairs.filter((pair) => pair[side === "gc" ? "funcval" : "gc"] === null);
    const lines = alone.flatMap((pair) => wrap(`${pair.name}: ${pair[side]?.measures.bytes} bytes`, 2, view.width));
    return alone.length === 0 ? [] : ["", paint(view, "bold", title), ...lines];
  };
  const version = paint(view, "dim", `gc is that of Go 1.${release}`);
  return [
    ...printTable(pairs, heat, view),
    ...only("Only gc has", "gc"),
    ...only("Only funcval has", "funcval"),
    "",
    version,
  ];
}

export function printPair(pair: Pair, heat: Heat | null, view: View): string[] {
  const half = Math.floor((view.width - 3) / 2);
  const title =
    pair.gc === null || pair.name.startsWith(pair.gc.symbol) ? pair.name : `${pair.name}, beside ${pair.gc.symbol}`;
  const out = wrap(title, 0, view.width).map((line) => paint(view, "bold", line));
  const heading = (name: string, side: Side | null) => `    ${name}${side === null ? " has no such function" : ""}`;
  out.push(
    paint(view, "dim", `${cell(heading("gc", pair.gc), half)} │ ${clip(heading("funcval", pair.funcval), half)}`),
  );
  const marked = (text: string) => text.replace(/\bCTX\b/g, (name) => paint(view, "yellow", name));
  for (const group of alignBySource(pair)) {
    const place = placeText({ ...group, column: 0 }, view.shortPath);
    const share = heat?.ofLine(group) ?? 0;
    const text = `; ${share > 0 ? `hot ${shareText(share)}  ` : ""}${place}  ${sourceLine(view, group)}`.trimEnd();
    out.push(paint(view, share > 0 ? "red" : "cyan", clip(text, view.width)));
    for (const [gc, ours] of group.rows) {
      out.push(marked(`${cell(locatedText(gc), half)} │ ${clip(locatedText(ours), half)}`.trimEnd()));
    }
  }
  return out;
}

export function pairAsJson({ name, gc, funcval }: Pair, withCode: boolean, heat: Heat | null, shownPath: ShortPath) {
  const sideAsJson = (side: Side | null) => {
    if (side === null) return null;
    const listing = side.code.map((instruction) => {
      const { file, line, label } = instruction;
      const share = heat?.ofLine(instruction) ?? 0;
      return { file: shownPath(file), line, label, text: instructionText(instruction), ...(share > 0 && { share }) };
    });
    return { symbol: side.symbol, ...figuresOf(side), ...savedPlaces(side), ...(withCode ? { listing } : {}) };
  };
  return { name, ...(heat && { share: heat.ofFunction(name) }), gc: sideAsJson(gc), funcval: sideAsJson(funcval) };
}
