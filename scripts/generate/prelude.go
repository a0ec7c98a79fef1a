// What every generated program uses. It imports nothing, so that it builds quickly.
package main

type Shape interface{ Size() int }

type Pair struct {
	a int16
	b float64
	c uint8
}

// Big is too large to be captured by value.
type Big struct {
	pair  Pair
	cells [17]int
}

type Count int

func (p Pair) Size() int      { return int(p.a) + int(p.c) }
func (b *Big) Size() int      { return b.cells[3] + b.pair.Size() }
func (c Count) Size() int     { return int(c) }
func (p Pair) Plus(n int) int { return n + p.Size() }

func (p *Pair) Grow(n int) int {
	p.a += int16(n)
	return int(p.a)
}

var (
	hash uint64
	fuel int
	kept []func(int) int
)

func id[T any](x T) T                 { return x }
func twice[T any](f func(T) T, x T) T { return f(f(x)) }
func short(s string) string           { return s[:min(len(s), 9)] }

//go:noinline
func opaque[T any](x T) T { return x }

func larger[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64](x, y T) T {
	if x > y {
		return x
	}
	return y
}

func spend() bool {
	fuel--
	return fuel < 0
}

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func mapped[A, B any](source func(func(A) bool), f func(A) B) func(func(B) bool) {
	return func(yield func(B) bool) {
		for x := range source {
			if !yield(f(x)) {
				return
			}
		}
	}
}

func mix(word uint64) { hash = (hash^word)*0x100000001b3 + hash>>29 }

func mixFloat(f float64) {
	if f != f || f > 1e300 || f < -1e300 {
		mix(7)
		return
	}
	for f > 1e9 || f < -1e9 {
		f /= 1 << 20
	}
	mix(uint64(int64(f * (1 << 30))))
}

func note(value any) {
	switch x := value.(type) {
	case int:
		mix(uint64(x))
	case int8:
		mix(uint64(x))
	case int16:
		mix(uint64(x))
	case int32:
		mix(uint64(x))
	case int64:
		mix(uint64(x))
	case uint8:
		mix(uint64(x))
	case uint16:
		mix(uint64(x))
	case uint32:
		mix(uint64(x))
	case uint64:
		mix(x)
	case float32:
		mixFloat(float64(x))
	case float64:
		mixFloat(x)
	case bool:
		if mix(1); x {
			mix(2)
		}
	case string:
		for _, r := range x {
			mix(uint64(r))
		}
	case []int:
		for _, n := range x {
			mix(uint64(n))
		}
	case Pair:
		note(x.Size())
		mixFloat(x.b)
	case Big:
		note(x.pair)
		note(x.cells[:])
	case Shape:
		note(x.Size())
	}
}

func attempt(f func() int) {
	defer func() { note(recover() != nil) }()
	note(f())
}

func run(seed int, program func() int) {
	hash, fuel, kept = 0, 200, nil
	attempt(program)
	fuel = 200
	for i := 0; i < len(kept); i++ {
		attempt(func() int { return kept[i](i) })
	}
	println(seed, hash)
}
