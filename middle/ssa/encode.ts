// Functions as strings, for export data. The format is one flat JSON array of numbers and strings, which V8 writes
// and reads natively. A name, position, layout or signature is spelled out at its first use and numbered afterwards.

import {
  type AllocInfo,
  type Block,
  type CallInfo,
  Exit,
  Func,
  Heat,
  type InlineSite,
  type Layout,
  type Payload,
  type Position,
  type Value,
} from "./ir.ts";
import { Op, opInfo, tyCount } from "./ops.ts";
import type { Passed, Signature } from "./signature.ts";

const definition = 0;

export class Encoder {
  private readonly items: (number | string)[] = [];
  private readonly numbers = new Map<unknown, number>();

  finish(): string {
    return JSON.stringify(this.items);
  }

  number(value: number): void {
    this.items.push(value);
  }

  flag(value: boolean): void {
    this.items.push(value ? 1 : 0);
  }

  bits(value: bigint): void {
    const small = Number(value);
    this.items.push(Number.isSafeInteger(small) ? small : String(value));
  }

  list<T>(elements: readonly T[], write: (element: T) => void): void {
    this.number(elements.length);
    for (const element of elements) write(element);
  }

  name(text: string): void {
    if (this.isNew(text)) this.items.push(text);
  }

  position(pos: Position): void {
    if (!this.isNew(pos)) return;
    this.name(pos.file);
    this.number(pos.line);
    this.number(pos.column);
    const site = pos.inlined;
    this.flag(site !== null);
    if (site === null || !this.isNew(site)) return;
    this.name(site.callee);
    this.flag(site.wrapper);
    this.number(site.firstLine);
    this.position(site.call);
  }

  layout(layout: Layout): void {
    if (!this.isNew(layout)) return;
    this.number(layout.size);
    this.number(layout.align);
    this.list(layout.pointers, (word) => this.number(word));
    this.number(layout.stride);
  }

  signature(signature: Signature): void {
    if (!this.isNew(signature)) return;
    this.list(signature.params, (passed) => this.passed(passed));
    this.list(signature.results, (passed) => this.passed(passed));
    this.number(signature.stackSize);
  }

  private passed({ type, register, offset, block }: Passed): void {
    this.number((register + 1) * tyCount + type);
    if (register >= 0) return;
    this.number(offset);
    this.flag(block !== null);
    if (block !== null) this.layout(block);
  }

  /** Writes a reference to `thing`, or announces the definition that the caller must then write. */
  private isNew(thing: unknown): boolean {
    const known = this.numbers.get(thing);
    this.number(known ?? definition);
    if (known === undefined) this.numbers.set(thing, this.numbers.size + 1);
    return known === undefined;
  }
}

export class Decoder {
  private readonly items: (number | string)[];
  private next = 0;
  private readonly things: unknown[] = [null];

  constructor(text: string) {
    this.items = JSON.parse(text);
  }

  number(): number {
    return this.items[this.next++] as number;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  bits(): bigint {
    return BigInt(this.items[this.next++]);
  }

  list<T>(read: () => T): T[] {
    const elements: T[] = [];
    for (let left = this.number(); left > 0; left--) elements.push(read());
    return elements;
  }

  name(): string {
    return this.shared(() => this.items[this.next++] as string);
  }

  position(): Position {
    return this.shared(() => ({
      file: this.name(),
      line: this.number(),
      column: this.number(),
      inlined: this.flag() ? this.site() : null,
    }));
  }

  layout(): Layout {
    return this.shared(() => ({
      size: this.number(),
      align: this.number(),
      pointers: this.list(() => this.number()),
      stride: this.number(),
    }));
  }

  signature(): Signature {
    return this.shared(() => ({
      params: this.list(() => this.passed()),
      results: this.list(() => this.passed()),
      stackSize: this.number(),
    }));
  }

  private site(): InlineSite {
    return this.shared(() => ({
      callee: this.name(),
      wrapper: this.flag(),
      firstLine: this.number(),
      call: this.position(),
    }));
  }

  private passed(): Passed {
    const packed = this.number();
    const type = packed % tyCount;
    const register = Math.floor(packed / tyCount) - 1;
    if (register >= 0) return { type, register, offset: 0, block: null };
    return { type, register, offset: this.number(), block: this.flag() ? this.layout() : null };
  }

  private shared<T>(read: () => T): T {
    let index = this.number();
    if (index === definition) {
      index = this.things.push(null) - 1;
      this.things[index] = read();
    }
    return this.things[index] as T;
  }
}

function encodePayload(out: Encoder, value: Value): void {
  switch (value.op) {
    case Op.Const:
      out.bits(value.bits);
      break;
    case Op.Addr:
    case Op.LoadMethod:
    case Op.Check:
      out.name(value.symbol);
      break;
    case Op.Move:
    case Op.Zero:
      out.layout(value.layout);
      break;
    case Op.Alloc:
      out.layout(value.alloc.layout);
      out.name(value.alloc.kind);
      out.name(value.alloc.name);
      out.flag(value.alloc.zeroed);
      out.flag(value.alloc.pinned);
      out.flag(value.alloc.isInMemoryForGc ?? false);
      break;
    case Op.Call:
    case Op.CallClosure:
    case Op.CallCode:
    case Op.CallC:
      out.signature(value.call.signature);
      out.name(value.call.callee);
      out.flag(value.call.context);
      out.name(value.call.leaks);
      out.number(value.call.heat ?? Heat.Unknown);
      break;
  }
}

function decodePayload(input: Decoder, op: Op): Payload {
  switch (op) {
    case Op.Const:
      return input.bits();
    case Op.Addr:
    case Op.LoadMethod:
    case Op.Check:
      return input.name();
    case Op.Move:
    case Op.Zero:
      return input.layout();
    case Op.Alloc:
      return {
        layout: input.layout(),
        kind: input.name() as AllocInfo["kind"],
        name: input.name(),
        zeroed: input.flag(),
        pinned: input.flag(),
        isInMemoryForGc: input.flag(),
      };
    case Op.Call:
    case Op.CallClosure:
    case Op.CallCode:
    case Op.CallC:
      return {
        signature: input.signature(),
        callee: input.name(),
        context: input.flag(),
        leaks: input.name() as CallInfo["leaks"],
        heat: input.number(),
      };
    default:
      return null;
  }
}

/** Values come first and their operands afterwards, since an operand may be defined later in the list. */
export function encodeFunc(fn: Func): string {
  const out = new Encoder();
  out.name(fn.name);
  out.signature(fn.signature);
  out.number(fn.flags);
  out.position(fn.pos);
  out.list(fn.slots, ({ size, align }) => {
    out.number(size);
    out.number(align);
  });
  out.list([...fn.globalSizes], ([symbol, size]) => {
    out.name(symbol);
    out.number(size);
  });

  const valueNumbers = new Array<number>(fn.valueCount);
  const blockNumbers = new Array<number>(fn.blockCount);
  let values = 0;
  let blocks = 0;
  const writeValue = (value: Value): void => {
    valueNumbers[value.id] = values++;
    out.number(value.op * tyCount + value.type);
    out.position(value.pos);
    out.number(value.aux);
    encodePayload(out, value);
  };
  out.list(fn.blocks, (block) => {
    blockNumbers[block.id] = blocks++;
    out.position(block.pos);
    out.list(block.values, writeValue);
  });

  const writeOperand = (value: Value): void => out.number(valueNumbers[value.id]);
  const writeEdge = (block: Block): void => out.number(blockNumbers[block.id]);
  for (const block of fn.blocks) {
    for (const { op, args } of block.values) {
      if (opInfo[op].arity < 0) out.number(args.length);
      for (const arg of args) writeOperand(arg);
    }
    out.number(block.exit);
    out.number(block.bias);
    out.list(block.controls, writeOperand);
    out.list(block.preds, writeEdge);
    out.list(block.succs, writeEdge);
    if (block.table !== null) out.list(block.table, (entry) => out.number(entry));
  }
  return out.finish();
}

export function decodeFunc(text: string): Func {
  const input = new Decoder(text);
  const fn = new Func(input.name(), input.signature(), input.number(), input.position());
  fn.slots = input.list(() => ({ size: input.number(), align: input.number() }));
  fn.globalSizes = new Map(input.list(() => [input.name(), input.number()]));

  const values: Value[] = [];
  for (let blocks = input.number(); blocks > 0; blocks--) {
    const block = fn.newBlock(input.position());
    for (let left = input.number(); left > 0; left--) {
      const packed = input.number();
      const op = Math.floor(packed / tyCount);
      values.push(
        fn.append(block, op, packed % tyCount, [], input.position(), input.number(), decodePayload(input, op)),
      );
    }
  }

  const readOperand = (): Value => values[input.number()];
  const readEdge = (): Block => fn.blocks[input.number()];
  for (const block of fn.blocks) {
    for (const { op, args } of block.values) {
      const { arity } = opInfo[op];
      for (let left = arity < 0 ? input.number() : arity; left > 0; left--) args.push(readOperand());
    }
    block.exit = input.number();
    block.bias = input.number();
    block.controls = input.list(readOperand);
    block.preds = input.list(readEdge);
    block.succs = input.list(readEdge);
    if (block.exit === Exit.Switch) block.table = input.list(() => input.number());
  }
  return fn;
}
