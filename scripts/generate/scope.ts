// Where generation stands: the variables in reach, and what the present statement has read so far. The files in forms/
// each list ways to write an expression or a statement, and come back here for the parts.

import { assignments } from "./forms/assignments.ts";
import { closures } from "./forms/closures.ts";
import { control } from "./forms/control.ts";
import { changingCall, orderings } from "./forms/effects.ts";
import { functions } from "./forms/functions.ts";
import { arithmetic, constant, numberForms } from "./forms/numbers.ts";
import { panics } from "./forms/panics.ts";
import { placeOf } from "./forms/places.ts";
import { unsafeForms, unsafeStatements } from "./forms/unsafe.ts";
import { valueForms } from "./forms/values.ts";
import { expression, statement } from "./marks.ts";
import type { Random } from "./random.ts";
import { integerTypes, stateFields } from "./types.ts";

export interface Variable {
  /** A name, or a path of fields. */
  readonly name: string;
  readonly type: string;
  /** Nothing may change it: a loop's counter, for example. */
  readonly isFixed?: boolean;
}

/** Ways to write something, by weight. */
export type Forms = readonly (readonly [weight: number, write: (s: Scope) => string])[];

/** What all the scopes of one program share. */
export interface Draft {
  readonly random: Random;
  readonly declarations: string[];
  names: number;
  /** Roughly how many more expressions and statements it may have. */
  room: number;
}

const simpleStatements: readonly (readonly [number, Forms])[] = [
  [5, assignments],
  [4, arithmetic],
  [5, orderings],
  [1, unsafeStatements],
];
const allStatements = [...simpleStatements, [5, control], [4, closures], [2, panics], [1, functions]] as const;
const deepestBlock = 3;

export class Scope {
  readonly random: Random;
  /** What the statement has mentioned so far, which a call further to its right may change. */
  operands: Variable[] = [];
  /** Whether any operand of the statement may be such a call. */
  private hasEffects = false;
  private depth = 2;

  constructor(
    readonly draft: Draft,
    readonly variables: Variable[],
    private readonly nesting = 0,
    /** The statements that may leave this block. */
    readonly exits: readonly string[] = [],
  ) {
    this.random = draft.random;
  }

  name(prefix = "v"): string {
    return `${prefix}${this.draft.names++}`;
  }

  /** Never a constant, so that nothing overflows at compile time. */
  of(type: string, depth = this.depth): string {
    const { random } = this;
    if (this.hasEffects && this.operands.length > 0 && random.oneIn(5)) return this.call(type);
    const isLeaf = depth <= 0 || random.oneIn(4);
    const forms = isLeaf ? [] : [...numberForms(type), ...valueForms(type), ...unsafeForms(type)];
    return this.part(type, depth - 1, () => (forms.length === 0 ? this.place(type, false) : this.write(forms)));
  }

  /** Where a constant may stand. */
  operand(type: string, depth = this.depth): string {
    return integerTypes.includes(type) && this.random.oneIn(3) ? constant(this, type) : this.of(type, depth);
  }

  /** A call that changes the operands before it. */
  call(type: string): string {
    return this.part(type, 0, () => changingCall(this, type));
  }

  /** Something addressable. */
  place(type: string, isWritten = true): string {
    return placeOf(this, type, isWritten);
  }

  /** Whether the expression may grow another level. */
  get hasDepth(): boolean {
    return this.depth >= 0;
  }

  private part(type: string, depth: number, write: () => string): string {
    const outer = this.depth;
    this.draft.room--;
    this.depth = depth;
    const text = write();
    this.depth = outer;
    // Only what the prelude has a value of can be replaced.
    return type in stateFields ? expression(type, text) : text;
  }

  write(forms: Forms): string {
    return this.random.weighted(forms)(this);
  }

  /** With operands that are little more than variables. */
  shallow(forms: Forms): string {
    return this.part("", this.random.oneIn(4) ? 1 : 0, () => this.write(forms));
  }

  /** The variable is in reach from the next statement on. */
  declare(type: string, value: string): string {
    const name = this.name();
    this.variables.push({ name, type });
    return `var ${name} ${type} = ${value}; _ = ${name}`;
  }

  statement(forms?: Forms): string {
    const isSimple = this.draft.room <= 0 || this.nesting >= deepestBlock;
    this.draft.room -= 2;
    this.operands = [];
    this.hasEffects = this.random.oneIn(4);
    return statement(this.write(forms ?? this.random.weighted(isSimple ? simpleStatements : allStatements)));
  }

  inner(declared: readonly Variable[] = [], exits = this.exits): Scope {
    return new Scope(this.draft, [...this.variables, ...declared], this.nesting + 1, exits);
  }

  /** For a function that is declared outside this one. */
  apart(params: readonly Variable[]): Scope {
    return new Scope(this.draft, [...params], this.nesting + 1);
  }

  /** Some statements, and then a look at what they declared. */
  statements(most = 2): string {
    const known = this.variables.length;
    return this.random.some(1, most, () => this.statement()).join("") + this.observe(this.variables.slice(known));
  }

  block(declared: readonly Variable[] = [], exits = this.exits): string {
    return `{\n${this.inner(declared, exits).statements()}}`;
  }

  observe(variables: readonly Variable[]): string {
    return variables.map(({ name }) => statement(`see(${name})`)).join("");
  }
}
