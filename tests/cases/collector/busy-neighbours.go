// Collections end although other goroutines allocate nothing, and only move pointers or copy at length.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

func main() {
	table := make([]*int, 300_000)
	for i := range table {
		table[i] = new(i)
	}
	shifted := append([]*int(nil), table...)
	for i := range shifted {
		shifted[i] = new(i)
	}
	var stop atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for x := uint32(1); !stop.Load(); x = x*1664525 + 1013904223 {
			i, j := int(x>>8)%len(table), int(x>>3)%len(table)
			table[i], table[j] = table[j], table[i]
		}
	})
	group.Go(func() {
		bytes := make([]byte, 8<<20)
		for !stop.Load() {
			last := shifted[len(shifted)-1]
			copy(shifted[1:], shifted)
			shifted[0] = last
			copy(bytes, bytes[1:])
			clear(bytes)
		}
	})
	for range 4 {
		runtime.GC()
	}
	stop.Store(true)
	group.Wait()
	for _, list := range [][]*int{table, shifted} {
		sum := 0
		for _, p := range list {
			sum += *p
		}
		fmt.Println(sum)
	}
}
