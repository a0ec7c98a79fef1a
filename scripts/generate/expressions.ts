// Random Go expressions. None has an effect other than a panic, so the order of evaluation cannot matter.

import type { Random } from "./random.ts";

export const integerTypes = ["int", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"];
export const floatTypes = ["float32", "float64"];
export const valueTypes = [
  ...integerTypes,
  ...floatTypes,
  "int",
  "int",
  "int",
  "bool",
  "string",
  "Pair",
  "Big",
  "[]int",
  "Shape",
];

export interface Variable {
  readonly name: string;
  readonly type: string;
  /** A loop's counter, which must reach its end. */
  readonly isFixed?: boolean;
}

const widthOf = (type: string) => Number(/\d+/.exec(type)?.[0] ?? 64);

export class Expressions {
  constructor(
    private readonly random: Random,
    private readonly variables: readonly Variable[],
  ) {}

  /** Something that can be assigned to, or null. Recent variables are the likeliest. */
  place(type: string, isWritten: boolean): string | null {
    const parts: Record<string, Record<string, string>> = {
      Pair: { int16: ".a", float64: ".b", uint8: ".c" },
      Big: { int: `.cells[${this.random.below(17)}]`, Pair: ".pair" },
    };
    const found = this.variables.flatMap(({ name, type: own, isFixed }) => {
      if (isWritten && isFixed) return [];
      return own === type
        ? [name]
        : own === `*${type}`
          ? [`(*${name})`]
          : parts[own]?.[type]
            ? [name + parts[own][type]]
            : [];
    });
    return found.length === 0 ? null : this.random.pick(this.random.oneIn(2) ? found.slice(-3) : found);
  }

  constant(type: string): string {
    const { random } = this;
    const width = BigInt(widthOf(type));
    const edge = 1n << BigInt(random.below(Number(width) + 1));
    const size = random.oneIn(2) ? BigInt(random.below(12)) : edge + BigInt(random.below(3) - 1);
    const bits = random.oneIn(3) ? -size : size;
    return String(type.startsWith("u") ? BigInt.asUintN(Number(width), bits) : BigInt.asIntN(Number(width), bits));
  }

  /** Never a constant, so nothing overflows at compile time. */
  of(type: string, depth = 3): string {
    const place = this.place(type, false);
    if (place !== null && (depth <= 0 || this.random.oneIn(3))) return place;
    const next = (other = type) => this.of(other, depth - 1);
    const { random } = this;
    // The optimiser folds what is made of `id`, and must generate code for what is made of `opaque`.
    const leaf = `${random.oneIn(3) ? "id" : "opaque"}[${type}]`;
    if (integerTypes.includes(type)) return depth <= 0 ? `${leaf}(${this.constant(type)})` : this.integer(type, next);
    if (floatTypes.includes(type)) {
      if (depth <= 0) return `${leaf}(${random.below(2000) / 8 - 100})`;
      if (random.oneIn(3)) return `${type}(${next(random.pick([...integerTypes, ...floatTypes]))})`;
      // The conversion forbids fusing the product into a sum.
      return random.oneIn(6) ? `(- ${next()})` : `${type}(${next()} ${random.pick(["+", "-", "*", "/"])} ${next()})`;
    }
    switch (type) {
      case "bool":
        return depth <= 0 ? `id(${random.oneIn(2)})` : this.condition(next);
      case "string":
        if (depth <= 0 || random.oneIn(2)) return `id("${random.pick(["", "a", "ab", "héllo"])}")`;
        return random.oneIn(3) ? `string(rune(${next("uint8")}))` : `short(${next()} + ${next()})`;
      case "Pair":
        return `(Pair{${next("int16")}, ${next("float64")}, ${next("uint8")}})`;
      case "Big":
        return `(Big{pair: ${next("Pair")}, cells: [17]int{${random.below(17)}: ${next("int")}}})`;
      case "[]int":
        if (place !== null && random.oneIn(3)) return `${place}[${next("int")}&1:]`;
        return `[]int{${Array.from({ length: 2 + random.below(4) }, () => this.of("int", 0)).join(", ")}}`;
      default:
        return `Shape(${random.pick([() => next("Pair"), () => `Count(${next("int")})`, () => `new(${next("Big")})`])()})`;
    }
  }

  private integer(type: string, next: (type?: string) => string): string {
    const { random } = this;
    const operand = () => (random.oneIn(2) ? this.constant(type) : next());
    const forms = [
      () => `(${next()} ${random.pick(["+", "-", "*"])} ${operand()})`,
      () => `(${next()} ${random.pick(["+", "-", "&", "|", "^", "&^"])} ${operand()})`,
      () => `(${next()} ${random.pick(["/", "%"])} ${random.oneIn(8) ? next() : `(${operand()} | 1)`})`,
      () =>
        `(${next()} ${random.pick(["<<", ">>"])} ${random.oneIn(2) ? random.below(70) : `(${next("uint8")} % 70)`})`,
      () => `(${random.pick(["-", "^"])} ${next()})`,
      () => `(${next()} ${random.pick(["/", "%"])} ${this.constant(type).replace(/^0$/, "7")})`,
      () => `${type}(${next(random.pick(integerTypes))})`,
      () => `${type}(${random.pick(integerTypes)}(${next(random.pick(integerTypes))}))`,
      () => `${random.pick(["min", "max", `larger[${type}]`])}(${next()}, ${operand()})`,
      () => `${type}(${next("Shape")}.Size())`,
      () => `${type}(${next("[]int")}[${next("int")}&${random.oneIn(4) ? 3 : 1}])`,
      () => `${type}(len(${next("string")}))`,
    ];
    return random.pick(forms)();
  }

  private condition(next: (type?: string) => string): string {
    const { random } = this;
    if (random.oneIn(4)) return random.oneIn(3) ? `!${next()}` : `(${next()} ${random.pick(["&&", "||"])} ${next()})`;
    const type = random.pick([...integerTypes, ...floatTypes, "int", "int", "int", "string", "Pair"]);
    const operator = random.pick(type === "Pair" ? ["==", "!="] : ["==", "!=", "<", "<=", ">", ">="]);
    return `(${next(type)} ${operator} ${integerTypes.includes(type) && random.oneIn(2) ? this.constant(type) : next(type)})`;
  }
}
