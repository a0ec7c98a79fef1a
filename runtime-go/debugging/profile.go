// Labels, and the rest of what runtime/pprof asks.

package runtime

import (
	"internal/profilerecord"
	"internal/stringslite"
	"unsafe"
)

// A StackRecord is a stack, ended by a zero if it is short.
type StackRecord struct {
	Stack0 [32]uintptr
}

func untilZero(stack []uintptr) []uintptr {
	for i, pc := range stack {
		if pc == 0 {
			return stack[:i]
		}
	}
	return stack
}

func (r *StackRecord) Stack() []uintptr { return untilZero(r.Stack0[:]) }

// ThreadCreateProfile gives a record for each thread, without a stack.
func ThreadCreateProfile(p []StackRecord) (n int, ok bool) { return recordThreads(p) }

func pprof_threadCreateInternal(p []profilerecord.StackRecord) (int, bool) { return recordThreads(p) }

func recordThreads[Record any](p []Record) (n int, ok bool) {
	if n = sched.threadCount; n <= len(p) {
		clear(p[:n])
	}
	return n, n <= len(p)
}

func pprof_makeProfStack() []uintptr              { return make([]uintptr, profiledFrames) }
func pprof_fpunwindExpand(to, from []uintptr) int { return copy(to, from) }

//go:linkname pprofSetLabels runtime/pprof.runtime_setProfLabel
func pprofSetLabels(labels unsafe.Pointer) {
	raceSync(getg(), raceMerge, &raceThroughLabels)
	getg().labels = labels
}

//go:linkname pprofLabels runtime/pprof.runtime_getProfLabel
func pprofLabels() unsafe.Pointer { return getg().labels }

//go:linkname pprofCyclesPerSecond runtime/pprof.runtime_cyclesPerSecond
func pprofCyclesPerSecond() int64 { return 1e9 }

//go:linkname pprofStartLine runtime/pprof.runtime_FrameStartLine
func pprofStartLine(frame *Frame) int {
	switch s, _ := findScope(frame.PC); {
	case s == nil:
		return 0
	case s.hasCaller():
		return s.firstLine()
	}
	return int(findFunction(frame.PC % inlineLevel).line)
}

//go:linkname pprofSymbolName runtime/pprof.runtime_FrameSymbolName
func pprofSymbolName(frame *Frame) string { return frame.Function }

func isProfileWriter(pc uintptr) bool {
	s, _ := findScope(pc - 1)
	return s != nil && stringslite.HasPrefix(s.symbol(), "runtime/pprof.")
}

// pprofExpandInlined completes a stack that was cut within a chain of inlined calls.
//
//go:linkname pprofExpandInlined runtime/pprof.runtime_expandFinalInlineFrame
func pprofExpandInlined(stack []uintptr) []uintptr {
	if len(stack) == 0 {
		return stack
	}
	calls := callStack{pc: stack[len(stack)-1]}
	calls.next()
	for pc := calls.next(); pc != 0; pc = calls.next() {
		stack = append(stack[:len(stack):len(stack)], pc)
	}
	return stack
}
