// Composite literals.

import type { CompositeLit, Element, Expr } from "../ast.ts";
import { type Constant, constantString } from "../constant.ts";
import type { VarObj } from "../objects.ts";
import { invalidType } from "../types/basic.ts";
import { arrayOf } from "../types/construct.ts";
import { identical } from "../types/identical.ts";
import { hasName, isExported } from "../types/names.ts";
import { coreType, isInvalid } from "../types/predicates.ts";
import type { MapType, StructType, Type } from "../types.ts";
import { assign, assignExpr } from "./assign.ts";
import { anyExpr, asValue, useAll } from "./expr.ts";
import { checkIndexValue } from "./index.ts";
import { invalid, type Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { typeExpr, valueType } from "./type-expr.ts";
import { checkTypeSize } from "./type-validity.ts";

export function checkCompositeLit(c: Scope, lit: CompositeLit, elided: Type | null): Operand {
  const written = lit.typeExpr;
  if (written?.kind === "ArrayType" && written.length === null) {
    const elem = valueType(c, written.elem);
    written.type = arrayOf(elem, checkIndexed(c, lit.elements, elem, null));
    checkTypeSize(c, written, written.type);
    return plainValue(lit, written.type);
  }
  const type = written === null ? elided : typeExpr(c, written);
  // Outside a function, an importer needs only the type.
  if (type !== null && c.pkg.isImported && c.fn === null) return plainValue(lit, type);
  let core = type === null ? null : coreType(type);
  if (written === null && core?.kind === "pointer") core = coreType(core.elem);
  if (core?.kind === "struct") checkStruct(c, lit, core, type ?? core);
  else if (core?.kind === "array") checkIndexed(c, lit.elements, core.elem, core.length);
  else if (core?.kind === "slice") checkIndexed(c, lit.elements, core.elem, null);
  else if (core?.kind === "map") checkMap(c, lit.elements, core);
  else {
    useAll(
      c,
      lit.elements.map((element) => element.value),
    );
    if (type === null) return c.fail(lit, "invalid composite literal type: missing type in composite literal");
    return core === invalidType ? invalid(lit) : c.fail(lit, say`invalid composite literal type ${type}`);
  }
  return plainValue(lit, type ?? core);
}

function checkElement(c: Scope, expr: Expr, type: Type, context: string): Operand {
  return assign(c, asValue(c, anyExpr(c, expr, type), null), type, context);
}

function checkStruct(c: Scope, lit: CompositeLit, { fields }: StructType, type: Type): void {
  const { elements } = lit;
  if (elements.length === 0) return;
  const keyed = elements[0].key !== null;
  const seen = new Set<VarObj>();
  /** The field that an element sets, or what is wrong with it. */
  const fieldFor = (key: Expr | null, position: number): VarObj | string => {
    if ((key !== null) !== keyed) return "mixture of field:value and value elements in struct literal";
    if (key !== null && key.kind !== "Ident") return c.format(say`invalid field name ${key} in struct literal`);
    const field =
      key === null ? fields.at(position) : fields.find((other) => key.name !== "_" && hasName(other, c.pkg, key.name));
    const where = () => c.format(say`in struct literal of type ${type}`);
    if (field === undefined)
      return key === null ? `too many values ${where()}` : `unknown field ${key.name} ${where()}`;
    if (seen.has(field)) return `duplicate field name ${field.name} in struct literal`;
    seen.add(field);
    if (key !== null) key.obj = field;
    const isHidden = !isExported(field.name) && field.pkg?.path !== c.pkg.path;
    return isHidden ? `implicit assignment to unexported field ${field.name} ${where()}` : field;
  };
  for (const [position, { key, value }] of elements.entries()) {
    const field = fieldFor(key, position);
    if (typeof field !== "string") assignExpr(c, value, field.type, "struct literal");
    else if (useAll(c, [value]) || keyed) {
      if (keyed || position <= fields.length) c.error(key ?? value, field);
    }
  }
  if (!keyed && elements.length < fields.length)
    c.error(lit.end, say`too few values in struct literal of type ${type}`);
}

/** Gives the length that the elements need. */
function checkIndexed(c: Scope, elements: readonly Element[], elem: Type, length: number | null): number {
  const seen = new Set<number>();
  let next = 0;
  let needed = 0;
  for (const { key, value } of elements) {
    let known = true;
    if (key !== null) {
      const before = c.pkg.mistakes.length;
      const index = checkIndexValue(c, key, length);
      if (index !== null) next = Number(index);
      else known = false;
      if (!known && c.pkg.mistakes.length === before) c.error(key, say`index ${key} must be integer constant`);
    } else if (length !== null && next >= length) {
      c.error(value, `index ${next} is out of bounds (>= ${length})`);
      known = false;
    }
    if (known && seen.has(next)) c.error(key ?? value, `duplicate index ${next} in array or slice literal`);
    if (known) seen.add(next);
    needed = Math.max(needed, ++next);
    checkElement(c, value, elem, "array or slice literal");
  }
  return needed;
}

function keyOf(value: Constant): string {
  if (value.kind === "float") return `${value.num}/${value.den}`;
  if (value.kind === "complex") return `${keyOf(value.re)}+${keyOf(value.im)}`;
  return value.kind === "unknown" ? "" : String(value.value);
}

/** Finds constants that are equal in both type and value. */
export class ConstantSet {
  private readonly seen = new Map<string, Operand[]>();

  /** Gives the earlier equal constant, if there is one. */
  add(x: Operand): Operand | null {
    if (x.value === null) return null;
    const key = keyOf(x.value);
    const alike = this.seen.get(key) ?? [];
    const earlier = alike.find((other) => identical(other.type, x.type));
    if (earlier === undefined) this.seen.set(key, [...alike, x]);
    return earlier ?? null;
  }
}

function checkMap(c: Scope, elements: readonly Element[], map: MapType): void {
  const keys = new ConstantSet();
  for (const { key, value } of elements) {
    if (key === null) {
      c.error(value, "missing key in map literal");
    } else {
      const x = checkElement(c, key, map.key, "map literal");
      if (x.value !== null && !isInvalid(map.key) && keys.add(x) !== null) {
        c.error(key, `duplicate key ${constantString(x.value)} in map literal`);
      }
    }
    checkElement(c, value, map.elem, "map literal");
  }
}
