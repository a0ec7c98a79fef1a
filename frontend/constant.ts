// Exact constant values.

export type Constant =
  | { readonly kind: "bool"; readonly value: boolean }
  /** One character for each byte. */
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "int"; readonly value: bigint }
  /** A fraction in lowest terms, with a positive denominator. */
  | { readonly kind: "float"; readonly num: bigint; readonly den: bigint }
  | { readonly kind: "complex"; readonly re: Constant; readonly im: Constant }
  /** The result of an operation that was reported as an error. */
  | { readonly kind: "unknown" };
