// A ticker that is always due starves neither other goroutines nor the collector.
package main

import (
	"runtime"
	"time"
)

func main() {
	for _, processors := range []int{1, 2} {
		runtime.GOMAXPROCS(processors)
		ticker := time.NewTicker(time.Nanosecond)
		for range 20 {
			<-ticker.C
			runtime.GC()
		}
		ticker.Stop()
		println("done with", processors)
	}
}
