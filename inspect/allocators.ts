// The runtime's functions that compiled code calls to get memory, in our runtime and in gc's.

/** The allocator itself, in Go or in C. Every heap object comes from one of these. */
export const isAllocator = (symbol: string): boolean =>
  /^(runtime\.(alloc($|[A-Z])|newobject$|mallocgc)|fv_(alloc|refill))/.test(symbol);

/** Whether a call counts in the measure `allocs`, which does not follow calls. Stored baselines rely on what counts. */
export const isAllocatingCall = (symbol: string): boolean =>
  isAllocator(symbol) ||
  /^runtime\.(make(slice|map|chan)|growslice|mapassign|mapPlacePair|newproc$|concat(string|byte)|(slice(byte|rune)tostring|intstring)$|stringtoslice(byte|rune)|convT|moveSlice|deferproc(at)?$)/.test(
    symbol,
  );
