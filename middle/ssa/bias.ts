// The probability of a branch is kept as a bias: the logarithm of its odds, as a whole number. It is 0 for even odds, and
// is negated when the successors change places.

/** So much bias doubles the odds. */
export const biasPerDoubling = 4;

export const biases = {
  /** 128 to 1, which is what the compiler means when it says that a way is unlikely. */
  sure: 28,
  /** From 50 to 1, the other way is cold: it is placed last, and pays for its own spills. */
  cold: 23,
  /** From 16 to 1, the processor will predict the branch. */
  predictable: 16,
};

const compute = (bias: number): number => 1 / (1 + 2 ** (-bias / biasPerDoubling));
const probabilities = Float64Array.from({ length: 2 * biases.sure + 1 }, (_, at) => compute(at - biases.sure));

export const probabilityOf = (bias: number): number =>
  Math.abs(bias) <= biases.sure ? probabilities[(bias | 0) + biases.sure] : compute(bias);

export function biasOf(probability: number, limit = biases.sure): number {
  const bias = Math.round(biasPerDoubling * Math.log2(probability / (1 - probability)));
  return Math.max(-limit, Math.min(bias, limit)) | 0;
}
