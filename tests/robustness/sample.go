// A little of every construct, for the fuzzer to mutate.
package main

import "unsafe"

const (
	A, B = iota, 1 << iota
	C, D
	E = unsafe.Sizeof(Node[int]{}) + 'x'
	F = len([2]int{}) * 1.0
)

type (
	Number       interface{ ~int | ~float64 }
	Alias[K any] = map[string]K
	Reader       interface {
		error
		Read(...byte) (n int, err error)
	}
	Node[T any] struct {
		*Inner
		next  *Node[T] `tag`
		value [D]T
	}
	Inner struct{ c chan<- complex128 }
)

var x, y = pair(Sum[int])
var table = [...]*Inner{2: {nil}, {}}

func pair(f func(...int) int) (int, string) { return f(1, 2), "é" }

func Sum[T Number](all ...T) (sum T) {
	for _, v := range all {
		sum += v
	}
	return
}

func (n *Node[T]) All(yield func(T) bool) {
	for ; n != nil && yield(n.value[0]); n = n.next {
	}
}

func main() {
	m, c := Alias[any]{y: x}, make(chan int, F)
	defer close(c)
	go func(n int) { c <- n }(min(x, A))
outer:
	for v := range new(Node[int]).All {
		select {
		case n, ok := <-c:
			println(n, ok)
			continue outer
		case c <- v >> B:
			goto done
		default:
		}
		switch t := m[y[1:]].(type) {
		case Reader, nil:
			panic(t)
		case []byte:
			copy(append(t, y...), "z")
		}
	}
done:
	switch f := (*Node[int]).All; {
	case f == nil, table[2] != nil:
		fallthrough
	default:
		delete(m, string(rune(real(complex(float32(x), 1)))))
	}
}
