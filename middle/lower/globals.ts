// A package's variables, and the function that initialises those whose values are not known at compile time.

import type { Initialiser, PackageState } from "../../frontend/check/state.ts";
import type { Initialisation } from "../../frontend/session.ts";
import { makesCall } from "../../frontend/syntax/operands.ts";
import { Substitution, simdBehindObject, type Width } from "../../frontend/types/index.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { analyseExpressions } from "../closures/captures.ts";
import { smallValues } from "../metadata/data.ts";
import { DataWriter } from "../metadata/data-writer.ts";
import { isString } from "../metadata/kinds.ts";
import { globalSymbol, initSymbol } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { Op } from "../ssa/ops.ts";
import { valuesOfAssignment } from "./assign.ts";
import { Builder } from "./builder.ts";
import { type Embeds, embeddedValue } from "./embed.ts";
import { Declaration, Frame } from "./frame.ts";
import { flagsOfPackage, lowerFunction, perIterationMinor } from "./function.ts";
import { coerce } from "./interfaces.ts";
import { staticValue, type Writer } from "./static-data.ts";
import { generatedPosition, type Symbols } from "./symbols.ts";
import { branchOnWidth, simdInSyntax, widthsFor } from "./widths.ts";

function openInitialiser(
  symbols: Symbols,
  pkg: PackageState,
  name: string,
  initialisers: readonly Initialiser[],
  width: Width | null,
): Frame {
  const flags = flagsOfPackage(symbols, pkg);
  const perIteration = (pos: number) => symbols.session.languageMinor(pkg, pos) >= perIterationMinor;
  const exprs = initialisers.map(({ rhs }) => rhs);
  const declaration = new Declaration(
    symbols,
    name,
    flags,
    width && new Substitution([], [], width),
    perIteration,
    (context) => analyseExpressions(exprs, context),
  );
  const pos = exprs.length === 0 ? generatedPosition : symbols.position(exprs[0].pos);
  return new Frame(
    new Builder(symbols, name, { params: [], results: [] }, flags, pos),
    declaration,
    declaration.captures.root,
  );
}

function assign(f: Frame, { lhs, rhs }: Initialiser): void {
  valuesOfAssignment(f, lhs.length, rhs).forEach((value, i) => {
    if (lhs[i].name === "_") return;
    const place = f.locateVariable(lhs[i]);
    f.b.store(place, coerce(f.b, value, place.type));
  });
}

/** If there is nothing to run, the function is not defined. */
export function initialiseGlobals(
  symbols: Symbols,
  pkg: PackageState,
  initialisation: Initialisation,
  embeds: Embeds,
): void {
  const { globals, order: initOrder, functions } = initialisation;
  const name = initSymbol(pkg);
  const inits = functions.map((fn, index) =>
    symbols.request(`${name}.${index}`, (own) => lowerFunction(symbols, fn, own, null, null)),
  );
  const widthsOf = ({ lhs, rhs }: Initialiser) =>
    widthsFor(symbols, simdInSyntax(pkg, rhs) ?? lhs.map(simdBehindObject).find(Boolean) ?? null);
  const f = openInitialiser(
    symbols,
    pkg,
    name,
    initOrder.filter((each) => widthsOf(each).length === 0),
    null,
  );
  const { b } = f;

  const embedded = new Map(embeds);
  const statics = new Map<VarObj, Writer>();
  for (const variable of globals) {
    const files = embedded.get(variable.name);
    if (files !== undefined) statics.set(variable, embeddedValue(symbols, variable, files));
  }
  const unchanged = new Map(statics);
  let isNeeded = inits.length > 0;
  let hasRunCode = false;
  for (const [index, initialiser] of initOrder.entries()) {
    const { lhs, rhs } = initialiser;
    const widths = widthsOf(initialiser);
    const known = lhs.length === 1 && widths.length === 0 ? staticValue(f, rhs, lhs[0].type, unchanged) : null;
    if (known !== null) {
      statics.set(lhs[0], known);
      // The link step may give a string another value.
      if (!hasRunCode && !isString(lhs[0].type)) unchanged.set(lhs[0], known);
      continue;
    }
    isNeeded = true;
    hasRunCode ||= makesCall(rhs);
    if (hasRunCode) unchanged.clear();
    b.at(rhs.pos);
    if (widths.length === 0) assign(f, initialiser);
    else {
      branchOnWidth(b, widths, (width) => {
        const copy = openInitialiser(symbols, pkg, `${name}@${index}${width.suffix}`, [initialiser], width);
        assign(copy, initialiser);
        copy.b.return([]);
        b.call(Op.Call, copy.b.fn.name, [], []);
      });
    }
  }
  for (const variable of globals) {
    if (variable.name === "_") continue;
    const out = new DataWriter();
    const write = statics.get(variable);
    write?.(out, 0);
    // Through a linkname, a variable without a value may be another package's.
    const mayBeForeign = write === undefined && pkg.linknamed.has(variable.name);
    const symbol = globalSymbol(variable);
    const kind = symbol === smallValues ? "readOnly" : mayBeForeign ? "shared" : "writable";
    const widths = widthsFor(symbols, simdBehindObject(variable));
    if (widths.length === 0) symbols.object(symbol, shapeOf(variable.type).layout, out, kind);
    for (const width of widths) {
      const { layout } = shapeOf(new Substitution([], [], width).apply(variable.type));
      symbols.object(symbol + width.suffix, layout, out, kind);
    }
  }
  for (const init of inits) b.call(Op.Call, init, [], []);
  b.return([]);
  if (isNeeded) symbols.roots.add(name);
  else symbols.funcs.splice(symbols.funcs.indexOf(b.fn), 1);
}
