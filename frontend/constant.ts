// Exact constant values: all that the rest of the compiler uses of them.

export { bitLength } from "./constant-fraction.ts";
export { binaryOp, compare, shift, unaryOp } from "./constant-ops.ts";
export { constantString, quote } from "./constant-text.ts";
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
} from "./constant-value.ts";
export { encodeRune, fromLiteral } from "./literal.ts";
