// What later stages may ask of types. The checker's other type algorithms stay inside types/.

export { basicType, defaultType } from "./types/basic.ts";
export { arrayOf, funcOf, pointerTo, sliceOf, structOf } from "./types/construct.ts";
export { identical } from "./types/identical.ts";
export { implementsInterface } from "./types/implements.ts";
export { lookupMember, lookupMethod, methodSet } from "./types/lookup.ts";
export { instantiateMethod } from "./types/named.ts";
export { isExported } from "./types/names.ts";
export { emptyInterface, errorType } from "./types/predeclared.ts";
export { isComparable, under } from "./types/predicates.ts";
export { typeString } from "./types/print.ts";
export { alignOf, fieldOffsets, sizeOf } from "./types/sizes.ts";
export { Substitution } from "./types/substitute.ts";
