// Chooses one definition of each symbol and marks those that a program can reach. The system linker cannot do this:
// a descriptor names all of its methods, and only we know that no interface call or reflection will ask for one.

import { type LinkPackage, SymbolFlag, stringAt } from "./graph.ts";

/** A program that cannot be linked, which `//go:linkname` makes possible. */
export class LinkError extends Error {}

export interface Roots {
  readonly always: readonly string[];
  /** What a symbol outside the Go packages refers to, which counts only if that symbol is reached. */
  readonly edges: ReadonlyMap<string, readonly string[]>;
}

export interface LinkInput {
  /** Of shared definitions, the earliest is linked. */
  readonly packages: readonly LinkPackage[];
  readonly roots: Roots;
  /** Symbols that the link step defines, in place of any package's definition. */
  readonly generated: ReadonlySet<string>;
  /** Whether C or assembly defines a symbol. */
  isNative(symbol: string): boolean;
}

export interface Reached {
  /** For each package, the ascending indexes of the symbols that it must supply. */
  readonly live: readonly (readonly number[])[];
  readonly names: ReadonlySet<string>;
}

interface Definition {
  readonly pkg: LinkPackage;
  readonly index: number;
  live: boolean;
}

export function findReached(input: LinkInput): Reached {
  const definitions = chooseDefinitions(input);
  const marker = new Marker(input, definitions);
  for (const root of input.roots.always) marker.reach(root, null);
  marker.drain();

  const live = new Map(input.packages.map((pkg): [LinkPackage, number[]] => [pkg, []]));
  for (const { pkg, index } of marker.marked) live.get(pkg)?.push(index);
  return { live: [...live.values()].map((indexes) => indexes.sort((a, b) => a - b)), names: marker.names };
}

function chooseDefinitions({ packages, generated }: LinkInput): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const pkg of packages) {
    const { names, flags } = pkg.symbols;
    for (let index = 0; index < names.length; index++) {
      const earlier = definitions.get(names[index]);
      if (earlier !== undefined) {
        const mayYield = (earlier.pkg.symbols.flags[earlier.index] & SymbolFlag.Shared) !== 0;
        // Of the declarations of a variable that `//go:linkname` joins, its own package's has the true type.
        const isOwnData = flags[index] === SymbolFlag.Shared && names[index].startsWith(`${pkg.path}.`);
        if (flags[index] & SymbolFlag.Shared && !(mayYield && isOwnData)) continue;
        if (!mayYield) {
          throw new LinkError(`${names[index]} is defined in both package ${earlier.pkg.path} and package ${pkg.path}`);
        }
      }
      definitions.set(names[index], { pkg, index, live: false });
    }
  }
  for (const name of generated) definitions.delete(name);
  return definitions;
}

/** A method in a live table that nothing has asked for yet. */
interface Candidate {
  readonly target: string;
  readonly table: string;
}

class Marker {
  readonly names = new Set<string>();
  /** Also the work list: those from `scanned` on have references still to follow. */
  readonly marked: Definition[] = [];
  private scanned = 0;
  private readonly calledKeys = new Set<string>();
  private readonly waitingForKey = new Map<string, Candidate[]>();
  private readonly waitingForReflection: Candidate[] = [];
  private reflects = false;

  constructor(
    private readonly input: LinkInput,
    private readonly definitions: ReadonlyMap<string, Definition>,
  ) {}

  reach(name: string, from: string | null): void {
    const definition = this.definitions.get(name);
    if (definition === undefined ? this.names.has(name) : definition.live) return;
    this.names.add(name);
    if (definition !== undefined) {
      definition.live = true;
      this.marked.push(definition);
    } else if (!this.input.generated.has(name) && !this.input.isNative(name)) {
      throw new LinkError(`${from ?? "the runtime"} refers to ${name}, which is not defined`);
    }
    for (const target of this.input.roots.edges.get(name) ?? []) this.reach(target, name);
  }

  drain(): void {
    while (this.scanned < this.marked.length) {
      const { pkg, index } = this.marked[this.scanned++];
      const name = pkg.symbols.names[index];
      for (const target of pkg.graph.references[index]) this.reach(stringAt(pkg, target), name);
      for (const key of pkg.graph.methodKeys[index] ?? []) this.callMethod(stringAt(pkg, key));
      for (const [target, key, exported] of pkg.graph.methods[index] ?? []) {
        this.offerMethod({ target: stringAt(pkg, target), table: name }, stringAt(pkg, key), exported);
      }
      if (pkg.symbols.flags[index] & SymbolFlag.ReflectsMethods) this.reflectOnMethods();
    }
  }

  private offerMethod(candidate: Candidate, key: string, exported: boolean): void {
    if (this.calledKeys.has(key) || (exported && this.reflects)) {
      this.reach(candidate.target, candidate.table);
      return;
    }
    const waiting = this.waitingForKey.get(key);
    if (waiting === undefined) this.waitingForKey.set(key, [candidate]);
    else waiting.push(candidate);
    if (exported) this.waitingForReflection.push(candidate);
  }

  private callMethod(key: string): void {
    if (this.calledKeys.has(key)) return;
    this.calledKeys.add(key);
    for (const { target, table } of this.waitingForKey.get(key) ?? []) this.reach(target, table);
  }

  private reflectOnMethods(): void {
    if (this.reflects) return;
    this.reflects = true;
    for (const { target, table } of this.waitingForReflection) this.reach(target, table);
  }
}
