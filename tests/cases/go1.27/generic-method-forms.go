// Generic methods in every place where a method can stand: promoted, shadowing, put off, bound, captured and static.
package main

import (
	"fmt"
	"reflect"
	"sync"
)

type Counter struct{ n int }

func (c *Counter) Add[T ~int | ~float64](by T) T { c.n += int(by); return T(c.n) }
func (c Counter) As[T ~int | ~float64]() T       { return T(c.n) }
func (c Counter) Show[T any]()                   { fmt.Printf("show %T %d\n", *new(T), c.n) }
func (c Counter) Pair[A, B any](b B) string      { return fmt.Sprintf("%T %T", *new(A), b) }
func (c Counter) All[T any](items ...T) int      { return len(items) }
func (c Counter) Rescue[T any]()                 { fmt.Println("rescued", recover().(T)) }
func (c Counter) Done[T any](group *sync.WaitGroup, v T) {
	fmt.Println("done", c.n, v)
	group.Done()
}

func (c *Counter) Ticker[T ~int](step T) func() T {
	return func() T { return c.Add(step) }
}

func (c Counter) Upto[T ~int](yield func(T) bool) {
	for i := range c.n {
		if !yield(T(i)) {
			return
		}
	}
}

func (c Counter) Depth[T any](n int) string {
	if n == 0 {
		return reflect.TypeFor[T]().String()
	}
	return c.Depth[string](n-1) + " " + c.Depth[T](0)
}

type Box[T any] struct{ v T }

func (b Box[T]) With[U any](u U) string        { return fmt.Sprintf("%T=%v %T=%v", b.v, b.v, u, u) }
func (b Box[T]) Swapped[U any](u U) string     { return Box[U]{u}.With(b.v) }
func (b *Box[T]) Store[P ~*T](p P)             { *p = b.v }
func (b Box[_]) Ignore[_ any]() string         { return "ignored" }
func (b Box[T]) Map[U any](f func(T) U) Box[U] { return Box[U]{f(b.v)} }
func (b Box[T]) Local[U any]() any {
	type local struct {
		t T
		u U
	}
	return local{t: b.v}
}

type (
	ByValue     struct{ Counter }
	ByPointer   struct{ *Counter }
	Deep[T any] struct {
		pad int
		*Box[T]
		ByValue
	}
	Alias = Box[string]
)

type Named struct{}

func (Named) Name() string { return "named" }
func (Named) Other()       {}

// Hider's generic method hides the one that it has from Named, but only until the program runs.
type Hider struct{ Named }

func (Hider) Name[T any]() string { return "hider" }

func apply[A, B any](f func(A) B, a A) B { return f(a) }

func inGeneric[T, U any](b Box[T], u U) (string, func(U) string) {
	return Box[T].With[U](b, u), b.With
}

var (
	table   = []func(Counter) float64{Counter.As[float64]}
	initial = late.As[int]() + later.Reads[int]()
	late    = Counter{len(fmt.Sprint(100))}
	later   Reader
	read    = len(fmt.Sprint(10))
)

type Reader struct{}

func (Reader) Reads[T any]() int { return read }

func putOff() {
	c := Counter{1}
	defer c.Show[int]()
	defer (c.Show[string])()
	defer c.Rescue[string]()
	defer c.Add(10)
	c.n = 2
	var group sync.WaitGroup
	group.Add(1)
	go c.Done(&group, 'x')
	group.Wait()
	panic("now")
}

func rescuedByValue() {
	rescue := ByPointer{&Counter{}}.Rescue[int]
	defer rescue()
	panic(7)
}

func nilReceiver() {
	defer func() { fmt.Println(recover() != nil) }()
	var c *Counter
	_ = c.As[int]
	fmt.Println("bound to nil")
}

func main() {
	fmt.Println(table[0](Counter{4}), initial)

	var c Counter
	copied, shared := c.As[int], c.Add[int]
	look := func() int { return c.n }
	shared(5)
	fmt.Println(copied(), look(), c.Pair[bool]("b"), c.All[int](), c.All(1, 2.5), c.All([]string{"a"}...))
	tick := c.Ticker(2)
	fmt.Println(tick(), tick(), c.Depth[bool](2))
	for i := range (Counter{2}).Upto[int] {
		fmt.Println("upto", i)
	}

	v, p := ByValue{Counter{1}}, ByPointer{&c}
	d := Deep[string]{Box: &Box[string]{"deep"}}
	fmt.Println(v.Add(1), p.Add(1.5), d.Add(3), d.With(1), (&d).With[rune](2))
	fmt.Println((*ByValue).Add[int](&v, 1), ByPointer.As[float64](p), (*Counter).As[int](&c), Deep[string].With[int](d, 4))
	var inferred func(*Deep[string], bool) string = (*Deep[string]).With
	fmt.Println(inferred(&d, true), struct{ Counter }.Pair[int, int8](struct{ Counter }{}, 1))

	b := Alias{"s"}
	var stored string
	b.Store(&stored)
	fmt.Println(stored, b.Swapped(1.5), b.Ignore[int](), b.Map(func(s string) int { return len(s) }).With(b))
	fmt.Println(apply(b.With, 3), apply(c.Add, 1))
	text, bound := inGeneric(b, uint8(1))
	fmt.Println(text, bound(2))
	fmt.Printf("%T %v %v\n", b.Local[int](), b.Local[int]() == b.Local[int](), b.Local[int]() == b.Local[uint]())

	calls := 0
	next := func() *Counter { calls++; return &Counter{calls} }
	fmt.Println(next().Add[int](next().n), []Counter{{7}}[0].As[int](), map[int]Counter{}[0].As[float64](), calls)

	_, named := any(Hider{}).(interface{ Name() string })
	_, found := reflect.TypeFor[Hider]().MethodByName("Name")
	fmt.Println(named, found, Hider{}.Name[int](), reflect.TypeFor[Hider]().NumMethod(), reflect.TypeOf(&d).NumMethod())

	putOff()
	rescuedByValue()
	nilReceiver()
}
