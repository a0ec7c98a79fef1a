// The functions of runtime-c/scheduler/context_*.S and kernel_*.S.

package runtime

// switchContext suspends the running goroutine, clears its onThread, and resumes next.
func switchContext(next *g)

// suspended never runs. Its rules for unwinding are those of a savedContext.
func suspended()

// callOnStackOf suspends the running goroutine while fn runs as system, which is suspended too.
//
//go:noescape
func callOnStackOf(system *g, fn func())

// goroutineEntry is where a new goroutine resumes. It calls goexit.
func goroutineEntry()

// scrub zeroes the stack just below its caller and the registers that a call may change, so that no old pointer stays there.
func scrub()

// jumpToFrame abandons every frame below fp.
func jumpToFrame(fp, pc uintptr)

// wideStateSize is the room that preemptEntry needs for the vector and mask registers. It is 0 without
// AVX, whatever GODEBUG hides, and compiled code tests it too.
var wideStateSize uint32

// preemptEntry saves every register around a call of yieldWhenInterrupted.
func preemptEntry()

// entersyscall records the registers that the collector must see, and goes on to finishEntering.
func entersyscall()

// cloneThread starts a thread in threadMain, and gives its id or a negated errno.
func cloneThread(system *g, stack uintptr, id *uint32) int

// exitThread unmaps the stack that it runs on, and ends the thread.
func exitThread(stacks, size uintptr)

// trap runs the instruction that debuggers stop at.
func trap()

// signalEntry calls handleSignal as the thread's signal goroutine.
func signalEntry()

func signalReturn()

// getg and getfp are intrinsics: the running goroutine, and the caller's own frame pointer.
func getg() *g
func getfp() uintptr

// KeepAlive keeps its argument reachable, and so not finalized, up to the call.
func KeepAlive(x any)
