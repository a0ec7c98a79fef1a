// Finalizers and cleanups have run after a few calls of GC, whichever thread takes them. One that blocks, or collects
// garbage itself, does not hold up GC.
package main

import (
	"runtime"
	"sync/atomic"
	"time"
)

type object [8]int64

//go:noinline
func dropWithFinalizer(finalize func()) {
	runtime.SetFinalizer(new(object), func(*object) { finalize() })
}

//go:noinline
func dropWithCleanup(clean func()) {
	runtime.AddCleanup(new(object), func(int) { clean() }, 0)
}

// isPrompt leaves out the rounds in which GC may have given up waiting, because the system did not run the other thread.
func isPrompt(drop func(func())) bool {
	const rounds, allowed, patience = 2000, 4, 10 * time.Millisecond
	late := 0
	for range rounds {
		var isDone atomic.Bool
		drop(func() { isDone.Store(true) })
		start := time.Now()
		for range 3 {
			runtime.GC()
		}
		if !isDone.Load() && time.Since(start) < patience {
			late++
		}
		time.Sleep(50 * time.Microsecond)
	}
	return late <= allowed
}

func main() {
	println("finalizers are prompt:", isPrompt(dropWithFinalizer))
	println("cleanups are prompt:", isPrompt(dropWithCleanup))

	steps := make(chan string)
	dropWithFinalizer(func() {
		steps <- "blocked"
		runtime.GC()
		steps <- "collected"
	})
	for range 3 {
		runtime.GC()
	}
	println(<-steps)
	println(<-steps)
}
