// `funcval explain --bench` for a terminal.

import { shortName } from "../names.ts";
import { placeText } from "../phrases.ts";
import { clip, paint, type View, wrap } from "../terminal.ts";
import type { MeasuredPlace, Measurement } from "./attribute.ts";

/** The places with less than this share of both the allocations and the bytes are summed up in one line. */
const leastShare = 0.005;
const indent = 20;

const figure = (value: number): string => `${Number(value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0))}`;
const columns = ({ allocations, bytes }: Pick<MeasuredPlace, "allocations" | "bytes">): string =>
  `${figure(allocations).padStart(7)}${figure(bytes).padStart(9)} B`.padEnd(indent);

function printPlace(place: MeasuredPlace, view: View): string[] {
  const { what, pos, through, because, advice } = place;
  const at = through?.pos ?? pos;
  const within = through === null ? "" : ` in ${shortName(place.function)}`;
  const where = at === null ? "" : `${placeText(at, (file) => view.shortPath(file).replace(/^\/.*@v[^/]*\//, ""))}: `;
  const [first, ...others] = wrap(`${where}${what}${within}`, indent, view.width);
  return [
    ...[columns(place) + first.trimStart(), ...others].map((line) => paint(view, "red", line)),
    ...(because === null ? [] : [clip(`${" ".repeat(indent + 2)}It ${because}.`, view.width)]),
    ...advice
      .flatMap((text) => wrap(`Hint: ${text}`, indent + 2, view.width))
      .map((line) => paint(view, "yellow", line)),
  ];
}

export function printMeasurement({ name, compiler, allocations, bytes, places }: Measurement, view: View): string[] {
  const title = `${name} with ${compiler}: ${figure(allocations)} allocs/op, ${figure(bytes)} B/op`;
  const counts = (place: Pick<MeasuredPlace, "allocations" | "bytes">) =>
    place.allocations >= leastShare * Math.max(allocations, 1) || place.bytes >= leastShare * Math.max(bytes, 100);
  const rest = places.filter((place) => !counts(place));
  const sum = (field: "allocations" | "bytes") => rest.reduce((sofar, place) => sofar + place[field], 0);
  const total = { allocations: sum("allocations"), bytes: sum("bytes") };
  const others = `${columns(total)}in ${rest.length} more: --json has them all`;
  return [
    ...wrap(title, 0, view.width).map((line) => paint(view, "bold", line)),
    ...places.filter(counts).flatMap((place) => printPlace(place, view)),
    ...(counts(total) ? [paint(view, "dim", clip(others, view.width))] : []),
  ];
}
