// Inference in the elements of slices, arrays and maps. gc 1.27.3 accepts this and then crashes, so the expected output
// is that of the same program with its type arguments written out.
package main

func identity[T any](v T) T { return v }

type Scale int

func (s Scale) Times[T ~int | ~float64](v T) T { return T(s) * v }

var static = []func(string) string{identity}

func main() {
	array := [...]func(float64) float64{1: Scale(2).Times}
	table := map[string]func(Scale, int) int{"times": Scale.Times}
	nested := [][]func(bool) bool{{identity}}
	println(static[0]("s"), array[1](1.5) == 3, table["times"](3, 4), nested[0][0](true))
}
