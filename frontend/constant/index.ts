// Exact constant values: all that the rest of the compiler uses of them.

export { bitLength } from "./fraction.ts";
export { encodeRune, fromLiteral } from "./literal.ts";
export { binaryOp, compare, shift, unaryOp } from "./ops.ts";
export { constantString, quote } from "./text.ts";
export {
  type Constant,
  fromNumber,
  imag,
  makeBool,
  makeComplex,
  makeFloat,
  makeInt,
  makeString,
  real,
  sign,
  toFloat,
  toFloat32,
  toFloat64,
  toInt,
  unknown,
} from "./value.ts";
