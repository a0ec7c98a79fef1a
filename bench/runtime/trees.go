// The work of bench/general/bintrees.go, in 64 goroutines that each keep a tree of their own alive.
package main

import (
	"fmt"
	"sync"
	"sync/atomic"
)

type rng uint64

func (r *rng) intn(n int) int {
	*r = *r*6364136223846793005 + 1442695040888963407
	return int(*r>>33) % n
}

type node struct {
	left, right *node
	value       int
}

func build(r *rng, depth int) *node {
	n := &node{value: r.intn(1000)}
	if depth > 0 {
		n.left, n.right = build(r, depth-1), build(r, depth-1)
	}
	return n
}

func (n *node) total() int {
	if n == nil {
		return 0
	}
	return n.value + n.left.total() + n.right.total()
}

func work(r rng) (sum int) {
	const maxDepth, passes = 17, 9
	longLived := build(&r, maxDepth)
	for range passes {
		for depth := 4; depth < maxDepth; depth += 4 {
			for i := range 2 << (maxDepth - depth) {
				t := build(&r, depth)
				if sum += t.total(); i%16 != 0 {
					continue
				}
				n := longLived
				for range maxDepth - depth - 1 {
					n = [2]*node{n.left, n.right}[r.intn(2)]
				}
				n.left = t
			}
		}
	}
	return sum + longLived.total()
}

func main() {
	var workers sync.WaitGroup
	var sum atomic.Int64
	for seed := range 64 {
		workers.Go(func() { sum.Add(int64(work(rng(seed)))) })
	}
	workers.Wait()
	fmt.Println(sum.Load())
}
