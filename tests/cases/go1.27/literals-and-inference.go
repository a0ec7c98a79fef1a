// Promoted keys in every kind of literal, inference wherever a function is assigned, and maps of each kind of key.
package main

import (
	"fmt"
	"maps"
	"reflect"
)

type inner struct {
	a    int8
	b    string
	list [3]int
}

type Generic[T any] struct{ v, w T }

type middle struct {
	c int16
	inner
}

type outer struct {
	b bool // hides inner's
	middle
	Generic[any]
	p *int
}

type defined outer

var (
	static  = outer{a: 1, list: [3]int{1: 2}, v: "v", b: true}
	pointed = &outer{inner: inner{b: "whole"}, c: 3}
	mixed   = []outer{{a: 1}, {c: int16(len(fmt.Sprint(10))), w: 2.5}}
)

type holder[T any] struct {
	pad T
	Generic[T]
}

func fill[T any](v T) holder[T]            { return holder[T]{w: v} }
func ofCore[S ~struct{ middle }](a int8) S { return S{a: a} }
func identity[T any](v T) T                { return v }
func describe[A, B any](a A, b B) string   { return fmt.Sprintf("%T %T", a, b) }
func ofParam[F ~func(string) string]() (F, F) {
	var assigned F = identity
	return assigned, F(identity)
}

func promoted() {
	fmt.Println(static, *pointed, mixed)
	n := 0
	next := func() int { n++; return n }
	o := outer{list: [3]int{next()}, w: next(), a: int8(next()), p: &n}
	o = outer{a: int8(o.c), c: int16(o.a), v: o.w}
	fmt.Println(o, defined{a: 4}.middle, fill("w"), ofCore[struct{ middle }](5))
	fmt.Println(*[]*outer{{c: 6}}[0], map[middle]middle{{a: 1}: {b: "b"}})
	captured := 1
	f := struct{ Generic[func() int] }{v: func() int { captured++; return captured }}
	fmt.Println(f.v(), f.v(), f.w == nil)
}

func inferred() {
	type unary func(int) int
	type fields struct {
		f unary
		Generic[func(string) string]
	}
	s := fields{f: identity, v: identity}
	ch := make(chan unary, 2)
	ch <- identity
	select {
	case ch <- identity:
	default:
	}
	assigned, converted := ofParam[func(string) string]()
	fmt.Println(s.f(1), s.v("v"), struct{ f unary }{identity}.f(2), (<-ch)(3), (<-ch)(4), assigned("a"), converted("c"))
	fmt.Println((func(int, bool) string)(describe[int])(1, true))
}

// Compiled code, the library's fast paths and reflect must all find a key in the same place.
func agree[K comparable](key func(int) K) bool {
	m := map[K]int{}
	for i := range 2000 {
		if i%2 == 0 {
			m[key(i)] = i
		} else {
			reflect.ValueOf(m).SetMapIndex(reflect.ValueOf(key(i)), reflect.ValueOf(i))
		}
	}
	for i := range 500 {
		delete(m, key(i))
	}
	clone := maps.Clone(m)
	for i := 500; i < 2000; i++ {
		if clone[key(i)] != i || reflect.ValueOf(m).MapIndex(reflect.ValueOf(key(i))).Int() != int64(i) {
			return false
		}
	}
	return len(m) == 1500
}

func main() {
	promoted()
	inferred()
	var cells [2000]int
	fmt.Println(
		agree(func(i int) int32 { return int32(-i) }),
		agree(func(i int) int { return -i }),
		agree(func(i int) *int { return &cells[i] }),
		agree(func(i int) string { return fmt.Sprintf("%0*d", i%70, i) }),
		agree(func(i int) [20]int { return [20]int{19: i} }),
		agree(func(i int) any { return i }),
	)
}
