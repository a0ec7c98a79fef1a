// A loop that fills in new objects without calling anything else is interrupted by signals, between any two stores.
package main

import (
	"fmt"
	"runtime"
	"sync/atomic"
)

type record struct {
	sum   uint64
	parts [4]*uint64
}

var shared [4]*uint64

//go:noinline
func fill(n uint64) *record {
	r := new(record)
	x := n
	x = x * x / (n | 1) * x / (n | 3) * x / (n | 5) * x / (n | 7) * x / (n | 9) * x / (n | 11)
	r.sum = x
	r.parts[0], shared[0] = shared[0], nil
	r.parts[3], shared[3] = shared[3], nil
	return r
}

func main() {
	var stop atomic.Bool
	go func() {
		for !stop.Load() {
			runtime.GC()
		}
	}()
	var kept [64]*record
	wrong := 0
	for n := range uint64(400_000) {
		shared[0], shared[3] = new(n), new(^n)
		if old := kept[n%64]; old != nil && (*old.parts[0] != n-64 || *old.parts[3] != ^(n-64)) {
			wrong++
		}
		kept[n%64] = fill(n)
	}
	stop.Store(true)
	fmt.Println("wrong:", wrong)
}
