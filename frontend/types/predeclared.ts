// The predeclared interfaces.

import { stringType } from "./basic.ts";
import { funcOf } from "./construct.ts";
import { Func, none, TypeName } from "./entities.ts";
import { Interface } from "./interface.ts";
import type { InterfaceType, NamedType } from "./model.ts";
import { DeclaredType } from "./named.ts";

function predeclare(name: string, underlying: InterfaceType): TypeName {
  const obj = new TypeName(name, null, 0);
  obj.type = new DeclaredType(
    obj,
    none,
    none,
    () => underlying,
    () => none,
  );
  return obj;
}

const errorMethod = new Func("Error", null, 0, () => funcOf([], [stringType], false));

export const emptyInterface: InterfaceType = new Interface(none, none, false);
export const errorName = predeclare("error", new Interface([errorMethod], none, false));
export const comparableName = predeclare("comparable", Interface.ofComparableTypes());
export const errorType = errorName.type as NamedType;
