// min, max, math.Min and math.Max of every pair of special values, and floats that are read as integers.
package main

import (
	"fmt"
	"math"
	"unsafe"
)

var values = []float64{math.NaN(), math.Inf(-1), -1.5, math.Copysign(0, -1), 0, 2, math.Inf(1)}

//go:noinline
func flipped(f float64, g float32) (float64, uint32) {
	*(*uint64)(unsafe.Pointer(&f)) ^= 1 << 63
	for range 2 {
		g *= 2
	}
	return f, *(*uint32)(unsafe.Pointer(&g))
}

func main() {
	asValue := math.Max
	for _, x := range values {
		for _, y := range values {
			a, b := float32(x), float32(y)
			fmt.Println(x, y, min(x, y), max(x, y), min(a, b), max(a, b), math.Min(x, y), math.Max(x, y), asValue(x, y))
		}
	}
	zero, two := 0.0, 2.0
	fmt.Println(min(zero, -zero), max(-zero, zero), min(two, zero, -two), max(two, zero, -two))
	fmt.Println(flipped(1.5, 0.25))
}
