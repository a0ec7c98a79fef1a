// Selects an operation on vectors from its lines in the target's table.

import type { Value } from "../../middle/ssa/ir.ts";
import { isVectorTy, Op, sizeOfTy, type Ty, vectorTy } from "../../middle/ssa/ops.ts";
import { immediateRange, type Lane, laneOf, operationOf, resultLaneOf, Simd, simdName } from "../../middle/ssa/simd.ts";
import type { Printer } from "../emit/printer.ts";
import { Bank, type Location, Move, type Operand, type Print, Role } from "../machine.ts";
import type { Selector } from "./selector.ts";

/** What a row may depend on. */
export interface Form {
  readonly lane: Lane;
  readonly to: Lane;
  /** The bytes of the widest vector. */
  readonly size: number;
  /** The last operand, unsigned, if it is a constant. */
  readonly constant: bigint | null;
}

/**
 * Instructions, with semicolons between them. `{x}`, `{y}` and `{w}` are the operands, `{z}` the result, and `{t}` and
 * `{u}` temporary vectors. A size in bytes may follow the letter. In upper case the operand may be memory, and after `k`
 * it is a mask in the target's own form. `#i` is the constant, `*` names the lanes, and `{Z}` is a plain `{z}`. The result is written after all
 * operands are read, unless the first instruction is as `z=x`: it then starts as a copy of that operand.
 *
 * A row may choose by a lane's name, its family or `integer`, in that order, or by anything else of the form.
 */
export type Row = string | ((form: Form) => Row | undefined) | { readonly [lanes: string]: Row | undefined };

export type Spell = (out: Printer) => string;

export interface SimdSelection {
  /** What the assembler must be told before a function with vectors. */
  readonly heading: string;
  readonly table: Readonly<Partial<Record<Simd, Row>>>;
  /** Their first operand is the address. */
  readonly maskedLoad?: Row;
  readonly maskedStore?: Row;
  laneName(lane: Lane): string;
  /** `size` is the one that the row gives, if any. */
  registerName(register: Location, type: Ty, size: number | null): string;
  /** Null unless the instruction can take the value from memory. For an address, that memory. */
  memory?(s: Selector, value: Value, role: Role): Spell | null;
  /** Gives what must be printed before the lines, for the mask to be there. */
  mask?(s: Selector, value: Value, lane: Lane, role: Role): readonly [Print, name: string];
}

const commuting = new Set([Simd.And, Simd.Or, Simd.Xor, Simd.Add, Simd.Mul, Simd.MulAdd, Simd.Equal, Simd.NotEqual]);

/** Undefined where the row has nothing for the form. */
export function rowText(simd: SimdSelection, row: Row | undefined, form: Form): string | undefined {
  if (row === undefined) return undefined;
  if (typeof row === "function") return rowText(simd, row(form), form);
  const { lane, constant } = form;
  if (typeof row === "string") return row.replaceAll("*", simd.laneName(lane)).replaceAll("#i", `${constant}`);
  return rowText(simd, row[lane.name] ?? row[lane.family] ?? (lane.isFloat ? undefined : row.integer), form);
}

function linesFor(simd: SimdSelection, { op, aux, type, args }: Value): [lines: string, size: number] {
  const last = args[args.length - 1];
  const size = Math.max(...[type, ...args.map((arg) => arg.type)].map(sizeOfTy));
  // An immediate is out of range only after a check that always fails.
  const range = BigInt(immediateRange(operationOf(aux), laneOf(aux))) || 1n << 64n;
  const constant = last.op === Op.Const ? BigInt.asUintN(8 * sizeOfTy(last.type), last.bits) % range : null;
  const row = op === Op.Simd ? simd.table[operationOf(aux)] : op === Op.MaskedLoad ? simd.maskedLoad : simd.maskedStore;
  const lines = rowText(simd, row, { lane: laneOf(aux), to: resultLaneOf(aux), size, constant });
  if (lines === undefined) throw new Error(`no instruction does ${simdName(aux)} on ${size} bytes`);
  return [lines, size];
}

const placeholder = /\{(k?)([xywztuXYW])(\d*)\}/g;

export function selectSimd(s: Selector, value: Value): void {
  const { simd, printing } = s.target;
  const [text, widest] = linesFor(simd, value);
  const [, tied, lines] = /^(?:z=(\w)(?:; |$))?(.*)$/.exec(text) ?? [];
  const isInMemory = (arg: Value) => arg.op === Op.Const || s.canAbsorb(arg, Op.Load);
  const [x, y, w] = value.args;
  const swaps = value.op === Op.Simd && commuting.has(operationOf(value.aux)) && isInMemory(x) && !isInMemory(y);
  const args: Record<string, Value> = swaps ? { x: y, y: x, w } : { x, y, w };
  // Temporaries never share a register with an operand.
  const role = tied === undefined ? Role.Use : Role.LateUse;

  const registers = new Map<string, Operand>(tied === undefined ? [] : [[tied, s.use(args[tied])]]);
  const spellings = new Map<string, Spell>();
  const preludes: Print[] = [];
  for (const [whole, isMask, letter, size] of lines.matchAll(placeholder)) {
    if (spellings.has(whole)) continue;
    const name = letter.toLowerCase();
    const arg = args[name];
    const memory = name === letter ? null : (simd.memory?.(s, arg, role) ?? null);
    if (memory !== null) spellings.set(whole, memory);
    else if (isMask && simd.mask !== undefined) {
      const [prelude, register] = simd.mask(s, arg, laneOf(value.aux), role);
      preludes.push(prelude);
      spellings.set(whole, () => register);
    } else {
      const operand =
        registers.get(name) ?? (name === "z" ? s.def(value) : arg ? s.read(arg, role) : s.temporary(Bank.Float));
      const type = name === "z" ? value.type : (arg?.type ?? vectorTy(widest));
      registers.set(name, operand);
      spellings.set(whole, () => simd.registerName(operand.location, type, size === "" ? null : Number(size)));
    }
  }
  const copy = tied === undefined ? null : [registers.get(tied), registers.get("z") ?? s.def(value)];

  s.emit((out) => {
    for (const prelude of preludes) prelude(out);
    const [from, to] = copy ?? [];
    if (from !== undefined && to !== undefined && from.location !== to.location)
      printing.moveVector(
        out,
        new Move(from.value, from.location, to.location),
        isVectorTy(value.type) ? sizeOfTy(value.type) : 16,
      );
    for (const line of lines === "" ? [] : lines.split("; ")) {
      const [mnemonic] = line.split(" ", 1);
      const operands = line.slice(mnemonic.length + 1).split(/, ?/);
      out.emit(
        mnemonic,
        ...operands.map((operand) =>
          operand.replace(placeholder, (whole) => `${spellings.get(whole)?.(out)}`).replace("{Z}", "{z}"),
        ),
      );
    }
  }).overwrites = tied !== undefined;
}
