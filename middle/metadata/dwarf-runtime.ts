// Describes the runtime's records under the names that they have in gc's, which are those that Delve reads.

import { runtimeStructs } from "../../abi/runtime.ts";
import { emptyInterface } from "../../frontend/types/index.ts";
import type { TypeSink } from "./descriptors.ts";
import { dwarfGlobal, dwarfType } from "./dwarf-types.ts";
import { defineEntry, type Member, pointerToEntry, viewOf } from "./dwarf-writer.ts";
import { intType, uint32Type, uintptrType } from "./kinds.ts";

const { g, m, panicRecord } = runtimeStructs;

export function runtimeEntries(symbols: TypeSink): string[] {
  const [word, int, uint32] = [uintptrType, intType, uint32Type].map((type) => dwarfType(symbols, type));
  const view = (name: string, size: number, members: () => readonly Member[]) =>
    viewOf(symbols, `runtime.${name}`, size, members);
  const to = (entry: string) => pointerToEntry(symbols, entry);
  const words = (name: string, size: number, offsets: Readonly<Record<string, number>>) =>
    view(name, size, () => Object.entries(offsets).map(([member, offset]) => [member, word, offset]));
  const goroutine = (): string =>
    view("g", g.restingPC + 8, () => [
      ["goid", word, g.id],
      ["atomicstatus", uint32, g.status],
      ["sched", words("gobuf", g.restingPC + 8, { sp: g.sp, pc: g.restingPC }), 0],
      ["stack", words("stack", 16, { lo: 0, hi: 8 }), g.stack],
      ["m", to(view("m", m.current + 8, () => [["curg", to(goroutine()), m.current]])), g.m],
      [
        "_panic",
        to(
          view("_panic", panicRecord.value + 16, () => [
            ["arg", dwarfType(symbols, emptyInterface), panicRecord.value],
          ]),
        ),
        g.panic,
      ],
      ["gopc", word, g.createdAt],
      // The goroutine's function is not kept, and that which started it is the nearest thing.
      ["startpc", word, g.createdAt],
      ["waitsince", int, g.waitingSince],
    ]);
  const image = (): string =>
    view("moduledata", 32, () => [
      ["types", word, 0],
      ["etypes", word, 8],
      ["text", word, 16],
      ["etext", word, 8],
      ["next", to(image()), 24],
      ["typemap", word, 24],
    ]);
  return [
    dwarfGlobal(symbols, "runtime.allgs", to(to(goroutine())), "runtime.goroutines"),
    dwarfGlobal(symbols, "runtime.allglen", word, "runtime.goroutines", 8),
    dwarfGlobal(symbols, "runtime.firstmoduledata", image(), "runtime.debuggedImage"),
    defineEntry(symbols, "runtime.suspended", (entry) =>
      entry.open("function", "runtime.suspended").address("runtime.suspended").number(8, 4),
    ),
  ];
}
