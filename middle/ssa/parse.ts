// Reads the text form that docs/ssa.md describes and print.ts writes. It serves tests, so a mistake is a plain error
// that quotes the line.

import { floatToBits, signed } from "./bits.ts";
import {
  type AllocInfo,
  type Block,
  type CallInfo,
  Exit,
  Func,
  FuncFlag,
  Heat,
  type InlineSite,
  type Layout,
  type Payload,
  type Position,
  type Value,
} from "./ir.ts";
import { hasTrait, isFloatTy, Op, Trait, Ty } from "./ops.ts";
import { type Passed, type Signature, scalarSignature } from "./signature.ts";
import { parseSimdName } from "./simd.ts";

const tokenPattern = /\/\/.*|"(?:[^"\\]|\\.)*"|->|<-|-?\d[\w.]*(?:(?<=e)[+-]\d+)?|[A-Za-z_][\w.]*|\S/g;
const nowhere: Position = { file: "", line: 0, column: 0, inlined: null };

/** The tokens of one line. */
class Line {
  readonly tokens: string[];
  private at = 0;

  constructor(private readonly text: string) {
    this.tokens = (text.match(tokenPattern) ?? []).filter((token) => !token.startsWith("//"));
  }

  fail(message: string): never {
    throw new Error(`${message} in SSA line: ${this.text.trim()}`);
  }
  peek(): string {
    return this.tokens[this.at] ?? "";
  }
  next(): string {
    return this.tokens[this.at++] ?? this.fail("unexpected end");
  }
  accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.at++;
    return true;
  }
  expect(token: string): void {
    if (!this.accept(token)) this.fail(`expected ${token}, found ${this.peek()}`);
  }
  number(): number {
    const n = Number(this.next());
    return Number.isNaN(n) ? this.fail("expected a number") : n;
  }
  numbers(): number[] {
    const numbers: number[] = [];
    while (/^\d/.test(this.peek())) numbers.push(this.number());
    return numbers;
  }
  string(): string {
    return this.peek().startsWith('"') ? JSON.parse(this.next()) : this.fail("expected a string");
  }
  /** A list separated by commas, perhaps empty. */
  names(): string[] {
    if (!/^[A-Za-z_]/.test(this.peek())) return [];
    const names = [this.next()];
    while (this.accept(",")) names.push(this.next());
    return names;
  }
  member<T>(enumeration: Record<string, T | string>, name: string): T {
    const found = enumeration[name];
    return typeof found === "number" ? found : this.fail(`unknown word ${name}`);
  }
}

const isType = (token: string): boolean => /^(i8|i16|i32|i64|ptr|f32|f64|vec\d+)$/.test(token);

function parseType(line: Line): Ty {
  const name = line.next();
  return line.member<Ty>(Ty, name[0].toUpperCase() + name.slice(1));
}

function parseLayout(line: Line): Layout {
  line.expect("{");
  line.expect("size");
  const size = line.number();
  const align = line.accept("align") ? line.number() : 8;
  const stride = line.accept("stride") ? line.number() : size;
  const pointers = line.accept("pointers") ? line.numbers() : [];
  line.expect("}");
  return { size, align, pointers, stride };
}

function parseSignature(line: Line): Signature {
  let placed = false;
  const parseList = (): Passed[] => {
    const items: Passed[] = [];
    line.expect("(");
    while (!line.accept(")")) {
      if (items.length > 0) line.expect(",");
      const block = line.peek() === "{" ? parseLayout(line) : null;
      const type = block === null ? parseType(line) : Ty.Ptr;
      placed ||= line.peek() === "reg" || line.peek() === "stack";
      const register = line.accept("reg") ? line.number() : -1;
      items.push({ type, register, offset: line.accept("stack") ? line.number() : 0, block });
    }
    return items;
  };
  const params = parseList();
  const results = line.accept("->") ? parseList() : [];
  const stackSize = line.accept("stack") ? line.number() : 0;
  if (placed || stackSize > 0) return { params, results, stackSize };
  const types = (items: Passed[]): Ty[] => items.map((passed) => passed.type);
  return scalarSignature("amd64", types(params), types(results));
}

function parsePosition(line: Line): Position {
  if (!line.accept("@")) return nowhere;
  const file = line.string();
  line.expect(":");
  const row = line.number();
  line.expect(":");
  const column = line.number();
  let inlined: InlineSite | null = null;
  if (line.accept("in"))
    inlined = { wrapper: line.accept("wrapper"), callee: line.string(), firstLine: 0, call: parsePosition(line) };
  return { file, line: row, column, inlined };
}

function parseEnd(line: Line): Position {
  const pos = parsePosition(line);
  if (line.peek() !== "") line.fail(`unexpected ${line.peek()}`);
  return pos;
}

function parsePayload(line: Line, op: Op, type: Ty): Payload {
  if (hasTrait(op, Trait.Call)) {
    const callee = line.peek() === "(" ? "" : line.string();
    const signature = parseSignature(line);
    const context = line.accept("context");
    const leaks = line.accept("leaks") ? (line.next() as CallInfo["leaks"]) : "summary";
    const heat = line.accept("hot") ? Heat.Hot : line.accept("cold") ? Heat.Cold : Heat.Unknown;
    return { signature, callee, context, leaks, heat };
  }
  switch (op) {
    case Op.Const:
      if (!isFloatTy(type)) return signed(type, BigInt(line.next()));
      return line.peek().startsWith("0x") ? BigInt(line.next()) : floatToBits(type, line.number());
    case Op.Addr:
    case Op.LoadMethod:
    case Op.Check:
      return line.string();
    case Op.Move:
    case Op.Zero:
      return parseLayout(line);
    case Op.Alloc: {
      const kind = line.next() as AllocInfo["kind"];
      const name = line.string();
      return { layout: parseLayout(line), kind, name, zeroed: !line.accept("unzeroed"), pinned: line.accept("pinned") };
    }
    default:
      return null;
  }
}

class BodyParser {
  private readonly values = new Map<string, Value>();
  private readonly blocks = new Map<string, Block>();
  /** Names may be used before their definitions, so they are looked up at the end. */
  private readonly links: (() => void)[] = [];
  private readonly predLists: (() => void)[] = [];

  constructor(private readonly fn: Func) {}

  parse(lines: readonly Line[]): void {
    for (const line of lines) {
      const block = this.fn.blocks.at(-1);
      if (line.tokens.at(-1) === ":") this.parseLabel(line);
      else if (block === undefined) this.parseStorage(line);
      else if (line.tokens[1] !== "=" && line.peek() in Exit) this.parseExit(line, block);
      else this.parseValue(line, block);
    }
    for (const link of [...this.links, ...this.predLists]) link();
  }

  private parseStorage(line: Line): void {
    if (line.accept("global")) return void this.fn.globalSizes.set(line.string(), line.number());
    line.expect("slot");
    this.fn.slots.push({ size: line.number(), align: line.accept("align") ? line.number() : 8 });
  }

  private parseLabel(line: Line): void {
    const block = this.fn.newBlock(nowhere);
    define(line, this.blocks, line.next(), block);
    if (!line.accept("<-")) return;
    const preds = line.names();
    this.predLists.push(() => {
      block.preds = lookUp(line, this.blocks, preds);
    });
  }

  private parseValue(line: Line, block: Block): void {
    const name = line.tokens[1] === "=" ? line.next() : null;
    line.accept("=");
    const op = line.member<Op>(Op, line.next());
    const type = isType(line.peek()) ? parseType(line) : Ty.Void;
    const payload = parsePayload(line, op, type);
    let aux = op === Op.Simd ? (parseSimdName(line.string()) ?? line.fail("unknown operation on vectors")) : 0;
    const args = line.names();
    if (line.accept("[")) {
      aux = line.number();
      line.expect("]");
    }
    const value = this.fn.append(block, op, type, [], parseEnd(line), aux, payload);
    if (name !== null) define(line, this.values, name, value);
    this.links.push(() => {
      value.args = lookUp(line, this.values, args);
    });
  }

  private parseExit(line: Line, block: Block): void {
    const exit = line.member<Exit>(Exit, line.next());
    const controls = line.names();
    if (line.accept("[")) {
      block.table = line.numbers();
      line.expect("]");
    }
    const succs = line.accept("->") ? line.names() : [];
    if (line.accept("bias")) block.bias = line.number();
    block.pos = parseEnd(line);
    this.links.push(() => block.end(exit, lookUp(line, this.values, controls), lookUp(line, this.blocks, succs)));
  }
}

function define<T>(line: Line, table: Map<string, T>, name: string, item: T): void {
  if (table.has(name)) line.fail(`${name} is defined twice`);
  table.set(name, item);
}

function lookUp<T>(line: Line, table: Map<string, T>, names: readonly string[]): T[] {
  return names.map((name) => table.get(name) ?? line.fail(`${name} is not defined`));
}

export function parseFunc(text: string): Func {
  const [head = new Line(""), ...body] = text
    .split("\n")
    .map((line) => new Line(line))
    .filter((line) => line.tokens.length > 0);
  head.expect("func");
  const name = head.string();
  const signature = parseSignature(head);
  let flags: number = FuncFlag.None;
  while (/^[A-Z]/.test(head.peek())) flags |= head.member<FuncFlag>(FuncFlag, head.next());
  const fn = new Func(name, signature, flags, parseEnd(head));
  new BodyParser(fn).parse(body);
  return fn;
}
