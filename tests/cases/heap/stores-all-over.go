// Pointers are swapped all over a large slice, faster than their cards can be scanned. Marking ends, and loses nothing.
package main

import (
	"fmt"
	"runtime"
)

type item struct {
	value int
	_     *item
}

var garbage []byte

func main() {
	items := make([]*item, 1<<20)
	for i := range items {
		items[i] = &item{value: i}
	}
	var before, now runtime.MemStats
	runtime.ReadMemStats(&before)
	x := uint32(1)
	random := func() uint32 { x = x*1664525 + 1013904223; return x >> 12 }
	for now.NumGC < before.NumGC+3 {
		for i := range 100_000 {
			a, b := random(), random()
			if items[a], items[b] = items[b], items[a]; i%4 == 0 {
				garbage, items[a] = make([]byte, 48), &item{value: items[a].value}
			}
		}
		runtime.ReadMemStats(&now)
	}
	seen, distinct := make([]bool, len(items)), 0
	for _, it := range items {
		if !seen[it.value] {
			seen[it.value] = true
			distinct++
		}
	}
	fmt.Println(distinct)
}
