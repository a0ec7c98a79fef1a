// A closure that captures an interface of a known type calls its methods directly, so their arguments need not escape.
package main

import "runtime"

type summer interface {
	add(words []int)
	total() int
}

type plain struct{ sum int }

func (p *plain) add(words []int) {
	for _, word := range words {
		p.sum += word
	}
}

func (p *plain) total() int { return p.sum }

// A keeper holds on to its arguments, which must then outlive their frame.
type keeper struct{}

var kept []int

func (keeper) add(words []int) { kept = words }
func (keeper) total() int      { return kept[0] * kept[1] }

func newPlain() summer { return new(plain) }

//go:noinline
func guarded(f func()) {
	defer func() {}()
	f()
}

func sumWith(s summer, x int) int {
	words := [2]int{x, x + 1}
	guarded(func() { s.add(words[:]) })
	return s.total()
}

//go:noinline
func known(x int) int {
	s := newPlain()
	words := [2]int{x, x + 1}
	guarded(func() { s.add(words[:]) })
	return s.total()
}

//go:noinline
func changed(x int) int {
	s := newPlain()
	f := func() { s.add([]int{x, 3}) }
	guarded(f)
	s = keeper{}
	guarded(f)
	return s.total()
}

func main() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sum := 0
	for i := range 1000 {
		sum += known(i)
	}
	runtime.ReadMemStats(&after)
	println(sum, after.Mallocs-before.Mallocs < 100)

	println(changed(5), sumWith(new(plain), 1), sumWith(keeper{}, 6))
	runtime.GC()
	println(known(9), kept[0], kept[1])
}
