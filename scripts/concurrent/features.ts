// The functions of library/, by the feature of the runtime that they use. A program has only some of the features, since
// a few that meet often find more than many that seldom do.

export interface Feature {
  /** Each is a `step`. */
  readonly actions?: readonly string[];
  /** Each takes a worker, a step and an item, and calls the step once. */
  readonly ways?: readonly string[];
  readonly services?: readonly string[];
  readonly needsC?: boolean;
}

/** Every program has these. */
export const stores: readonly string[] = [
  ...["swapField", "swapMedium", "swapLarge", "swapCapture", "swapInMap", "swapBoxed", "swapBundle", "shiftSlice"],
  ...["passQueue", "swapGlobal", "swapAtomic", "swapShared", "buildList", "buildList", "yield"],
];

export const features: Readonly<Record<string, Feature>> = {
  "system calls": { actions: ["shortCall", "blockingCall", "blockingCall", "throughFile"] },
  descriptors: { actions: ["throughPipe"] },
  "child processes": { actions: ["throughChild"] },
  "calls of C": { actions: ["shortCallOfC", "blockingCallOfC", "storeFromC", "storeFromC"], needsC: true },
  "calls from C": { ways: ["inCallback", "inCallback", "onThreadOfC", "panicThroughC"], needsC: true },
  "locked threads": { ways: ["onLockedThread"] },
  channels: { actions: ["swapBuffered", "broadcast"], ways: ["inGoroutine"] },
  select: { actions: ["selectAmongMany", "meet"], ways: ["viaSelect"] },
  locks: { actions: ["contend"], ways: ["underCondition"] },
  timers: { actions: ["sleep", "juggleTimers"], ways: ["afterTimer"] },
  coroutines: { ways: ["pulled"] },
  panics: { ways: ["throughPanic", "throughFault", "throughGoexit"] },
  "deep stacks": { ways: ["deep"] },
  "loops without calls": { actions: ["spin"] },
  finalizers: { ways: ["withFinalizer", "withCleanup"] },
  "weak pointers": { actions: ["leaveStore", "raidStore"], ways: ["withWeak"], services: ["serveStores"] },
  pools: { actions: ["swapPooled"] },
  reflect: { actions: ["swapReflected"], ways: ["reflected"] },
  unsafe: { actions: ["swapAsIntegers"] },
  signals: { services: ["serveSignals"] },
  profiling: { ways: ["labelled"], services: ["profile"] },
  inspection: { services: ["inspect"] },
  tracing: { services: ["traceExecution"] },
  "changes of GOMAXPROCS": { services: ["changeProcessors"] },
  "forced collections": { services: ["forceCollections"] },
};
