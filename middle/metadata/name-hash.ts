// The hash of a symbol's name: 64 bits, and a third word from an unrelated function.

export const hashWords = 3;

/** Writes the words of the name's hash at `at`. */
export function hashName(name: string, into: Int32Array, at: number): void {
  let high = 0x243f6a88 ^ name.length;
  let low = 0x13198a2e;
  let check = 0x03707344;
  for (let i = 0; i < name.length; i++) {
    const unit = name.charCodeAt(i);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high = (high << 13) | (high >>> 19);
    low = Math.imul((low + unit) | 0, 0x27d4eb2f);
    low ^= low >>> 15;
    high = (high + low) | 0;
    low ^= Math.imul(high, 0x9e3779b1) >>> 7;
    check = Math.imul(check ^ (check >>> 16) ^ unit, 0x2c1b3c6d);
  }
  into[at] = high;
  into[at + 1] = low;
  into[at + 2] = check;
}
