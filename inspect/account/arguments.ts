// What a call tells its callee, as far as that decides what the callee allocates: which function a callback is, and whether
// a flag is set or a pointer nil. Parameters are numbered by the machine's words.

/** Null if nothing is known. */
export type Operand = { readonly param: number } | { readonly constant: 0 | 1 } | { readonly func: string } | null;

/** The place is reached only if the parameter is zero, or only if it is not. */
export interface Guard {
  readonly param: number;
  readonly isZero: boolean;
}

/** A branch on whether a parameter is zero. */
export interface Test<N> {
  readonly param: number;
  readonly ifZero: N;
  readonly otherwise: N;
}

/** `nodes` are blocks or instructions, and the first is the entry. */
export function guardsOf<N extends { readonly succs: readonly N[] }>(
  nodes: readonly N[],
  tests: ReadonlyMap<N, Test<N>>,
): Map<N, Guard[]> {
  const guards = new Map<N, Guard[]>();
  const reachedIf = (param: number, isZero: boolean): Set<N> => {
    const reached = new Set([nodes[0]]);
    for (const node of reached) {
      const test = tests.get(node);
      for (const next of test?.param === param ? [isZero ? test.ifZero : test.otherwise] : node.succs)
        reached.add(next);
    }
    return reached;
  };
  for (const param of new Set(Array.from(tests.values(), (test) => test.param))) {
    const [ifZero, otherwise] = [reachedIf(param, true), reachedIf(param, false)];
    for (const node of nodes) {
      if (ifZero.has(node) !== otherwise.has(node))
        guards.set(node, [...(guards.get(node) ?? []), { param, isZero: ifZero.has(node) }]);
    }
  }
  return guards;
}

/** `given` has no parameters in it, and neither has the result. */
export const passOn = (args: readonly Operand[], given: readonly Operand[]): Operand[] =>
  args.map((arg) => (arg !== null && "param" in arg ? (given[arg.param] ?? null) : arg));

export const isReached = (guards: readonly Guard[], given: readonly Operand[]): boolean =>
  guards.every(({ param, isZero }) => {
    const value = given[param] ?? null;
    return value === null || !("constant" in value) || (value.constant === 0) === isZero;
  });

export const isZero = (operand: Operand | undefined): boolean =>
  operand != null && "constant" in operand && operand.constant === 0;
