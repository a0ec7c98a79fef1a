// Composite literals.

import { type Constant, constantString } from "../constant/index.ts";
import type { CompositeLit, Element, Expr } from "../syntax/ast.ts";
import { invalidType } from "../types/basic.ts";
import { arrayOf } from "../types/construct.ts";
import { identical } from "../types/identical.ts";
import { lookupMember } from "../types/lookup.ts";
import type { MapType, StructType, Type } from "../types/model.ts";
import { isExported } from "../types/names.ts";
import type { Selection, VarObj } from "../types/objects.ts";
import { coreType, isInvalid, under } from "../types/predicates.ts";
import { assign, assignExpr } from "./assign.ts";
import { anyExpr, asValue, useAll } from "./expr.ts";
import { checkIndexValue } from "./index.ts";
import { constant, type Operand, plainValue } from "./operand.ts";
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
    return core === invalidType ? plainValue(lit, type) : c.fail(lit, say`invalid composite literal type ${type}`);
  }
  return plainValue(lit, type ?? core);
}

function checkElement(c: Scope, expr: Expr, type: Type, context: string): Operand {
  return assign(c, asValue(c, anyExpr(c, expr, type), c.release < 27 ? null : type), type, context);
}

/** The field that a key names, or what is wrong with the key. From Go 1.27 it may be a promoted field. */
function fieldNamed(c: Scope, key: Expr, struct: StructType, type: Type): Selection | string {
  if (key.kind !== "Ident") return c.format(say`invalid field name ${key} in struct literal`);
  const member = lookupMember(struct, c.pkg, key.name);
  const isUnknown = member === null || member === "ambiguous";
  if (isUnknown || (c.release < 27 && (member.obj.kind !== "var" || member.path.length > 1))) {
    return c.format(say`unknown field ${key} in struct literal of type ${type}`);
  }
  if (member.obj.kind !== "var") return `${key.name} is not a field`;
  if (member.path.length > 1 && c.file.minor < 27) {
    const names = fieldsAlong(struct, member.path).map(({ name }) => name);
    return c.needsVersion(
      27,
      c.format(say`use of promoted field ${names.join(".")} in struct literal of type ${type}`),
    );
  }
  if (member.indirect) return `invalid implicit pointer indirection to reach ${key.name}`;
  key.obj = member.obj;
  return member;
}

function fieldsAlong(struct: StructType, path: readonly number[]): VarObj[] {
  const fields: VarObj[] = [];
  for (const index of path) {
    const outer = fields.at(-1)?.type ?? struct;
    const holder = under(outer.kind === "pointer" ? outer.elem : outer);
    if (holder.kind === "struct") fields.push(holder.fields[index]);
  }
  return fields;
}

/** The fields that a literal has set. No two may overlap, as an embedded field does with those promoted from it. */
class SetFields {
  /** By the first step of their paths. */
  private readonly fields = new Map<number, Selection[]>();

  /** Gives what is wrong with setting this one too, if anything. */
  add(field: Selection): string | null {
    const { path, obj } = field;
    const near = this.fields.get(path[0]) ?? [];
    const other = near.find((earlier) => earlier.path.every((index, i) => index === (path[i] ?? index)));
    if (other === undefined) {
      this.fields.set(path[0], [...near, field]);
      return null;
    }
    if (other.path.length === path.length) return `duplicate field name ${obj.name} in struct literal`;
    return other.path.length < path.length
      ? `cannot specify promoted field ${obj.name} and enclosing embedded field ${other.obj.name}`
      : `cannot specify embedded field ${obj.name} and enclosed promoted field ${other.obj.name}`;
  }
}

function checkStruct(c: Scope, lit: CompositeLit, struct: StructType, type: Type): void {
  const { elements } = lit;
  const { fields } = struct;
  if (elements.length === 0) return;
  const keyed = elements[0].key !== null;
  const set = new SetFields();
  const where = () => c.format(say`in struct literal of type ${type}`);
  /** The type of the field that an element sets, or what is wrong with it. */
  const typeFor = (key: Expr | null, position: number): Type | string => {
    if ((key !== null) !== keyed) return "mixture of field:value and value elements in struct literal";
    if (key !== null) {
      const named = fieldNamed(c, key, struct, type);
      return typeof named === "string" ? named : (set.add(named) ?? named.obj.type);
    }
    const field = fields.at(position);
    if (field === undefined) return `too many values ${where()}`;
    const isHidden = !isExported(field.name) && field.pkg?.path !== c.pkg.path;
    return isHidden ? `implicit assignment to unexported field ${field.name} ${where()}` : field.type;
  };
  for (const [position, { key, value }] of elements.entries()) {
    const wanted = typeFor(key, position);
    if (typeof wanted !== "string") assignExpr(c, value, wanted, "struct literal");
    else if (useAll(c, [value]) || keyed) {
      if (keyed || position <= fields.length) c.error(key ?? value, wanted);
    }
  }
  if (!keyed && elements.length < fields.length) c.error(lit.end, `too few values ${where()}`);
}

const longest = (1n << 63n) - 1n;

/** Gives the length that the elements need. */
function checkIndexed(c: Scope, elements: readonly Element[], elem: Type, length: number | null): number {
  const seen = new Set<bigint>();
  let next = 0n;
  let needed = 0n;
  for (const { key, value } of elements) {
    let known = true;
    if (key !== null) {
      const before = c.pkg.mistakes.length;
      const index = checkIndexValue(c, key, length);
      if (index !== null) next = index;
      else known = false;
      if (!known && c.pkg.mistakes.length === before) c.error(key, say`index ${key} must be integer constant`);
    } else if (length !== null && next >= length) {
      c.error(value, `index ${next} is out of bounds (>= ${length})`);
      known = false;
    }
    if (known && needed <= longest && seen.has(next))
      c.error(key ?? value, `duplicate index ${next} in array or slice literal`);
    if (known) seen.add(next);
    if (++next > longest && needed <= longest) c.error(key ?? value, "array or slice too large");
    if (next > needed) needed = next;
    checkElement(c, value, elem, "array or slice literal");
  }
  return Number(needed);
}

/** Equal numbers have one key, whatever their kinds. */
function keyOf(value: Constant): string {
  if (value.kind === "float") return value.den === 1n ? `${value.num}` : `${value.num}/${value.den}`;
  if (value.kind === "complex")
    return keyOf(value.im) === "0" ? keyOf(value.re) : `${keyOf(value.re)}+${keyOf(value.im)}`;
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
      // A constant that is converted to a type parameter has its value only in the tree.
      const known = x.isInvalid ? null : (x.value ?? key.value);
      if (known !== null && !isInvalid(map.key) && keys.add(constant(key, x.type, known)) !== null) {
        c.error(key, `duplicate key ${constantString(known)} in map literal`);
      }
    }
    checkElement(c, value, map.elem, "map literal");
  }
}
