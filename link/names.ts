// Numbers for the names of symbols. A name is known by 64 bits of its hash, so that following references reads no
// strings: a large program has 100,000 names, and parsing them took most of the time of a build after an edit.

/** Writes the two halves of the name's hash at `at`. */
export function hashName(name: string, into: Int32Array, at: number): void {
  let high = 0x243f6a88 ^ name.length;
  let low = 0x13198a2e;
  for (let i = 0; i < name.length; i++) {
    const unit = name.charCodeAt(i);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high = (high << 13) | (high >>> 19);
    low = Math.imul((low + unit) | 0, 0x27d4eb2f);
    low ^= low >>> 15;
    high = (high + low) | 0;
    low ^= Math.imul(high, 0x9e3779b1) >>> 7;
  }
  into[at] = high;
  into[at + 1] = low;
}

const scratch = new Int32Array(2);

/** Gives each hash a number, counting from 0. */
export class NameTable {
  size = 0;
  /** Three words for each place: the hash, and the number plus one. */
  private places: Int32Array;
  private mask: number;

  constructor(expected: number) {
    const capacity = 2 ** Math.ceil(Math.log2(2 * expected + 2));
    this.places = new Int32Array(3 * capacity);
    this.mask = capacity - 1;
  }

  add(high: number, low: number): number {
    if (2 * this.size > this.mask) this.grow();
    const { places } = this;
    const at = this.placeOf(high, low);
    if (places[at + 2] === 0) {
      places[at] = high;
      places[at + 1] = low;
      places[at + 2] = ++this.size;
    }
    return places[at + 2] - 1;
  }

  addName(name: string): number {
    hashName(name, scratch, 0);
    return this.add(scratch[0], scratch[1]);
  }

  /** -1 if it has not been added. */
  find(name: string): number {
    hashName(name, scratch, 0);
    return this.places[this.placeOf(scratch[0], scratch[1]) + 2] - 1;
  }

  private placeOf(high: number, low: number): number {
    const { places, mask } = this;
    for (let place = (high ^ (low >>> 11)) & mask; ; place = (place + 1) & mask) {
      const at = 3 * place;
      if (places[at + 2] === 0 || (places[at] === high && places[at + 1] === low)) return at;
    }
  }

  private grow(): void {
    const old = this.places;
    this.places = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let at = 0; at < old.length; at += 3) {
      if (old[at + 2] !== 0) this.places.set(old.subarray(at, at + 3), this.placeOf(old[at], old[at + 1]));
    }
  }
}
