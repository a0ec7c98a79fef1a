// A composite literal may leave out its type wherever its place supplies one.
package main

import "fmt"

type point struct{ x, y int }

type shape struct {
	centre  *point
	corners []point
	names   map[point]string
}

var (
	origin *point = {1, 2}
	square shape  = {centre: {3, 4}, corners: {{5, 6}}, names: {{7, 8}: "far"}}
)

func sum(first point, rest ...point) (total int, last *point) {
	for _, p := range append(rest, first, {100, 0}) {
		total += p.x + p.y
	}
	return total, {y: total}
}

func twice[T any](x T, p point) [2]T { return {x, x} }

func fill[P ~*point, S ~[]P]() S { return {{1, 1}} }

func main() {
	fmt.Println(*origin, *square.centre, square.corners, square.names[{7, 8}])
	total, last := sum({1, 2}, {3, 4}, {x: 5})
	fmt.Println(total, *last, twice("a", {}), *fill[*point, []*point]()[0])

	var p point
	p, last = {9, 9}, {}
	fmt.Println(p == {9, 9}, {1, 2} != p, *last, point({2, 3}))
	switch p {
	case {1, 1}:
		fmt.Println("near")
	case {9, 9}:
		fmt.Println("far")
	}

	sent := make(chan []int, 1)
	sent <- {1, 2, 3}
	numbers := append(<-sent, {4, 5}...)
	copy(numbers, {7, 8})
	delete(square.names, {7, 8})
	defer func(p point) { fmt.Println(p, numbers, len(square.names)) }({6, 6})
}
