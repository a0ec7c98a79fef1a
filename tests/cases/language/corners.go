package main

import (
	"reflect"
	"unsafe"
)

type valued interface{ ~struct{ Value int } }

func build[T valued]() T { return T{Value: 7} }

type setter[B any] interface {
	*B
	Set(int)
}

type number int

func (n *number) Set(v int) { *n = number(v) }
func (n number) Twice() int { return 2 * int(n) }

func setUp[T any, P setter[T]]() (t T) {
	P(&t).Set(4)
	return t
}

func as[T any](x interface{ Twice() int }) T { return x.(T) }

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return
}

func noArray() *[4]int { return nil }

func _()

var empty [0]int
var otherEmpty = new([0]int)

var method = reflect.Type.Method

func main() {
	println("literal of a type parameter:", build[struct{ Value int }]().Value)
	println("partial type arguments:", setUp[number]())
	println("assertion to a type parameter:", as[number](number(3)))
	println("empty objects share an address:", &empty == otherEmpty)
	println("method through a method expression:", method(reflect.TypeFor[number](), 0).Func.Call([]reflect.Value{reflect.ValueOf(number(5))})[0].Int())
	println("slice past the address space:", panics(func() { _ = unsafe.Slice((*byte)(unsafe.Pointer(^uintptr(0))), 2) }))
	println("range over a called nil array:", panics(func() {
		for range *noArray() {
		}
	}))
	small := byte(3)
	println("widened constant:", int(small))
	type entry struct {
		text string
		n    int
	}
	unreadable := func(address uintptr) string { return unsafe.String((*byte)(unsafe.Pointer(address)), 3) }
	println("cheap fields are compared first:", any(entry{unreadable(8), 1}) == any(entry{unreadable(16), 2}))
}
