// A defer in a loop has its record on the heap. The defers before it keep theirs in the frame, where the collector must
// still find what they hold.
package main

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"weak"
)

type counter struct{ n int }

func (c *counter) add() { c.n++ }

var sink int

//go:noinline
func beside(rounds int) {
	var c counter
	defer c.add()
	for range rounds {
		defer func() { sink++ }()
	}
}

var watched weak.Pointer[[64]int]

//go:noinline
func made() *[64]int {
	p := &[64]int{7}
	watched = weak.Make(p)
	return p
}

//go:noinline
func report(p *[64]int) { fmt.Println(p[0]) }

//go:noinline
func collect() {
	runtime.GC()
	fmt.Println(watched.Value() != nil)
}

//go:noinline
func inLoop(rounds int) {
	defer report(made())
	for range rounds {
		defer collect()
	}
	collect()
}

//go:noinline
func inRangeBody(rounds int) {
	defer report(made())
	for range slices.Values(make([]int, rounds)) {
		defer collect()
	}
	collect()
	panic("over")
}

func main() {
	fmt.Println(testing.AllocsPerRun(10, func() { beside(0) }))
	inLoop(2)
	defer func() { fmt.Println(recover()) }()
	inRangeBody(2)
}
