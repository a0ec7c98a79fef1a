// Copies out what capture analysis and closure rewriting decided.

import type { FileSet, Pos } from "../../frontend/syntax/source.ts";
import { typeString } from "../../frontend/types/index.ts";
import type { Package } from "../../frontend/types/objects.ts";
import { isClosureObject } from "../../middle/analysis/calls.ts";
import type { FunctionScope } from "../../middle/closures/captures.ts";
import { layOutFuncval } from "../../middle/closures/rewrite.ts";
import type { ClosureRecord } from "../../middle/lower/symbols.ts";
import { shapeOf } from "../../middle/metadata/shape.ts";
import type { Func } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import type { ClosureFacts } from "./facts.ts";

export const symbolOf = (record: ClosureRecord, scope: FunctionScope | null): string =>
  (scope === null ? undefined : record.plans.get(scope)?.symbol) ?? record.symbol;

const contains = ({ pos, body }: FunctionScope, at: Pos): boolean => pos <= at && at <= (body?.end ?? 0);

/** `init` is the package's initialiser as lowering left it, if there is one. */
export function literalsOf(
  record: ClosureRecord,
  files: FileSet,
  pkg: Package,
  init: Func | undefined,
): ClosureFacts[] {
  const isOfGlobals = record.root.body === null;
  const values = isOfGlobals ? (init?.blocks ?? []).flatMap((block) => block.values) : [];
  const mentioned = new Set(values.filter(({ op }) => op === Op.Addr).map(({ symbol }) => symbol));
  const placeOrNull = (pos: Pos) => (pos === 0 ? null : files.position(pos));
  return [...record.plans].map(([scope, { symbol, form, captures }]) => {
    const { layout, offsets } = layOutFuncval(captures.map(({ type }) => type));
    return {
      symbol,
      kind: scope.home === scope ? "func literal" : "range body",
      pos: files.position(scope.pos),
      parent: symbolOf(record, scope.parent),
      form,
      isData: isOfGlobals && scope.parent === record.root && form === "static" && !mentioned.has(`${symbol}·f`),
      size: form === "direct" ? 0 : layout.size,
      captures: captures.map(({ variable, firstUse, access, type }, index) => ({
        name: variable.name || `~r${variable.owner.results.indexOf(variable)}`,
        type: typeString(variable.type, pkg),
        width: shapeOf(variable.type).size,
        declared: files.position(variable.pos || firstUse),
        owner: symbolOf(record, variable.owner),
        firstUse: files.position(firstUse),
        access,
        offset: offsets[index],
        size: shapeOf(type).size,
        addressTaken: placeOrNull(variable.addressTaken),
        reassigned: placeOrNull(variable.reassigned),
        assignedByClosure: variable.owner.children.some((child) => contains(child, variable.reassigned)),
      })),
    };
  });
}

/** The closures that lowering makes where the source has no literal. The function must be as lowering left it. */
export function wrappersIn(fn: Func, literals: ReadonlySet<string>): ClosureFacts[] {
  const objects = fn.blocks.flatMap(({ values }) => values.filter(isClosureObject));
  return objects
    .filter(({ alloc }) => !literals.has(alloc.name))
    .map(({ alloc: { name, layout }, pos }) => ({
      symbol: name,
      kind: name.endsWith("-fm") ? "method value" : /\.gowrap\d+$/.test(name) ? "go statement" : "defer statement",
      pos,
      parent: fn.name,
      form: "object",
      isData: false,
      size: layout.size,
      captures: [],
    }));
}
