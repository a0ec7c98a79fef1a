// Operations that have an instruction on most processors, and type switches long enough to be hashed.
package main

import (
	"fmt"
	"math"
	"math/bits"
)

type (
	a int
	b int
	c int
	d struct{ x, y int }
)

func (b) String() string { return "b" }
func (c) String() string { return "c" }

//go:noinline
func kind(v any) string {
	switch v := v.(type) {
	case int8, int16, int32, int64:
		return fmt.Sprint("signed ", v)
	case nil:
		return "nil"
	case uint8, uint16, uint32, uint64, float32:
		return "other"
	case d:
		return fmt.Sprint("d ", v.y)
	case b:
		return "b itself"
	case fmt.Stringer:
		return "stringer " + v.String()
	default:
		return "unknown"
	case c, a:
		return "a"
	}
}

type wide [3]uint64

//go:noinline
func chains(x, y *wide, in uint64) (sum, difference wide, out, mixed uint64) {
	var carry, borrow uint64
	sum[0], carry = bits.Add64(x[0], y[0], in)
	sum[1], carry = bits.Add64(x[1], y[1], carry)
	sum[2], carry = bits.Add64(x[2], 0, carry)
	difference[0], borrow = bits.Sub64(x[0], y[0], 0)
	difference[1], borrow = bits.Sub64(x[1], y[1]+in, borrow)
	difference[2], borrow = bits.Sub64(0, y[2], borrow)
	mixed, out = bits.Add64(x[0], x[0], borrow)
	_, out = bits.Sub64(mixed, y[0], out)
	for _, word := range y {
		mixed, carry = bits.Add64(mixed, word, carry)
	}
	return sum, difference, out + 2*carry + 4*borrow, mixed
}

func divide(high, low, by uint64) {
	defer func() { fmt.Println(recover()) }()
	fmt.Println(bits.Div64(high, low, by))
}

func wideArithmetic() {
	edges := []uint64{0, 1, 1 << 63, math.MaxUint64}
	digest := uint64(0)
	for i := range 1 << 13 {
		at := func(place int) uint64 { return edges[i>>(2*place)&3] }
		sum, difference, out, mixed := chains(&wide{at(0), at(1), at(2)}, &wide{at(3), at(4), at(5)}, uint64(i>>12))
		for _, word := range append(append(sum[:], difference[:]...), out, mixed) {
			digest = bits.RotateLeft64(digest^word, 7) * 0x100000001b3
		}
	}
	fmt.Println(digest)
	fmt.Println(bits.Add64(math.MaxUint64, 0, 1))
	fmt.Println(bits.Sub64(0, math.MaxUint64, 1))
	divide(6, math.MaxUint64, 7)
	divide(1<<63, 5, math.MaxUint64)
	divide(7, 0, 7)
	divide(0, 1, 0)
	fuse := math.FMA
	for _, x := range []float64{0.1, 1 + 0x1p-52, math.MaxFloat64} {
		fmt.Println(math.FMA(x, x, -float64(x*x)), fuse(x, 2, -x))
	}
}

func main() {
	wideArithmetic()
	for _, x := range []float64{0, math.Copysign(0, -1), 0.5, -0.5, 1, -1.5, 2.5, 1<<52 - 0.5, -1 << 60, math.Inf(-1), math.NaN()} {
		fmt.Println(math.Floor(x), math.Ceil(x), math.Trunc(x))
	}
	for _, x := range []uint64{0, 1, 0xf0f0_8001_ffff_0180, math.MaxUint64} {
		fmt.Println(bits.OnesCount64(x), bits.OnesCount32(uint32(x)), bits.OnesCount16(uint16(x)), bits.OnesCount8(uint8(x)))
	}
	fmt.Println(math.Floor(-0.25), math.Ceil(-0.25), bits.OnesCount(7))
	for _, v := range []any{int8(1), int64(2), nil, uint16(3), float32(1), d{1, 2}, b(0), c(0), a(0), "", &d{}} {
		fmt.Println(kind(v))
	}
}
