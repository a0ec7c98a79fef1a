// Closures that a recursive function builds from closures, and small functions that call themselves.
package main

import (
	"fmt"
	"runtime"
)

type eval func(x int) int

func compile(text string, at *int) eval {
	c := text[*at]
	*at++
	switch c {
	case 'x':
		return func(x int) int { return x }
	case '?':
		return nil
	case '+':
		left, right := compile(text, at), compile(text, at)
		return func(x int) int { return left(x) + right(x) }
	case '/':
		left, right := compile(text, at), compile(text, at)
		return func(x int) int { return left(x) / right(x) }
	case '|':
		left, right := compile(text, at), compile(text, at)
		return func(x int) int {
			if v := left(x); v != 0 {
				return v
			}
			return right(x)
		}
	}
	value := int(c - '0')
	return func(int) int { return value }
}

func try(text string, x int) {
	defer func() {
		if problem := recover(); problem != nil {
			fmt.Println(text, x, problem)
		}
	}()
	tree := compile(text, new(int))
	fmt.Println(text, x, tree(x))
}

var counters [32]uintptr

func descend(depth int) int {
	if depth == 0 {
		return runtime.Callers(1, counters[:])
	}
	return descend(depth-1) + 100
}

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

func main() {
	for _, text := range []string{"+xx", "+x3", "+3x", "+34", "++x1/9x", "/x+x0", "|x?", "|?x", "+|x5|0+x2"} {
		try(text, 0)
		try(text, 3)
	}
	for depth := range 5 {
		frames := runtime.CallersFrames(counters[:descend(depth)%100])
		for frame, _ := frames.Next(); frame.Function == "main.descend"; frame, _ = frames.Next() {
			fmt.Print(frame.Line, ";")
		}
		fmt.Println(fibonacci(depth + 10))
	}
}
