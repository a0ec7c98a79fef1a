// What the generated functions are tried with. Each prints one line, with a hash of its results.
package main

import "math"

type float interface{ float32 | float64 }

type vector[T float] struct{ x, y, z T }

const trials = 60

var noise, hash uint64

// next has all the bits that its type can hold, so that a rounding more or less shows.
//
//go:noinline
func next() float64 {
	noise = noise*6364136223846793005 + 1442695040888963407
	return float64(int64(noise)) / (1 << 62)
}

// note leaves out the bits of a NaN, which the language does not define.
func note(x float64) {
	if x != x {
		x = 7
	}
	hash = (hash^math.Float64bits(x))*0x100000001b3 + hash>>29
}

//go:noinline
func try[T float](f func(a, b, c, d T) T) {
	noise, hash = 1, 0
	for range trials {
		note(float64(f(T(next()), T(next()), T(next()), T(next()))))
	}
	println(hash)
}

//go:noinline
func tryComplex[T complex64 | complex128](f func(a, b, c, d T) T) {
	noise, hash = 1, 0
	number := func() T { return T(complex(next(), next())) }
	for range trials {
		z := complex128(f(number(), number(), number(), number()))
		note(real(z))
		note(imag(z))
	}
	println(hash)
}

// series is long enough for a vector loop, and leaves some over for the scalar one.
//
//go:noinline
func series[T float](first, step T) []T {
	list := make([]T, 43)
	for i := range list {
		list[i] = first
		first += step
	}
	return list
}

//go:noinline
func digest[T float](list []T) T {
	for _, x := range list {
		note(float64(x))
	}
	return list[0]
}
