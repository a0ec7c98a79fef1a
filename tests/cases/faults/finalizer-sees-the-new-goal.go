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
	debug.SetGCPercent(800)
	first, seen := goal(), make(chan uint64, 1)
	arm(seen)
	var list *node
	for len(seen) == 0 {
		list = &node{next: list}
	}
	fmt.Println(<-seen > first, list != nil)
}
