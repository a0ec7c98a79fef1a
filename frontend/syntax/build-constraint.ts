// The language version that a `//go:build` line implies. `go list` has already parsed the line, bounded its size and
// found that it holds. Each tag is taken to be independent of the others, as in go/build/constraint.

const unknown = -1;

/** The least N for which the constraint can hold only with go1.N, or null if it can hold with any release. */
export function minorOfConstraint(text: string): number | null {
  const tokens = text.match(/&&|\|\||[!()]|[^\s!()&|]+/g) ?? [];
  let next = 0;

  // Under a negation the two operators trade places, and a release tag sets no least version.
  function chain(operator: "||" | "&&", negated: boolean): number {
    const combine = (operator === "&&") !== negated ? Math.max : Math.min;
    const operand = () => (operator === "||" ? chain("&&", negated) : term(negated));
    let minor = operand();
    while (tokens[next] === operator) {
      next++;
      minor = combine(minor, operand());
    }
    return minor;
  }

  function term(negated: boolean): number {
    const token = tokens[next++] ?? "";
    if (token === "!") return term(!negated);
    if (token === "(") {
      const minor = chain("||", negated);
      next++;
      return minor;
    }
    const release = negated ? null : /^go1(?:\.(\d+))?$/.exec(token);
    return release === null ? unknown : Number(release[1] ?? 0);
  }

  const least = chain("||", false);
  return least === unknown ? null : least;
}
