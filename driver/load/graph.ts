// Walks a build's packages, and finds them by path. Several may have one: every program is "main", and a package is compiled again with
// its test files, as is all that lies between it and its tests. No package imports two of them, so the asker decides.

interface Importer<P> {
  readonly path: string;
  readonly imports: readonly P[];
}

export class PathIndex<P extends Importer<P>> {
  private readonly byPath = new Map<string, P[]>();
  private readonly cones = new Map<P, ReadonlySet<P>>();

  add(pkg: P): void {
    if (pkg.path !== "main") this.byPath.get(pkg.path)?.push(pkg) ?? this.byPath.set(pkg.path, [pkg]);
  }

  find(path: string, from?: P): P | undefined {
    if (path === from?.path) return from;
    const all = this.byPath.get(path);
    if (all === undefined || all.length === 1 || from === undefined) return all?.[0];
    const cone = this.cones.get(from) ?? new Set(withImports([from]));
    this.cones.set(from, cone);
    return all.find((pkg) => cone.has(pkg)) ?? all[0];
  }
}

/** The packages and all that they import, each after its imports. The order depends on nothing else. */
export function withImports<P extends Importer<P>>(roots: readonly P[]): P[] {
  const ordered = new Set<P>();
  const visit = (pkg: P): void => {
    if (ordered.has(pkg)) return;
    pkg.imports.forEach(visit);
    ordered.add(pkg);
  };
  roots.forEach(visit);
  return [...ordered];
}
