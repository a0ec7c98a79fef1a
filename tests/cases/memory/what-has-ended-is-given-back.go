// Neither the stacks of ended goroutines nor the records of dead weak pointers stay.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"weak"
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

	before := m.HeapSys
	for range 2_000_000 {
		weak.Make(new([3]*int))
	}
	runtime.ReadMemStats(&m)
	fmt.Println("the heap grew by under 48 MiB:", m.HeapSys-before < 48<<20)
}
