// tests/cases/gscript/bench-closures.gs, written in Go. `scripts/bench gscript` times the two.
package main

import "fmt"

func generator(start int) func() int {
	state := start
	return func() int {
		state = state * 48271 % 2147483647
		return state
	}
}

func affine(factor, offset int) func(int) int {
	return func(v int) int { return (v*factor + offset) % 1000003 }
}

func chain(first, second func(int) int) func(int) int {
	return func(v int) int { return second(first(v)) }
}

func accumulator() func(int) int {
	sum := 0
	return func(v int) int {
		sum = (sum*31 + v) % 1000000007
		return sum
	}
}

func main() {
	rounds := 180
	random := generator(20240229)
	checksum := accumulator()
	for round := 1; round <= rounds; round++ {
		f := affine(random()%1000, round)
		g := affine(random()%1000, 7)
		h := chain(f, g)
		v := round
		for i := 0; i < 50; i++ {
			v = h(v + i)
			checksum(v)
		}
		if round%(rounds/4) == 0 {
			fmt.Printf("round %d: %d\n", round, checksum(0))
		}
	}
}
