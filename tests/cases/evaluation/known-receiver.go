// A local interface that only ever holds one type is read before the arguments of its method, unless that is a pointer.
package main

type shape interface{ plus(int) int }

type (
	count int
	other int
	boxed struct{ n int }
)

func (c count) plus(n int) int  { return int(c) + n }
func (o other) plus(n int) int  { return int(o) + n }
func (b *boxed) plus(n int) int { return b.n + n }

//go:noinline
func after(change func()) int {
	change()
	return 0
}

//go:noinline
func given(s shape) int { return s.plus(after(func() { s = count(2) })) }

type shower interface{ show(int) }

func (c count) show(int) { println("deferred", c) }

func deferred() {
	var s shower = count(1)
	defer s.show(after(func() { s = count(2) }))
}

func main() {
	var same shape = count(1)
	println(same.plus(after(func() { same = shape(count(2)) })))

	var late shape
	late = count(1)
	copied := late
	println(copied.plus(after(func() { copied = count(2) })))

	var mixed shape = count(1)
	println(mixed.plus(after(func() { mixed = other(2) })))

	var pointer shape = &boxed{1}
	println(pointer.plus(after(func() { pointer = &boxed{2} })))

	var exposed shape = count(1)
	address := &exposed
	println(exposed.plus(after(func() { *address = count(2) })))

	for _, each := range []shape{count(1)} {
		println(each.plus(after(func() { each = count(2) })))
	}
	println(given(count(1)))
	deferred()
}
