// What later stages may ask of types. The checker's other type algorithms stay inside types/.

export { basicType, defaultType } from "./basic.ts";
export { arrayOf, funcOf, pointerTo, sliceOf, structOf } from "./construct.ts";
export { identical } from "./identical.ts";
export { implementsInterface } from "./implements.ts";
export { lookupMember, lookupMethod, methodSet } from "./lookup.ts";
export { instantiateMethod } from "./named.ts";
export { isExported } from "./names.ts";
export { emptyInterface, errorType } from "./predeclared.ts";
export { forEachComponent, isComparable, under } from "./predicates.ts";
export { typeString } from "./print.ts";
export { alignOf, fieldOffsets, sizeOf } from "./sizes.ts";
export { Substitution } from "./substitute.ts";
export { simdBehind, simdBehindObject, type Width, widthsOf } from "./widths.ts";
