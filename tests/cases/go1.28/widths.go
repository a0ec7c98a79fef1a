// Code that uses package simd is compiled for each width. What it prints is the same for all of them.
package main

import (
	"fmt"
	"runtime"
	"simd"
	"slices"
	"sync"
	"unsafe"
)

var threes = simd.BroadcastInt32s(3)

type table struct {
	name string
	rows [2]simd.Int32s
}

func allAre(v simd.Int32s, want int32) bool {
	lanes := make([]int32, v.Len())
	v.Store(lanes)
	return !slices.ContainsFunc(lanes, func(lane int32) bool { return lane != want })
}

func apply[V any](list []int32, load func([]int32) (V, int), f func(V) V, store func(V, []int32) int) {
	for len(list) > 0 {
		v, count := load(list)
		store(f(v), list)
		list = list[count:]
	}
}

// spin calls nothing, so only a signal can preempt it.
//
//go:noinline
func spin(seed int32, rounds int) (a, b simd.Int32s) {
	a, b = simd.BroadcastInt32s(seed), simd.BroadcastInt32s(-seed)
	for range rounds {
		a, b = a.Add(threes), b.Sub(threes)
	}
	return a, b
}

var kept *[3]int

// grow has a vector alive across allocations, and across calls that need more stack.
//
//go:noinline
func grow(v simd.Int32s, depth int) simd.Int32s {
	if depth == 0 {
		return v
	}
	w := v.Add(threes)
	kept = &[3]int{depth}
	return grow(w, depth-1).Add(w).Sub(v)
}

func main() {
	t := table{"t", [2]simd.Int32s{threes, threes.Mul(threes)}}
	fmt.Println(allAre(t.rows[1], 9), int(unsafe.Sizeof(t.rows)) == 8*threes.Len(), simd.VectorBits() == 32*threes.Len())

	list := make([]int32, 37)
	for i := range list {
		list[i] = int32(i - 5)
	}
	most := simd.BroadcastInt32s(50)
	apply(list, simd.LoadInt32sPart, func(v simd.Int32s) simd.Int32s { return v.Mul(threes).Min(most) }, simd.Int32s.StorePart)
	fmt.Println(list)

	fmt.Println(allAre(grow(threes, 20000), 3+6*20000))

	const rounds = 3_000_000
	var group sync.WaitGroup
	var right [4]bool
	for i := range int32(len(right)) {
		group.Go(func() {
			a, b := spin(i, rounds)
			right[i] = allAre(a, i+3*rounds) && allAre(b, -i-3*rounds)
		})
	}
	for range 20 {
		runtime.GC()
	}
	group.Wait()
	fmt.Println(right)
}
