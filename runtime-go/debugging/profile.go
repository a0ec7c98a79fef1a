// The goroutine profile, labels, and the rest of what runtime/pprof asks.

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

// ThreadCreateProfile gives no records.
func ThreadCreateProfile([]StackRecord) (n int, ok bool) { return 0, true }

// GoroutineProfile fills p with every goroutine's stack if there is room, and returns how many there are.
func GoroutineProfile(p []StackRecord) (n int, ok bool) {
	records := make([]profilerecord.StackRecord, len(p))
	if n, ok = pprof_goroutineProfileWithLabels(records, nil); ok {
		for i, record := range records[:n] {
			p[i] = StackRecord{}
			copy(p[i].Stack0[:], record.Stack)
		}
	}
	return n, ok
}

func pprof_goroutineProfileWithLabels(records []profilerecord.StackRecord, labels []unsafe.Pointer) (n int, ok bool) {
	return recordGoroutines(records, labels, stackAbove(getfp()), false)
}

func recordGoroutines(records []profilerecord.StackRecord, labels []unsafe.Pointer, own callStack, onlyLeaked bool) (n int, ok bool) {
	pauseWorld(func() {
		for _, gp := range goroutines.all {
			if gp.status == gDead || gp.isSystem || onlyLeaked && !gp.hasLeaked {
				continue
			}
			if n < len(records) {
				frames, stack := own, pprof_makeProfStack()
				if gp != getg() {
					frames = gp.suspendedStack()
				}
				records[n].Stack = stack[:frames.fill(0, stack)]
			}
			if n < len(labels) {
				labels[n] = gp.labels
			}
			n++
		}
	})
	raceSync(getg(), raceAcquire, &raceThroughLabels)
	return n, n <= len(records)
}

func pprof_makeProfStack() []uintptr              { return make([]uintptr, profiledFrames) }
func pprof_fpunwindExpand(to, from []uintptr) int { return copy(to, from) }

func pprof_threadCreateInternal([]profilerecord.StackRecord) (int, bool) { return 0, true }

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
	case s.callerAddress != 0:
		return int(s.flags / scopeLineUnit)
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
