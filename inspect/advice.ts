// The changes that spare an allocation. tests/inspect/programs/advice has, under each name, a benchmark that gets this
// advice and one that has followed it.

export const advice = {
  inlineAway: (fn: string) => `It goes away wherever ${fn} is inlined into a caller that does not keep the result.`,
  makeInCaller: (fn: string, why: string) =>
    `${fn} is not inlined (${why}). Make the object in the caller, or in a small wrapper.`,
  callDirectly: () =>
    "Call the function directly and not through a func value or an interface, or pass a value that is made once.",
  keptByCallee: (callee: string) =>
    `${callee} keeps it. Pass a value that is made once, or have ${callee} keep a copy.`,
  captureCopy: (name: string) =>
    `If the closure need not see later assignments, capture a copy of ${name}: a copy lives in the funcval.`,
  captureParts: (name: string) => `Capture only the parts of ${name} that the closure needs: they can be copied.`,
  joinCaptures: (names: string) => `Make ${names} fields of one struct, to allocate them as one.`,
  captureNothing: () => "A literal that captures nothing needs no object: pass what it uses as arguments.",
  outOfLoop: () => "Make it once, before the loop, or do not keep it from one iteration to the next.",
  deferOnce: () => "Move the body of the loop into a function, where the defer runs once.",
  shrink: () => "Give it a small constant size, or make it once and reuse it.",
  reserve: () => "Give the slice enough capacity beforehand, or keep its array for the next time.",
  appendBytes: () => "Append to a byte slice that is reused.",
  keepBytes: () => "Work on the bytes or the string as they are: packages bytes and strings have the same functions.",
  concreteType: () => "Pass it by its own type, or put a pointer to a value that is made once in the interface.",
  clearMap: () => "Keep the map for the next time, and empty it with clear.",
  reuse: () => "Make it once and reuse it, as a field or from a sync.Pool, or keep it by value.",
  callLess: (fn: string) =>
    `It is made inside ${fn}. Keep what that gives for the next time, or use a form of it that fills your own buffer.`,
};
