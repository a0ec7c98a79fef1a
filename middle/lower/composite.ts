// Composite literals. One whose elements are all known at compile time is copied from data if it is large.

import { toInt } from "../../frontend/constant/index.ts";
import { type CompositeLit, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import type { Pos } from "../../frontend/syntax/source.ts";
import { arrayOf, fieldOffsets, lookupMember, under } from "../../frontend/types/index.ts";
import type { MapType, Type } from "../../frontend/types/model.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { elemOf, isInterface, isPointer, underAs } from "../metadata/kinds.ts";
import { displayName } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { isReflectHeader, releaseAddress } from "./addresses.ts";
import { isBlock, type Operand, operandOf, type Place, placeAt, within } from "./builder.ts";
import { evaluateAs, valueAs } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { insert, makeMap } from "./maps.ts";
import { hoist, hoistKey } from "./order.ts";
import { constantTable, staticValue, type Writer } from "./static-data.ts";

/** Literals with more elements than this are worth a table. */
const mostStoredElements = 8;

export interface Member {
  readonly offset: number;
  readonly type: Type;
  readonly value: Expr;
  /** The index of the element, or of the field that it is in. */
  readonly index: number;
  readonly isBlank: boolean;
}

/** A key may name a promoted field, but not one that lies behind a pointer. */
function pathTo(struct: Type, { pkg, name }: VarObj): readonly number[] {
  const member = lookupMember(struct, pkg, name);
  if (member === null || member === "ambiguous") throw new Error(`${displayName(struct)} has no field ${name}`);
  return member.path;
}

/** The elements of a literal of a struct, array or slice type. */
export function membersOf(lit: CompositeLit, type: Type): Member[] {
  const struct = under(type);
  if (struct.kind === "struct") {
    return lit.elements.map(({ key, value }, position) => {
      const named = key?.kind === "Ident" && key.obj?.kind === "var" ? key.obj : null;
      const path = named === null ? [position] : pathTo(struct, named);
      let offset = 0;
      let fieldType = type;
      for (const index of path) {
        const holder = underAs(fieldType, "struct");
        offset += fieldOffsets(holder)[index];
        fieldType = holder.fields[index].type;
      }
      return {
        offset,
        type: fieldType,
        value,
        index: path[0],
        isBlank: named === null && struct.fields[position].name === "_",
      };
    });
  }
  const elem = elemOf(type);
  const { size } = shapeOf(elem);
  let index = -1;
  return lit.elements.map(({ key, value }) => {
    index = key?.value ? Number(toInt(key.value)) : index + 1;
    return { offset: index * size, type: elem, value, index, isBlank: false };
  });
}

export function backingArray(lit: CompositeLit, slice: Type): Type {
  return arrayOf(
    elemOf(slice),
    membersOf(lit, slice).reduce((length, { index }) => Math.max(length, index + 1), 0),
  );
}

export function compositeValue(f: Frame, lit: CompositeLit, type = f.typeOf(lit)): Operand {
  const { b } = f;
  const underlying = under(type);
  if (isPointer(type)) return newComposite(f, lit, type, lit.pos);
  if (underlying.kind === "map") return mapLiteral(f, lit, type, underlying);
  b.at(lit.pos);
  if (underlying.kind === "slice") {
    const array = backingArray(lit, type);
    const base = b.allocate(shapeOf(array).layout, "literal", `${displayName(type)}{...}`);
    fill(f, placeAt(base, array), lit);
    const length = b.int(underAs(array, "array").length);
    return operandOf(type, base, length, length);
  }
  const place = b.temporary(type, true);
  fill(f, place, lit);
  return b.load(place);
}

/** `&T{...}`. */
export function newComposite(f: Frame, lit: CompositeLit, pointer: Type, pos: Pos): Operand {
  const { b } = f;
  const type = elemOf(pointer);
  const early = f.hoisted.get(lit)?.[0];
  b.at(pos);
  const place = placeAt(b.allocate(shapeOf(type).layout, "literal", `&${displayName(type)}{...}`), type);
  if (early === undefined && isAggregate(type)) fill(f, place, lit);
  else b.store(place, early ?? compositeValue(f, lit, type));
  return operandOf(pointer, place.base);
}

const isAggregate = (type: Type) => under(type).kind === "struct" || under(type).kind === "array";

/** Whether it is a composite literal or the address of one, in an interface or not. */
export function isLiteral(f: Frame, expr: Expr): boolean {
  const inner = unparen(expr);
  if (inner.kind === "Call") return inner.fun.isType && isInterface(f.typeOf(inner)) && isLiteral(f, inner.args[0]);
  return (inner.kind === "Unary" && inner.op === "&" ? unparen(inner.x) : inner).kind === "CompositeLit";
}

/** The literal that `expr` is, if it can be built directly in zeroed memory of the type. */
export function fillableLiteral(f: Frame, expr: Expr, type: Type): CompositeLit | null {
  const lit = unparen(expr);
  return lit.kind === "CompositeLit" && isAggregate(type) && !f.hoisted.has(lit) ? lit : null;
}

/** Writes a struct or array literal to zeroed memory that nothing else can reach yet. */
export function fill(f: Frame, place: Place, lit: CompositeLit): void {
  const { b } = f;
  const members = membersOf(lit, place.type);
  const worthTable = members.length > mostStoredElements && isBlock(place.type);
  const known = members.map(({ value, type, isBlank }) =>
    worthTable && !isBlank ? staticValue(f, value, type, null) : null,
  );
  const tabled = known.filter((writer) => writer !== null).length > mostStoredElements;
  if (tabled) {
    const write: Writer = (out, offset) => {
      for (const [i, member] of members.entries()) known[i]?.(out, offset + member.offset);
    };
    b.store(place, b.load(constantTable(b, place.type, write)));
  }
  members.forEach(({ offset, type, value, isBlank }, i) => {
    if (tabled && known[i] !== null) return;
    const target = within(place, offset, type);
    const inner = isBlank ? null : fillableLiteral(f, value, type);
    // Only the initialiser of a global has left anything to hoist.
    if (!isLiteral(f, value)) hoist(f, value);
    const operand = inner === null ? valueAs(f, value, type) : null;
    if (operand !== null && offset === 0 && isReflectHeader(place.type)) releaseAddress(b, operand.parts[0]);
    if (inner !== null) fill(f, target, inner);
    if (operand !== null && !isBlank) b.store(target, operand);
  });
}

function mapLiteral(f: Frame, lit: CompositeLit, type: Type, { key: keyType, elem }: MapType): Operand {
  const { b } = f;
  b.at(lit.pos);
  const map = makeMap(b, type, b.int(lit.elements.length));
  const entries = lit.elements.map(({ key, value }) => {
    const exprs = [key ?? value, value];
    const writers =
      lit.elements.length > mostStoredElements
        ? [staticValue(f, exprs[0], keyType, null), staticValue(f, value, elem, null)]
        : [null];
    return { exprs, writers: writers.every((writer) => writer !== null) ? writers : null };
  });
  const known = entries.flatMap(({ writers }) => (writers === null ? [] : [writers]));
  if (known.length > 0) {
    const [keys, elems] = [keyType, elem].map((column, i) =>
      constantTable(b, arrayOf(column, known.length), (out, offset) => {
        for (const [row, writers] of known.entries()) writers[i](out, offset + row * shapeOf(column).size);
      }),
    );
    b.repeat(known.length, (index) => {
      const target = insert(b, map, b.load(b.element(keys.base, index, keyType)));
      b.store(target, b.load(b.element(elems.base, index, elem)));
    });
  }
  // Where keys turn out equal, an entry that is computed wins over one that is constant.
  const isConstant = ({ exprs }: (typeof entries)[number]) => exprs.every(({ value }) => value !== null);
  for (const { exprs, writers } of [...entries.filter(isConstant), ...entries.filter((entry) => !isConstant(entry))]) {
    if (writers !== null) continue;
    hoistKey(f, exprs[0], type);
    const [key, value] = evaluateAs(f, exprs, [keyType, elem]);
    b.store(insert(b, map, key), value);
  }
  return map;
}
