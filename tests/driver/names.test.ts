import { test } from "uvu";
import * as assert from "uvu/assert";
import { NameTable } from "../../link/names.ts";
import { hashName, hashWords } from "../../middle/metadata/name-hash.ts";

test("names whose 64 bits collide get different numbers, also after the table has grown", () => {
  const hashes = new Int32Array(2 * hashWords);
  hashName("main.other", hashes, 0);
  hashName("main.main", hashes, hashWords);
  hashes.copyWithin(0, hashWords, hashWords + 2);
  const table = new NameTable(1);
  assert.is(table.add(hashes, 0), 0);
  assert.is(table.find("main.main"), -1);
  assert.is(table.add(hashes, 1), 1);
  for (let count = 0; count < 100; count++) table.addName(`main.f${count}`);
  assert.equal([table.add(hashes, 0), table.find("main.main"), table.size], [0, 1, 102]);
});

test.run();
