// The runtime's generator gives no number twice, though its users are preempted and move between threads, and its block
// function is ChaCha8Rand's.
package main

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
)

func main() {
	known := rand.NewChaCha8([32]byte([]byte("thirty-two bytes that make a key")))
	var sum uint64
	for range 1000 {
		sum = sum*3 + known.Uint64()
	}
	println(sum)

	const users, each = 8, 20_000
	runtime.GOMAXPROCS(4)
	numbers := make([]uint64, users*each)
	var group sync.WaitGroup
	for part := range slices.Chunk(numbers, each) {
		group.Go(func() {
			for i := range part {
				if part[i] = rand.Uint64(); i%4000 == 0 {
					runtime.GC()
				}
			}
		})
	}
	group.Wait()
	slices.Sort(numbers)
	println(len(slices.Compact(numbers)))
}
