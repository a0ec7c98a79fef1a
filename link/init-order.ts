// The order in which packages are initialised: repeatedly, the first by import path whose imports are all done.
// As with gc, a package that has nothing to initialise, itself or through its imports, holds no other package back.

export interface InitPackage {
  readonly path: string;
  readonly imports: readonly string[];
  /** The symbol of its initialiser. */
  readonly init: string | null;
}

/** Takes packages with each after its imports. The runtime and its imports come first: all the others rely on them. */
export function orderInitialisers(packages: readonly InitPackage[]): string[] {
  const waiting = new Set<string>();
  for (const { path, imports, init } of packages) {
    if (init !== null || imports.some((imported) => waiting.has(imported))) waiting.add(path);
  }
  const early = new Set(["runtime"]);
  for (const { path, imports } of packages.toReversed()) {
    if (early.has(path)) for (const imported of imports) early.add(imported);
  }

  const sorted = packages.filter(({ path }) => waiting.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const remaining = [...sorted.filter(({ path }) => early.has(path)), ...sorted.filter(({ path }) => !early.has(path))];
  const initialisers: string[] = [];
  while (remaining.length > 0) {
    const first = remaining.findIndex(({ imports }) => !imports.some((imported) => waiting.has(imported)));
    const [{ path, init }] = remaining.splice(first, 1);
    waiting.delete(path);
    if (init !== null) initialisers.push(init);
  }
  return initialisers;
}
