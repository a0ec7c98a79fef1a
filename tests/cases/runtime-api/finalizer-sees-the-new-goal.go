// A finalizer runs once its collection has set the next goal. Programs that tune GOGC from one rely on that.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

type node struct {
	next *node
	_    [120]byte
}

var litter []byte

func goal() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

//go:noinline
func arm(seen chan uint64) {
	runtime.SetFinalizer(new(node), func(*node) { seen <- goal() })
}

func main() {
	debug.SetGCPercent(3000)
	first, seen := goal(), make(chan uint64, 1)
	arm(seen)
	var list *node
	for len(seen) == 0 {
		list = &node{next: list}
		// Garbage makes the sweep take a while.
		for size := 64; size < 400; size += 48 {
			litter = make([]byte, size)
		}
	}
	fmt.Println(<-seen > first, list != nil)
}
