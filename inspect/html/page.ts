// --html: one self-contained page, which shows a function at a time.

import type { Pair } from "../diff/pairs.ts";
import type { Report } from "../explain/report.ts";
import { groupBy } from "../groups.ts";
import { holderOf, sourceName, withoutCopyMark } from "../names.ts";
import { type Heat, shareText } from "../profile.ts";
import type { PackageRecord } from "../record/facts.ts";
import type { View } from "../terminal.ts";
import { abridged, type Family, fragmentOf, renderFamily, type Surroundings } from "./function.ts";
import { Markup, markup } from "./markup.ts";
import { script } from "./script.ts";
import { style } from "./style.ts";

export interface PageContents {
  readonly title: string;
  readonly arch: string;
  readonly records: readonly PackageRecord[];
  readonly pairs: readonly Pair[];
  readonly report: Report;
  readonly heat: Heat | null;
}

const widestEntry = 34;

const toggles = [
  ["index", "Functions"],
  ["source", "Source"],
  ["rewritten", "Rewritten"],
  ["code", "Code"],
];

const keys = [
  ["j, k", "The next function, and the one before"],
  ["/", "Filter by name. Enter takes the first"],
  ["1 to 4", "Show or hide a pane"],
  ["t", "Light or dark"],
  ["Arrows", "Move the divider that has the focus. It can be dragged too"],
];

function familiesOf({ records, pairs, report }: PageContents): Family[] {
  const funcs = new Map(records.flatMap((record) => record.funcs.map((fn) => [fn.name, fn] as const)));
  const names = new Set(pairs.map(({ name }) => name));
  // gc's copy of an inlined closure is named for its host, and then for the function that it came from.
  const hostOf = (name: string): string => {
    const outer = name.replace(/\.[^./]*$/, "");
    return outer === name || funcs.has(name) ? name : hostOf(outer);
  };
  const familyOf = (symbol: string): string => {
    const name = holderOf(withoutCopyMark(symbol), names);
    const host = /\.func\d[\d.]*$/.test(name) ? hostOf(name) : name;
    return names.has(host) ? holderOf(host, names) : symbol;
  };
  const closures = groupBy(report.closures, ({ name, parent }) => familyOf(names.has(parent) ? parent : name));
  const functions = groupBy(report.functions, ({ name }) => (name === withoutCopyMark(name) ? familyOf(name) : ""));
  const rewritten = groupBy(
    records.flatMap((record) => record.rewritten.flatMap(({ lines }) => lines)),
    ({ func }) => func,
  );
  return Array.from(
    groupBy(pairs, ({ name }) => familyOf(name)),
    ([name, members]): Family => {
      const fn = funcs.get(name);
      const own = members.toSorted((a, b) => Number(b.name === name) - Number(a.name === name));
      const allocations = functions.get(name)?.flatMap((each) => each.allocations) ?? [];
      return {
        name,
        source:
          fn === undefined || fn.pos.line === 0 ? null : { file: fn.pos.file, first: fn.pos.line, last: fn.lastLine },
        rewritten: [...new Set(own.map((pair) => sourceName(pair.name)))].flatMap((each) => rewritten.get(each) ?? []),
        pairs: own,
        closures: closures.get(name) ?? [],
        // A closure that is inlined in its function has its allocations twice.
        allocations: [...new Map(allocations.map((each) => [JSON.stringify([each.what, each.pos]), each])).values()],
      };
    },
  );
}

const total = ({ pairs }: Family, compiler: "gc" | "funcval", measure: "allocs" | "bytes"): number =>
  pairs.reduce((sum, pair) => sum + (pair[compiler]?.measures[measure] ?? 0), 0);

export function renderPage(contents: PageContents, view: View): string {
  const { title, arch, records, heat } = contents;
  const share = ({ pairs }: Family) =>
    [...new Set(pairs.map(({ name }) => sourceName(name)))].reduce(
      (sum, name) => sum + (heat?.ofFunction(name) ?? 0),
      0,
    );
  const most = (family: Family, measure: "allocs" | "bytes") =>
    Math.max(total(family, "gc", measure), total(family, "funcval", measure));
  const families = familiesOf(contents).sort(
    (a, b) =>
      share(b) - share(a) ||
      +(a.source === null) - +(b.source === null) ||
      most(b, "allocs") - most(a, "allocs") ||
      most(b, "bytes") - most(a, "bytes"),
  );
  const holders = new Map(
    families.flatMap(({ name, pairs }) =>
      pairs.flatMap((pair) => [pair.name, pair.gc?.symbol ?? ""].map((symbol) => [symbol, name] as const)),
    ),
  );
  holders.delete("");
  const own = records.length === 1 ? `${records[0].prefix}.` : "\0";
  const around: Surroundings = {
    view,
    heat,
    familyOf: (symbol) => holders.get(symbol),
    shorten: (text) =>
      text
        .replaceAll(own, (prefix, at: number) => (/[\w./-]/.test(text[at - 1] ?? "") ? prefix : ""))
        .replace(/(?<![\w"./%~-])(?:[\w.%~-]+\/)*([\w%~-]+)\/(?:v\d+(?=\.))?(?=[\w%~-]*\.)/g, (path, last) =>
          /\/v\d+$/.test(path) ? last : "",
        )
        .replaceAll("go.shape.", ""),
  };
  const entries = families.map((family) => {
    const figures = `${heat === null ? "" : `${shareText(share(family))} `}${total(family, "gc", "allocs")}/${total(family, "funcval", "allocs")}`;
    return markup`<a href="${fragmentOf(family.name)}" data-name="${family.name}" title="${family.name}"><span>${abridged(around.shorten(family.name), widestEntry)}</span><small>${figures}</small></a>\n`;
  });
  const divider = markup`<div class="divider" role="separator" tabindex="0" aria-label="Resize"></div>`;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title} · funcval</title>
<style>${new Markup(style)}</style>
<header><h1>${title} <small>${arch}</small></h1>
${toggles.map(([id, label], at) => markup`<button data-toggles="${id}" data-key="${at + 1}">${label} <kbd>${at + 1}</kbd></button>`)}
<button id="theme" data-key="t">Theme <kbd>t</kbd></button><button id="help" data-key="?">Keys <kbd>?</kbd></button></header>
<main class="across"><nav class="pane" id="index">
<input id="filter" type="search" placeholder="Filter" aria-label="Filter the functions by name">
<p><small>Worst first</small><small>allocs, gc/funcval</small></p>${entries}</nav>${divider}
<div class="down"><div class="across" id="text"><div class="pane" id="source"></div>${divider}<div class="pane" id="rewritten" hidden></div></div>${divider}
<div class="pane" id="code"></div></div></main>
<dialog id="keys" style="top: 40px"><table>${keys.map(([key, effect]) => markup`<tr><td><b>${key}</b><td>${effect}`)}</table></dialog>
<div id="functions" hidden>${families.map((family) => markup`<div><!--${renderFamily(family, around)}--></div>\n`)}</div>
<script>${new Markup(script)}</script>
</html>
`.source;
}
