// The names of gc's runtime that can have no meaning in ours, with the reason that an error gives.

const words = (text: string): string[] => text.trim().split(/\s+/);
const within = (prefix: string, names: string): string[] => words(names).map((name) => prefix + name);

const groups: readonly (readonly [reason: string, names: readonly string[]])[] = [
  [
    "it is how gc's runtime starts C, and funcval's has another way",
    [
      ...within(
        "_cgo_",
        "bindm call_symbolizer_function call_traceback_function callers getstackbound init mmap munmap",
      ),
      ...within("_cgo_", "notify_runtime_init_done pthread_key_created set_traceback_functions sigaction"),
      ...within("_cgo_", "sys_thread_create thread_start yield"),
      ...within("runtime.", "_cgo_panic_internal _cgo_setenv _cgo_unsetenv asmcgocall cgocallback"),
      ...within("runtime.", "extraMInUse set_crosscall2"),
    ],
  ],
  [
    "it belongs to the tables of gc's linker, and funcval has tables of its own",
    ["plugin.lastmoduleinit", ...within("runtime.", "doInit firstmoduledata lastmoduledatap moduledataverify1")],
  ],
  [
    "it is for machine code that uses gc's stacks and registers",
    within(
      "runtime.",
      "abort gcWriteBarrier2 load_g spillArgs unspillArgs mayMoreStackMove mayMoreStackPreempt mcall morestack_noctxt morestackc setsigsegv",
    ),
  ],
  [
    "it is inner state of gc's runtime, which funcval's keeps in another form",
    within("runtime.", "netpollWaiters sched vdsoClockgettimeSym vdsoGettimeofdaySym"),
  ],
  [
    "funcval's runtime has a function of that name with other parameters",
    within("runtime.", "chanrecv chansend concatstrings makechan selectgo startTheWorld stopTheWorld unsafeslice"),
  ],
  [
    "it feeds the block or mutex profile in gc's units, which funcval's do not use",
    ["runtime.blockevent", "sync.event"],
  ],
  [
    "it belongs to a GOEXPERIMENT that funcval lacks",
    [
      ...within("arena.runtime_arena_", "arena_Free arena_New arena_Slice heapify newArena"),
      ...within("crypto/internal/boring", ".runtime_arg0 /bcache.registerCache"),
      ...within("runtime/secret.", "appendSignalStacks count dec eraseSecrets getStack inc"),
    ],
  ],
  [
    "gc keeps it for a package of the standard library that does not use it on Linux",
    ["internal/poll.runtime_pollWaitCanceled", ...within("internal/synctest.", "acquire inBubble release")],
  ],
];

export const refusedNames: ReadonlyMap<string, string> = new Map(
  groups.flatMap(([reason, names]) => names.map((name) => [name, reason] as const)),
);
