// The stacks of ended goroutines do not stay.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

func main() {
	var all sync.WaitGroup
	gate := make(chan bool)
	for range 20_000 {
		all.Go(func() { <-gate })
	}
	close(gate)
	all.Wait()
	for runtime.NumGoroutine() > 1 {
		runtime.Gosched()
	}
	var m runtime.MemStats
	debug.FreeOSMemory()
	runtime.ReadMemStats(&m)
	fmt.Println("stacks under 2 MiB:", m.StackInuse < 2<<20)
}
