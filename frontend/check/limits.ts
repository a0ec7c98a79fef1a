// Refuses declarations that no executable could hold, whether or not a program reaches them.

import type { CheckedPackage, Session } from "../session.ts";
import { CompileError } from "../syntax/source.ts";
import { sizeOf } from "../types/index.ts";
import type { VarObj } from "../types/objects.ts";

/** Every symbol must lie below 2 GiB. */
const largestGlobal = 2e9;
const largestFrame = 2 ** 30;

const sizeOfAll = (variables: readonly VarObj[]): number => variables.reduce((sum, { type }) => sum + sizeOf(type), 0);

export function refuseHugeDeclarations({ fileSet }: Session, { pkg, initialisation }: CheckedPackage): void {
  const globals = initialisation.globals
    .filter(({ name, type }) => name !== "_" && sizeOf(type) > largestGlobal)
    .map(({ name, pos }) => ({ ...fileSet.position(pos), message: `${name}: symbol too large (>2GB)` }));
  const functions = [...pkg.functions.keys()]
    .filter(({ name, hasBody, type }) => name !== "_" && hasBody && type.typeParams.length === 0)
    .filter(
      ({ type }) =>
        sizeOfAll([...(type.receiver === null ? [] : [type.receiver]), ...type.params, ...type.results]) >=
        largestFrame,
    )
    .map(({ pos }) => ({ ...fileSet.position(pos), message: "stack frame too large (>1GB)" }));
  if (globals.length + functions.length > 0) throw new CompileError([...globals, ...functions]);
}
