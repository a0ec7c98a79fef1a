// Finds the goroutines that nothing can wake: those that wait for channels or locks which no other can reach.

package runtime

import (
	"internal/profilerecord"
	"internal/stringslite"
	"unsafe"
)

func (gp *g) mayLeak() bool {
	has := func(prefix string) bool { return stringslite.HasPrefix(gp.waitReason, prefix) }
	return gp.status == gWaiting && !gp.isSystem && (has("chan ") || has("select") || has("sync."))
}

func (w *heapWalk) canWake(gp *g) bool {
	isInReach := func(c *hchan) bool { return c != nil && (c.timer != nil || w.hasReached(addressOf(c))) }
	switch {
	case stringslite.HasPrefix(gp.waitReason, "sync."):
		return w.hasReached(gp.awaited)
	case stringslite.HasPrefix(gp.waitReason, "chan "):
		return isInReach((*hchan)(unsafe.Pointer(gp.awaited)))
	}
	for _, each := range *(*[]scase)(unsafe.Pointer(gp.awaited)) {
		if isInReach(each.c) {
			return true
		}
	}
	return false
}

var leakCount int

//go:linkname pprofFindLeaks runtime/pprof.runtime_goroutineLeakGC
func pprofFindLeaks() {
	walkHeap(func(w *heapWalk) {
		w.reachFromGlobals()
		for _, gp := range goroutines.all {
			if gp.hasLeaked = gp.mayLeak(); !gp.hasLeaked && gp.status != gDead {
				w.eachStackWord(gp, w.reach)
			}
		}
		for isSettled := false; !isSettled; {
			isSettled, leakCount = true, 0
			for _, gp := range goroutines.all {
				if w.follow(); gp.hasLeaked && w.canWake(gp) {
					gp.hasLeaked, isSettled = false, false
					w.eachStackWord(gp, w.reach)
				} else if gp.hasLeaked {
					leakCount++
				}
			}
		}
	})
}

//go:linkname pprofLeakCount runtime/pprof.runtime_goroutineleakcount
func pprofLeakCount() int { return leakCount }

func pprof_goroutineLeakProfileWithLabels(records []profilerecord.StackRecord, labels []unsafe.Pointer) (int, bool) {
	return recordGoroutines(records, labels, callStack{}, true)
}
