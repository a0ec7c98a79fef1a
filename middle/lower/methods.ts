// Calling methods, and the wrappers that adapt a method to another receiver: promoted methods, value methods
// reached through a pointer, method expressions and method values.

import { identical, isExported, pointerTo } from "../../frontend/types/index.ts";
import type { FuncType, Type } from "../../frontend/types/model.ts";
import type { FuncObj, Selection } from "../../frontend/types/objects.ts";
import { layOutFuncval } from "../closures/rewrite.ts";
import { itabMethodOffset } from "../metadata/descriptors.ts";
import { isInterface, isPointer, rawPointerType, underAs } from "../metadata/kinds.ts";
import { displayName, methodKey, methodSymbol, utf8 } from "../metadata/names.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { type Builder, generateFunc, type Operand, operandOf, placeAt } from "./builder.ts";
import { buildFuncval } from "./closures.ts";
import { requestFunction, requestInstance } from "./function.ts";
import { intrinsicFor } from "./intrinsics.ts";
import { followPath, inMemory, type Location, throughPointer, valueAt } from "./places.ts";
import type { Symbols } from "./symbols.ts";

export const paramTypes = (type: FuncType): Type[] => type.params.map((param) => param.type);
export const resultTypes = (type: FuncType): Type[] => type.results.map((result) => result.type);

/** The symbol of a concrete method, for the receiver that it was declared with. */
export function declaredMethod(symbols: Symbols, method: FuncObj): string {
  const receiver = method.type.receiver?.type;
  if (receiver === undefined) throw new Error(`${method.name} is not a concrete method`);
  const name = methodSymbol(receiver, method);
  const base = receiver.kind === "pointer" ? receiver.elem : receiver;
  if (method.origin === null || base.kind !== "named") return requestFunction(symbols, method, name);
  const typeArgs = [...base.typeArgs, ...method.typeArgs];
  return typeArgs.length === 0
    ? requestFunction(symbols, method.origin, name)
    : requestInstance(symbols, name, method.origin, typeArgs, base.width);
}

/** What the selected method takes as its receiver. */
export function receiverFor(b: Builder, x: Location, selection: Selection): Operand {
  const holder = followPath(b, x, selection.path);
  const declared = (selection.obj as FuncObj).type.receiver?.type;
  if (declared?.kind !== "pointer") return valueAt(b, throughPointer(b, holder));
  return isPointer(holder.type) ? valueAt(b, holder) : operandOf(declared, b.addressOf(inMemory(b, holder)));
}

export function callMethod(b: Builder, method: FuncObj, receiver: Operand, args: readonly Operand[]): Operand[] {
  const results = resultTypes(method.type);
  if (!isInterface(receiver.type)) {
    const operands = [receiver, ...args];
    const intrinsic = method.hasBody ? null : intrinsicFor(method, method.name);
    return intrinsic?.(b, operands, results) ?? b.call(Op.Call, declaredMethod(b.symbols, method), operands, results);
  }
  const [table, data] = receiver.parts;
  const index = underAs(receiver.type, "interface").methods.findIndex(
    ({ name, pkg }) => name === method.name && (isExported(name) || pkg?.path === method.pkg?.path),
  );
  b.nilCheck(table);
  const code = b.emit(Op.LoadMethod, Ty.Ptr, [table], itabMethodOffset(index), methodKey(method));
  return b.call(Op.CallCode, code, [operandOf(rawPointerType, data), ...args], results);
}

/** A function that takes `receiver` and then the method's parameters. */
export function methodCode(symbols: Symbols, receiver: Type, selection: Selection): string {
  const method = selection.obj as FuncObj;
  const declared = selection.path.length === 0 ? method.type.receiver?.type : undefined;
  if (declared !== undefined && identical(declared, receiver)) return declaredMethod(symbols, method);
  const shape = () => ({ params: [receiver, ...paramTypes(method.type)], results: resultTypes(method.type) });
  return generateFunc(symbols, methodSymbol(receiver, method), shape, (b, [self, ...args]) => {
    if (declared?.kind === "named" && identical(pointerTo(declared), receiver)) {
      const type = displayName(declared);
      const text = utf8(
        `value method ${type}.${method.name} called using nil *${type.slice(type.indexOf(".") + 1)} pointer`,
      );
      b.panicUnless(b.test(Op.Ne, self.parts[0], b.nil()), () =>
        b.runtime("panicwrap", [b.symbol(symbols.bytes(text)), b.int(text.length)]),
      );
    }
    return callMethod(b, method, receiverFor(b, self, selection), args);
  });
}

/** A closure that holds the receiver. */
export function methodValue(b: Builder, method: FuncObj, receiver: Operand, type: Type): Operand {
  if (isInterface(receiver.type)) b.nilCheck(receiver.parts[0]);
  const { offsets } = layOutFuncval([receiver.type]);
  const shape = () => ({ params: paramTypes(method.type), results: resultTypes(method.type) });
  const code = generateFunc(b.symbols, `${methodSymbol(receiver.type, method)}-fm`, shape, (inner, args) => {
    const bound = placeAt(inner.emit(Op.Context, Ty.Ptr, []), receiver.type, offsets[0]);
    return callMethod(inner, method, inner.load(bound), args);
  });
  return operandOf(type, buildFuncval(b, code, [receiver]));
}
