// Package simd's vectors get their width when the program starts. So, as with gc, each type, function and variable whose
// type reaches one of them exists once for each width, with a suffix such as `@simd256`. The checker sees only the
// portable types. A `Substitution` with a width replaces them by those of package simd/internal/bridge.

import type { FuncType, StructType, Type } from "./model.ts";
import type { FuncObj, Package } from "./objects.ts";
import { forEachComponent, under } from "./predicates.ts";

/** The type of the first field of each portable vector and mask. */
export const isVectorMark = (type: Type): boolean =>
  type.kind === "named" && type.obj.name === "_simd" && type.obj.pkg?.path === "simd";

const portableNames = ["Int", "Uint", "Float", "Mask"].flatMap((family) =>
  [8, 16, 32, 64].map((bits) => `${family}${bits}s`),
);

export class Width {
  readonly suffix: string;

  constructor(
    readonly simd: Package,
    /** 0 where vectors are emulated. */
    readonly bits: number,
  ) {
    this.suffix = `@simd${bits}`;
  }

  /** The bridge's type for the struct of a portable vector or mask. Null for any other. */
  vectorFor(struct: StructType): Type | null {
    if (struct.fields.length !== 2 || !isVectorMark(struct.fields[0].type)) return null;
    const name = portableNames.find((each) => {
      const obj = this.simd.lookup(each);
      return obj?.kind === "typeName" && under(obj.type) === struct;
    });
    const obj = name === undefined ? null : this.inBridge(name);
    return obj?.kind === "typeName" ? obj.type : null;
  }

  /** The bridge's function for one that package simd declares without a body, such as `LoadInt8s`. */
  implementationOf(fn: FuncObj): FuncObj {
    const obj = fn.pkg?.path === "simd" && !fn.hasBody ? this.inBridge(fn.name) : null;
    return obj?.kind === "func" ? obj : fn;
  }

  private inBridge(name: string) {
    // The mark is defined as a struct of the bridge's.
    const mark = this.simd.lookup("_simd");
    const struct = mark?.kind === "typeName" ? under(mark.type) : null;
    const sized = name.replace(/(\d+)s/, (_, lane: string) => `${lane}x${this.bits / Number(lane)}`);
    return struct?.kind === "struct" ? struct.fields[0].pkg?.lookup(this.bits === 0 ? name : sized) : null;
  }
}

const widthsByPackage = new WeakMap<Package, readonly Width[]>();

/** From the widest, which is the most bits that the target's vectors have, down to emulation. */
export function widthsOf(simd: Package, mostBits: number): readonly Width[] {
  const widths = widthsByPackage.get(simd) ?? [512, 256, 128, 0].map((bits) => new Width(simd, bits));
  widthsByPackage.set(simd, widths);
  return widths.filter(({ bits }) => bits <= mostBits);
}

const reached = new WeakMap<Type, Package | null>();

/** Package simd, if the type's structure, the signatures of its methods or its constraints reach a portable vector. */
export function simdBehind(start: Type): Package | null {
  const seen = new Set([start]);
  const visit = (type: Type) => void seen.add(type);
  for (const type of seen) {
    const known = type.kind === "named" && isVectorMark(type) ? type.obj.pkg : reached.get(type);
    if (known) {
      reached.set(start, known);
      return known;
    }
    if (known === null) continue;
    forEachComponent(type, visit);
    if (type.kind === "typeParam") visit(type.constraint);
    if (type.kind === "func") for (const part of ownParts(type)) visit(part);
    if (type.kind !== "named" || !type.obj.pkg?.importsSimd || type.width !== null) continue;
    const { underlying, methods, typeParams } = type.origin;
    for (const part of [underlying, ...methods.map((method) => method.type), ...typeParams]) visit(part);
  }
  for (const type of seen) reached.set(type, null);
  return null;
}

const ownParts = ({ receiver, typeParams }: FuncType): readonly Type[] =>
  receiver === null ? typeParams : [receiver.type, ...typeParams];

/** The same for a package-level object. Most programs never get past the first test. */
export const simdBehindObject = ({
  pkg,
  type,
}: {
  readonly pkg: Package | null;
  readonly type: Type;
}): Package | null => (pkg?.importsSimd ? simdBehind(type) : null);
