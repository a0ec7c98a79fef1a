// What a program's operators do to it while it runs.

package main

import (
	"bytes"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

func (w *worker) rest() { time.Sleep(time.Millisecond + 8*w.moment()) }

func changeProcessors(w *worker) {
	runtime.GOMAXPROCS(1 + w.below(1<<w.below(5)))
	w.rest()
}

func forceCollections(w *worker) {
	switch w.rest(); w.below(4) {
	case 0:
		debug.FreeOSMemory()
	case 1:
		debug.SetGCPercent(10 + w.below(200))
	default:
		runtime.GC()
	}
}

func inspect(w *worker) {
	switch w.rest(); w.below(5) {
	case 0:
		var statistics runtime.MemStats
		runtime.ReadMemStats(&statistics)
		expect(statistics.Frees <= statistics.Mallocs, "more objects were freed than allocated")
	case 1:
		metrics.Read([]metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/sched/goroutines:goroutines"}})
	case 2:
		text := make([]byte, 1<<16)
		expect(bytes.HasPrefix(text[:runtime.Stack(text, true)], []byte("goroutine ")), "a dump of goroutines is malformed")
	case 3:
		debug.SetMaxStack(1<<28 + w.below(1<<28))
	default:
		runtime.SetBlockProfileRate(w.below(2))
		runtime.SetMutexProfileFraction(w.below(2))
		names := [...]string{"goroutine", "heap", "block", "mutex"}
		must(0, pprof.Lookup(names[w.below(len(names))]).WriteTo(io.Discard, w.below(2)))
	}
}

func profile(w *worker) {
	must(0, pprof.StartCPUProfile(io.Discard))
	time.Sleep(50 * time.Millisecond)
	pprof.StopCPUProfile()
}

func traceExecution(w *worker) {
	must(0, trace.Start(io.Discard))
	w.rest()
	trace.Stop()
	w.rest()
}
