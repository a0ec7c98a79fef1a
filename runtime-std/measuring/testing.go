// `explain --bench` adds this file to package testing, and gives the methods that it replaces the prefix `plain`. The
// memory profile then holds just what the benchmark's own counters do.

package testing

import (
	"fmt"
	"os"
	"runtime"
	_ "unsafe"
)

//go:linkname memProfilePaused runtime.memProfilePaused
var memProfilePaused bool

type allocationSite struct {
	stack [32]uintptr
	size  int64
}

var allocationsAtReset map[allocationSite]int64

func init() { runtime.MemProfileRate, memProfilePaused = 1, true }

func allocationsSoFar() map[allocationSite]int64 {
	// The profile is that of the last collection.
	runtime.GC()
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for ; !ok; n, ok = runtime.MemProfile(records, true) {
		records = make([]runtime.MemProfileRecord, 2*n)
	}
	counts := map[allocationSite]int64{}
	for _, r := range records[:n] {
		if r.AllocObjects > 0 {
			counts[allocationSite{r.Stack0, r.AllocBytes / r.AllocObjects}] += r.AllocObjects
		}
	}
	return counts
}

func (b *B) StartTimer() {
	b.plainStartTimer()
	memProfilePaused = false
}

func (b *B) StopTimer() {
	memProfilePaused = true
	b.plainStopTimer()
}

func (b *B) ResetTimer() {
	memProfilePaused = true
	allocationsAtReset = allocationsSoFar()
	b.plainResetTimer()
	memProfilePaused = !b.timerOn
}

// Each record starts with its kind, and each field ends with a zero byte.
func (b *B) runN(n int) {
	b.plainrunN(n)
	if b.hasSub.Load() || b.parent == nil {
		return
	}
	text := fmt.Appendf(nil, "run\x00%s\x00%d\x00%d\x00%d\x00", b.name, b.N, b.netAllocs, b.netBytes)
	for site, count := range allocationsSoFar() {
		if count -= allocationsAtReset[site]; count == 0 {
			continue
		}
		text = fmt.Appendf(text, "site\x00%d\x00%d\x00", count, site.size)
		frames := runtime.CallersFrames((&runtime.MemProfileRecord{Stack0: site.stack}).Stack())
		for more := true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			text = fmt.Appendf(text, "frame\x00%s\x00%s\x00%d\x00%d\x00%d\x00", f.Function, f.File, f.Line, f.PC, f.Entry)
		}
	}
	file, err := os.OpenFile(os.Getenv("FUNCVAL_ALLOCATIONS"), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.Write(text)
		file.Close()
	}
	if err != nil {
		panic(err)
	}
}
