// What a function that is compiled with -N tells a debugger. Each variable has a handle: a word of the frame that holds
// its address, wherever escape analysis puts it. Taking the address also keeps it out of registers.

import type { Type } from "../../frontend/types/model.ts";
import type { Variable } from "../closures/captures.ts";
import { runtimeEntries } from "../metadata/dwarf-runtime.ts";
import { dwarfDynamicType, dwarfGlobal, dwarfType } from "../metadata/dwarf-types.ts";
import { plainLayout } from "../metadata/shape.ts";
import { type DebugVariable, type FuncDebugging, FuncFlag, type Position } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import type { Builder, Place } from "./builder.ts";

const handleLayout = plainLayout(8, 8);

/** The runtime and `nosplit` functions have no room for larger frames. */
export const isDebuggable = (flags: number): boolean =>
  (flags & (FuncFlag.Unoptimised | FuncFlag.Runtime | FuncFlag.NoSplit)) === FuncFlag.Unoptimised;

export class DebugNotes {
  private readonly notes: FuncDebugging;
  private readonly known = new Map<Variable, DebugVariable>();
  /** Those whose scope has not ended, in order. */
  private readonly open: DebugVariable[] = [];
  private isInBody = false;

  constructor(
    private readonly b: Builder,
    bodyStart: Position,
  ) {
    this.notes = { bodyStart, variables: [], entries: new Set() };
    b.fn.debugging = this.notes;
  }

  enterBody(): void {
    this.isInBody = true;
  }

  declare(variable: Variable, place: Place, isParameter: boolean): void {
    const { b } = this;
    if (variable.obj === null || variable.name === "" || variable.name === "_") return;
    // A loop's variable is declared again for each iteration.
    let noted = this.known.get(variable);
    if (noted === undefined) {
      const type = dwarfType(b.symbols, variable.type);
      const handle = b.allocate(handleLayout, "temporary", "", false, true);
      const firstLine = this.isInBody ? b.furthestLine + 1 : 0;
      noted = { name: variable.name, type, handle, isParameter, firstLine, lastLine: Number.POSITIVE_INFINITY };
      this.notes.entries.add(type);
      this.notes.variables.push(noted);
      this.known.set(variable, noted);
      this.open.push(noted);
    }
    b.write(noted.handle, 0, b.emit(Op.PtrToInt, Ty.I64, [b.addressOf(place)]));
  }

  /** What `lower` declares is visible as far as it gets. */
  scope(lower: () => void): void {
    const outer = this.open.length;
    lower();
    for (const variable of this.open.splice(outer)) variable.lastLine = this.b.furthestLine;
  }

  global(name: string, type: Type, storage: string): void {
    this.notes.entries.add(dwarfGlobal(this.b.symbols, name, dwarfType(this.b.symbols, type), storage));
  }
}

/** An interface is about to hold this type. */
export function noteDynamicType({ fn, symbols }: Builder, type: Type): void {
  fn.debugging?.entries.add(dwarfDynamicType(symbols, type));
}

export function noteRuntimeRecords({ fn, symbols }: Builder): void {
  fn.debugging = { bodyStart: fn.pos, variables: [], entries: new Set(runtimeEntries(symbols)) };
}
