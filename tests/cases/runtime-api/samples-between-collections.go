// However often the collector runs, each object has one chance to be sampled for the memory profile.
package main

import (
	"fmt"
	"math"
	"runtime"
)

var sink *[1024]byte

func main() {
	const count, rate = 4000, 4096
	runtime.MemProfileRate = rate
	for range count {
		sink = new([1024]byte)
		runtime.GC()
	}
	records := make([]runtime.MemProfileRecord, 1000)
	n, _ := runtime.MemProfile(records, true)
	sampled := 0.0
	for _, record := range records[:n] {
		if record.AllocBytes == 1024*record.AllocObjects {
			sampled += float64(record.AllocObjects)
		}
	}
	// The bounds are six standard deviations away.
	expected := count * (1 - math.Exp(-1024.0/rate))
	fmt.Println(sampled > 0.82*expected, sampled < 1.18*expected)
}
