// One closure for each thing that the optimiser may do about its calls.
package main

import "slices"

var sink func() int

func pipeline(xs []int) (sum int) {
	for x := range slices.Values(xs) {
		sum += x
	}
	return
}

func sorted(xs []int, sign int) {
	slices.SortFunc(xs, func(a, b int) int { return sign * (a - b) })
}

func fibonacci(n int) int {
	calls := 0
	var fib func(int) int
	fib = func(n int) int {
		calls++
		if n < 2 {
			return n
		}
		return fib(n-1) + fib(n-2)
	}
	return fib(n) + calls
}

func kept(n int) { sink = func() int { return n } }

func main() { sorted(nil, 1); kept(pipeline(nil) + fibonacci(3)) }
