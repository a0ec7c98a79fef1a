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

func main() {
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
