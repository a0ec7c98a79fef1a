// Reads and writes that must stay where they are: behind a check that always fails, or in order round a fault in mapped
// memory. Every value that is read reaches a store, since either compiler may drop a load that nothing needs.

import { statement } from "../marks.ts";
import type { Forms, Scope } from "../scope.ts";

const caught = (body: string) => `func() {\ndefer catch()\n${body}}()`;

/** A constant, though not to the type checker, that is far outside any object. */
const farIndex = (s: Scope) =>
  `id(${s.random.pick(["", "-"])}1<<${s.random.pick([16, 20, 22, 24, 25, 27, 28, 31, 40])})`;

/** The loop may never run, or never reach the access. */
function farAccess(s: Scope): string {
  const { random } = s;
  const [array, isWritable] = random.pick([
    ["words[:n]", true],
    ["octets[:]", true],
    ["g.four[:n]", true],
    ["local[:n]", true],
    ["copied", false],
    ['"constant"[:n]', false],
  ] as const);
  const element = `${array}[${farIndex(s)}]`;
  const accesses = [`total = total*3 + int(${element})`, `total ^= int(${element}) + i`];
  if (isWritable) accesses.push(`${element} = 1`, `see(*opaque(&${element}))`);
  const test = random.oneIn(3) ? ` && uint(${farIndex(s)}) < uint(n)` : "";
  const loop = `for i := 0; i < ${s.of("Small", 0)}${test}; i++ { ${random.pick(accesses)} }`;
  const start = `local, total := g.five, 0\nlocal[n]++\n${statement(loop)}see(total)\n`;
  return `{\nn, copied := ${s.of("Small", 0)}, g.four\n_ = copied\nopaque(func() {\n${caught(start)}\n})()\n}`;
}

/** Notes its progress between accesses, of which the later ones may be past the mapping's edge. */
function progress(s: Scope): string {
  const { random } = s;
  const mark = random.pick(["g.i", "h.i", "stage", "g.four[1]"]);
  const step = (i: number) => {
    const element = `mapped[${8 * i + random.below(8)}]`;
    return statement(`${mark} = ${i}\ntotal += int(${element})`) + (random.oneIn(4) ? statement(`${element} = 7`) : "");
  };
  const body = `_ = mapped[40]\n${random.some(2, 4, step).join("")}${mark} = -1\n`;
  const call = `func(mapped []byte) (stage, total int) {\ndefer catch()\n${body}return\n}`;
  return `seeWith(opaque(${call})(nearEdge(8 * ${s.of("Small", 0)})))\nsee(g.i); see(g.four); restoreFaults()`;
}

/** Long enough for vector instructions, with the edge in the middle of one. */
function loopToEdge(s: Scope): string {
  const body = s.random.pick([
    "own[i] = mapped[i] ^ 5",
    "mapped[i] = own[i] + 1",
    "own[i]++; mapped[i] = own[i]",
    "own[i] += 3; own[i] ^= mapped[i]",
  ]);
  const start = `room := ${40 + s.random.below(60)} + ${s.of("Small", 0)}\nown, mapped := octets[:150], nearEdge(room)`;
  return `{\n${start}\n${caught(`own, mapped := own, mapped\nfor i := range own { ${body} }\n`)}\nsee(own); see(mapped[:room]); restoreFaults()\n}`;
}

/** Its address is an integer for a while, which is sound only because the atomic operation moves it to the heap. */
function hiddenAddress(s: Scope): string {
  const operation = s.random.pick([
    "atomic.LoadPointer(&p)",
    "atomic.SwapPointer(&p, p)",
    "atomic.CompareAndSwapPointer(new(unsafe.Pointer), p, nil)",
  ]);
  const hide = `n := ${s.of("int", 0)}\np := unsafe.Pointer(&n)\n${operation}\nhidden = uintptr(p)`;
  return `opaque(func() {\n${hide}\n})()\nkeepAt(*(**int)(unsafe.Pointer(&hidden)))`;
}

export const memory: Forms = [
  [3, farAccess],
  [3, progress],
  [2, loopToEdge],
  [1, hiddenAddress],
];
