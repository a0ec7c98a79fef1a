// Vectors keep their values in registers, spill slots, captures, structs, maps, channels and interfaces.
package main

import (
	"fmt"
	"runtime"
	"simd"
)

type ints = simd.Int32s

type named ints

type pair struct {
	before *int
	a, b   ints
	after  string
}

var global ints

func first(v ints) int32 {
	lanes := make([]int32, v.Len())
	v.Store(lanes)
	return lanes[len(lanes)-1]
}

//go:noinline
func swap(a ints, n int, b ints) (ints, int, ints) {
	runtime.Gosched()
	return b, n + 1, a
}

// rotate has more vectors alive than there are registers to keep them in over a call, and moves them in a cycle.
//
//go:noinline
func rotate(a, b, c ints, rounds int) (sum ints) {
	var d ints
	for i := range rounds {
		a, b, c, d = b, c, d, a.Add(sum)
		if i%3 == 0 {
			a, _, c = swap(a, i, c)
		}
		sum = sum.Xor(a.Sub(d.IfElse(b.Greater(c).Or(a.Equal(d)), c)))
	}
	return sum
}

func recovered(v ints) (result ints) {
	defer func() {
		fmt.Println(recover() != nil)
		result = result.Add(v)
	}()
	result = v
	return simd.LoadInt32s([]int32{1})
}

func main() {
	of := simd.BroadcastInt32s
	fmt.Println(first(rotate(of(1), of(20), of(300), 50)), first(recovered(of(4))))

	n := 7
	p := pair{&n, of(1), of(2), "after"}
	p.a, n, p.b = swap(p.a, n, p.b)
	fmt.Println(*p.before, first(p.a), first(p.b), p.after, p == pair{&n, of(2), of(1), "after"}, p.a == p.b)

	add := func(v ints) { global = global.Add(v).Add(p.a) }
	add(of(10))
	method := global.Mul
	fmt.Println(first(method(of(2))), first(ints(named(global))), global == ints{})

	sent := make(chan ints, 1)
	sent <- of(5)
	seen := map[ints]ints{of(5): of(6)}
	var boxed any = seen[<-sent]
	fmt.Println(first(boxed.(ints)), boxed == any(of(6)), any(ints{}) == any(of(0)), len(seen))

	many := make([]ints, 40)
	for i := range many {
		many[i] = global
	}
	fmt.Println(first(many[39]), first(append(many, of(9))[40]))
}
