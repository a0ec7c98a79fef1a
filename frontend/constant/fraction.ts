// Fractions of big integers: keeping them small, and rounding them to a binary mantissa.
//
// A fraction is exact while its terms stay under 4,096 bits. Past that it is rounded to a 512-bit mantissa, which
// is twice what the specification asks, so that no chain of operations can make the work explode.

export interface Fraction {
  readonly num: bigint;
  readonly den: bigint;
}

/** `mantissa * 2 ** exponent`. */
interface Scaled {
  readonly mantissa: bigint;
  readonly exponent: number;
}

const exactLimit = 1n << 4096n;
/** Sums and products of exact fractions stay below this, and may reduce to exact ones again. */
const reducibleLimit = 1n << 8200n;
const mantissaBits = 512;
/** Beyond this binary exponent, about 1e±1262611, a value overflows or becomes zero. */
export const maxExponent = 1 << 22;

export function abs(x: bigint): bigint {
  return x < 0n ? -x : x;
}

/** The number of bits in the absolute value. */
export function bitLength(x: bigint): number {
  const magnitude = abs(x);
  if (magnitude <= 0xffffffffn) return 32 - Math.clz32(Number(magnitude));
  const hex = magnitude.toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(hex[0], 16));
}

function gcd(x: bigint, y: bigint): bigint {
  let [a, b] = [x, y];
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
}

/** `num / den / 2 ** exponent`, as a fraction. */
function scaleDown(num: bigint, den: bigint, exponent: number): Fraction {
  return exponent < 0 ? { num: num << BigInt(-exponent), den } : { num, den: den << BigInt(exponent) };
}

/** Rounds a positive fraction to `bits` bits, ties to even, with no bit worth less than `2 ** minExponent`. */
function round(num: bigint, den: bigint, bits: number, minExponent: number): Scaled {
  const estimate = bitLength(num) - bitLength(den);
  const nearOne = scaleDown(num, den, estimate);
  const length = nearOne.num >= nearOne.den ? estimate + 1 : estimate;
  const exponent = Math.max(length - bits, minExponent);
  const scaled = scaleDown(num, den, exponent);
  const quotient = scaled.num / scaled.den;
  const excess = 2n * (scaled.num - quotient * scaled.den) - scaled.den;
  const up = excess > 0n || (excess === 0n && (quotient & 1n) === 1n);
  return { mantissa: up ? quotient + 1n : quotient, exponent };
}

/** Gives lowest terms and a positive denominator, or null on overflow. `den` is not zero. */
export function normalise(num: bigint, den: bigint): Fraction | null {
  if (num === 0n) return { num, den: 1n };
  const sign = num < 0n !== den < 0n ? -1n : 1n;
  const [top, bottom] = [abs(num), abs(den)];
  if (top < reducibleLimit && bottom < reducibleLimit) {
    const divisor = gcd(top, bottom);
    const reduced = { num: (sign * top) / divisor, den: bottom / divisor };
    if (abs(reduced.num) < exactLimit && reduced.den < exactLimit) return reduced;
  }
  const { mantissa, exponent } = round(top, bottom, mantissaBits, Number.NEGATIVE_INFINITY);
  if (exponent > maxExponent) return null;
  if (exponent < -maxExponent) return { num: 0n, den: 1n };
  const trailingZeros = bitLength(mantissa & -mantissa) - 1;
  return scaleDown(sign * (mantissa >> BigInt(trailingZeros)), 1n, -(exponent + trailingZeros));
}

/** The nearest number of an IEEE format with `bits` of precision whose least value is `2 ** minExponent`. */
export function nearestNumber({ num, den }: Fraction, bits: number, minExponent: number): number {
  if (num === 0n) return 0;
  const { mantissa, exponent } = round(abs(num), den, bits, minExponent);
  // Constants have no negative zero, so a negative value that underflows gives plain zero.
  if (mantissa === 0n) return 0;
  return Number(num < 0n ? -mantissa : mantissa) * powerOfTwo(exponent);
}

/** Exact for every power that a number can hold, which `2 ** exponent` does not promise. */
function powerOfTwo(exponent: number): number {
  if (exponent >= 0) return Number(1n << BigInt(exponent));
  const half = -exponent >> 1;
  return 1 / powerOfTwo(half) / powerOfTwo(-exponent - half);
}
