package main

import "runtime"

type tree struct {
	left, right *tree
	value       int
}

func (t *tree) walk(visit func(int)) {
	if t != nil {
		t.left.walk(visit)
		visit(t.value)
		t.right.walk(visit)
	}
}

func caller(skip int) string {
	pc, _, _, _ := runtime.Caller(skip)
	return runtime.FuncForPC(pc).Name()
}

func then(first, second func(int) int) func(int) int {
	return func(n int) int { return second(first(n)) }
}

func plus(step int) func(int) int { return func(n int) int { return n + step } }

// swap calls each of its callbacks in the other's place.
func swap(depth int, a, b func()) {
	if a(); depth > 0 {
		swap(depth-1, b, a)
	}
}

var kept []func(int) int

type stack struct{ items []int }

func (s *stack) push(n int) int {
	s.items = append(s.items, n)
	return len(s.items)
}

func main() {
	root := &tree{&tree{value: 1}, &tree{value: 3}, 2}
	sum := 0
	root.walk(func(n int) { sum = sum*10 + n })
	println("a recursive walk:", sum)
	root.left.walk(func(int) { println("its frame keeps its name:", caller(2)) })

	kept = append(kept, then(plus(1), plus(10)), then(plus(2), func(n int) int { return n * n }))
	println("closures of one code keep their own captures:", kept[0](1), kept[1](1))
	swap(3, func() { print("a") }, func() { print("b") })
	println()

	s := new(stack)
	s.items = append(s.items, s.push(7), s.push(8))
	println("append sees its arguments' effects:", len(s.items), s.items[3])

	words, names := map[int]int{}, map[string]int{}
	for i := range 5000 {
		words[i%700] += i
		names[string(rune('a'+i%300))]++
		delete(words, i*7%700)
	}
	total := 0
	for key, value := range words {
		total += key * value
	}
	println("maps with deletions:", len(words), total, len(names), names["b"], names[""])
}
