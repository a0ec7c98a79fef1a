// A package's variables, and the function that initialises those whose values are not known at compile time.

import type { PackageState } from "../../frontend/check/state.ts";
import type { Initialisation } from "../../frontend/session.ts";
import { makesCall } from "../../frontend/syntax/operands.ts";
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
    symbols.request(`${name}.${index}`, (own) => lowerFunction(symbols, fn, own, null)),
  );
  const flags = flagsOfPackage(symbols, pkg);
  const perIteration = (pos: number) => symbols.session.languageMinor(pkg, pos) >= perIterationMinor;
  const exprs = initOrder.map(({ rhs }) => rhs);
  const declaration = new Declaration(symbols, name, flags, null, perIteration, (context) =>
    analyseExpressions(exprs, context),
  );
  const b = new Builder(
    symbols,
    name,
    { params: [], results: [] },
    flags,
    exprs.length === 0 ? generatedPosition : symbols.position(exprs[0].pos),
  );
  const f = new Frame(b, declaration, declaration.captures.root);

  const embedded = new Map(embeds);
  const statics = new Map<VarObj, Writer>();
  for (const variable of globals) {
    const files = embedded.get(variable.name);
    if (files !== undefined) statics.set(variable, embeddedValue(symbols, variable, files));
  }
  const unchanged = new Map(statics);
  let isNeeded = inits.length > 0;
  let hasRunCode = false;
  for (const { lhs, rhs } of initOrder) {
    const known = lhs.length === 1 ? staticValue(f, rhs, lhs[0].type, unchanged) : null;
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
    valuesOfAssignment(f, lhs.length, rhs).forEach((value, i) => {
      if (lhs[i].name !== "_") b.store(f.locateVariable(lhs[i]), coerce(b, value, lhs[i].type));
    });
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
    symbols.object(symbol, shapeOf(variable.type).layout, out, kind);
  }
  for (const init of inits) b.call(Op.Call, init, [], []);
  b.return([]);
  if (isNeeded) symbols.roots.add(name);
  else symbols.funcs.splice(symbols.funcs.indexOf(b.fn), 1);
}
