// Compares what abi/ says with the declarations of the library and the runtime, whenever those are checked.

import {
  abi,
  abiConstants,
  mapInternals,
  mapTypeLayout,
  type StructLayout,
  uncommonTypeLayout,
} from "../../abi/library.ts";
import { runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
import type { CheckedPackage, Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { fieldOffsets, under } from "../../frontend/types/index.ts";
import type { Obj } from "../../frontend/types/objects.ts";
import { shapeOf } from "./shape.ts";

function expectedOf(path: string, release: number): Readonly<Record<string, StructLayout | number>> {
  if (path === "internal/abi")
    return { ...abi, MapType: mapTypeLayout(release), UncommonType: uncommonTypeLayout(release), ...abiConstants };
  if (path === "runtime") return { ...runtimeStructs, ...runtimeConstants };
  return path === "internal/runtime/maps" ? mapInternals : {};
}

function declaredBy(obj: Obj | null, expected: StructLayout | number): StructLayout | number | null {
  if (obj?.kind === "const" && obj.value.kind === "int") return Number(obj.value.value);
  const struct = obj?.kind === "typeName" ? under(obj.type) : null;
  if (struct?.kind !== "struct") return null;
  const offsets = fieldOffsets(struct);
  const fields = [...struct.fields.map(({ name }, i) => [name, offsets[i]]), ["end", shapeOf(struct).size]];
  const isOpen = typeof expected === "object" && !("end" in expected);
  return Object.fromEntries(isOpen ? fields.filter(([name]) => name in expected) : fields);
}

const describe = (fact: StructLayout | number | null): string =>
  fact === null ? "missing" : JSON.stringify(fact).replaceAll('"', "");

/** Takes a standard package. Throws a `CompileError` if it declares anything otherwise than abi/. */
export function checkLibraryLayouts({ release, fileSet }: Session, { pkg, files }: CheckedPackage): void {
  const differences = Object.entries(expectedOf(pkg.path, release)).flatMap(([name, fact]) => {
    const obj = pkg.lookup(name);
    const [found, expected] = [describe(declaredBy(obj, fact)), describe(fact)];
    const message = `${pkg.path}.${name} is ${found}, but funcval expects ${expected} in Go 1.${release}`;
    return found === expected ? [] : [{ ...fileSet.position(obj?.pos ?? files[0].packageName.pos), message }];
  });
  if (differences.length > 0) throw new CompileError(differences);
}
