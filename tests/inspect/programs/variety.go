// Many kinds of instruction, of function and of closure rewriting, in a program that imports nothing.
package main

type celsius float64

type stack[T any] struct{ items []T }

func (s *stack[T]) push(item T) { s.items = append(s.items, item) }

func (s *stack[T]) popper() func() T {
	left := len(s.items)
	return func() T { left--; return s.items[left] }
}

//go:noinline
func largest[T int | celsius | float64](a, b T) T {
	if a > b {
		return a
	}
	return b
}

//go:noinline
func arithmetic(a int8, b uint16, c int32, d uint64, x float32) (float64, uint64) {
	return float64(a)*float64(x) - float64(d)/3.5, uint64(c>>b)%d + uint64(a/3) + 0x123456789abc + uint64(x)
}

//go:noinline
func dispatch(code []byte, words *[40]int) (sum int) {
	for _, op := range code {
		switch op {
		case 0:
			sum += words[sum&31]
		case 1:
			sum *= 10
		case 2:
			*words = [40]int{sum}
		case 3:
			sum ^= -1
		case 4:
			sum /= int(code[0]) + 1
		case 5:
			sum <<= code[1]
		case 6:
			sum = -sum
		case 7:
			println("</script><b id=injected>&amp;")
		}
	}
	return sum
}

var later []func() int

func moves(start int, ctx string) (result int) {
	var code int
	wide := [4]int{start, 2, 3, 4}
	point := struct{ x, y int }{1, 2}
	a, b := 8, 2
	later = append(later, func() int { code++; start++; point.x++; b++; return a/b + wide[0] + len(ctx) })
	for i := 0; i < 2; i++ {
		later = append(later, func() int {
			a := a + 1
			return func(int) int { i++; return i + a + wide[1] }(0)
		})
	}
	defer func(by int) { result *= by }(2)
	return func() int { return code + start }()
}

func main() {
	var names stack[string]
	names.push("x")
	println(names.popper()(), largest(1, 2), largest[celsius](1, 2) > 1, largest(1.5, 2) > 1)
	_, n := arithmetic(1, 2, 3, 4, 5)
	println(n, dispatch([]byte{0, 1, 3}, new([40]int)), moves(3, "é"))
	for _, f := range later {
		println(f(), f())
	}
}
