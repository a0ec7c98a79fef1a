// Numbers for the names of symbols. A name is known by 64 bits of its hash, so that following references reads no
// strings: a large program has 100,000 names, and parsing them took most of the time of a build after an edit. A third
// word, from an unrelated function, checks each match, and names that differ in it alone get different numbers.

import { hashName, hashWords } from "../middle/metadata/name-hash.ts";

const scratch = new Int32Array(hashWords);
/** A place holds a hash, and then its number plus one. */
const placeWords = hashWords + 1;

/** Gives each hash a number, counting from 0. */
export class NameTable {
  size = 0;
  private places: Int32Array;
  private mask: number;

  constructor(expected: number) {
    const capacity = 2 ** Math.ceil(Math.log2(2 * expected + 2));
    this.places = new Int32Array(placeWords * capacity);
    this.mask = capacity - 1;
  }

  /** Takes the hash of the name with this index. */
  add(hashes: Int32Array, index: number): number {
    if (2 * this.size > this.mask) this.grow();
    const { places } = this;
    const from = hashWords * index;
    const at = this.placeOf(hashes, from);
    if (places[at + hashWords] === 0) {
      places[at] = hashes[from];
      places[at + 1] = hashes[from + 1];
      places[at + 2] = hashes[from + 2];
      places[at + hashWords] = ++this.size;
    }
    return places[at + hashWords] - 1;
  }

  addName(name: string): number {
    hashName(name, scratch, 0);
    return this.add(scratch, 0);
  }

  /** -1 if it has not been added. */
  find(name: string): number {
    hashName(name, scratch, 0);
    return this.places[this.placeOf(scratch, 0) + hashWords] - 1;
  }

  private placeOf(words: Int32Array, from: number): number {
    const { places, mask } = this;
    const high = words[from];
    const low = words[from + 1];
    for (let place = (high ^ (low >>> 11)) & mask; ; place = (place + 1) & mask) {
      const at = placeWords * place;
      if (places[at + hashWords] === 0) return at;
      if (places[at] === high && places[at + 1] === low && places[at + 2] === words[from + 2]) return at;
    }
  }

  private grow(): void {
    const old = this.places;
    this.places = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let at = 0; at < old.length; at += placeWords) {
      if (old[at + hashWords] !== 0) this.places.set(old.subarray(at, at + placeWords), this.placeOf(old, at));
    }
  }
}
