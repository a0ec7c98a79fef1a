// Young objects are kept alive only by old ones, through each way there is to store a pointer.
package main

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

type cell struct {
	value, check int
	next         *cell
}

func fresh(n int) *cell { return &cell{n, ^n, &cell{value: n, check: ^n}} }

func (c *cell) is(n int) bool { return c.value == n && c.check == ^n && c.next.check == ^n }

type wide struct {
	first *cell
	pad   [90]int
	cells [3]*cell
}

//go:noinline
func makeWide(n int) wide { return wide{first: fresh(n), cells: [3]*cell{2: fresh(n)}} }

//go:noinline
func makePair(n int) [2]*cell { return [2]*cell{nil, fresh(n)} }

const slots = 97

type holder struct {
	plain    *cell
	boxed    any
	closure  func() *cell
	text     string
	atom     atomic.Pointer[cell]
	value    atomic.Value
	pair     [2]*cell
	wide     wide
	header   []cell
	asNumber unsafe.Pointer
	list     []*cell
	byNumber map[int]*cell
	byCell   map[*cell]bool
	byName   map[string][2]*cell
	one      chan *cell
	two      chan [2]*cell
}

var globals [slots]struct {
	pad  [5]int
	cell *cell
}

type way struct {
	name string
	put  func(h *holder, n int)
	get  func(h *holder) *cell
}

func onlyKey(m map[*cell]bool) *cell { return slices.Collect(maps.Keys(m))[0] }

var ways = []way{
	{"field", func(h *holder, n int) { h.plain = fresh(n) }, func(h *holder) *cell { return h.plain }},
	{"interface", func(h *holder, n int) { h.boxed = *fresh(n) }, func(h *holder) *cell { return new(h.boxed.(cell)) }},
	{"closure", func(h *holder, n int) {
		c := fresh(n)
		h.closure = func() *cell { return c }
	}, func(h *holder) *cell { return h.closure() }},
	{"string", func(h *holder, n int) { h.text = fmt.Sprint(n, " and more") }, func(h *holder) *cell {
		var n int
		fmt.Sscan(h.text, &n)
		return fresh(n)
	}},
	{"atomic store", func(h *holder, n int) { h.atom.Store(fresh(n)) }, func(h *holder) *cell { return h.atom.Load() }},
	{"atomic swap", func(h *holder, n int) { h.atom.Swap(fresh(n)) }, func(h *holder) *cell { return h.atom.Load() }},
	{"compare and swap", func(h *holder, n int) { h.atom.CompareAndSwap(h.atom.Load(), fresh(n)) }, func(h *holder) *cell { return h.atom.Load() }},
	{"atomic value", func(h *holder, n int) { h.value.Store(fresh(n)) }, func(h *holder) *cell { return h.value.Load().(*cell) }},
	{"array result", func(h *holder, n int) { h.pair = makePair(n) }, func(h *holder) *cell { return h.pair[1] }},
	{"wide result", func(h *holder, n int) { h.wide = makeWide(n) }, func(h *holder) *cell { return h.wide.cells[2] }},
	{"slice header", func(h *holder, n int) {
		from := []cell{*fresh(n)}
		to := (*reflect.SliceHeader)(unsafe.Pointer(&h.header))
		to.Data, to.Len, to.Cap = (*reflect.SliceHeader)(unsafe.Pointer(&from)).Data, 1, 1
	}, func(h *holder) *cell { return &h.header[0] }},
	{"copy", func(h *holder, n int) { copy(h.list[70+n%2:], []*cell{fresh(n), fresh(n), fresh(n)}[n%2:]) }, func(h *holder) *cell { return h.list[71] }},
	{"short copy", func(h *holder, n int) { copy(h.list[63:65], []*cell{nil, fresh(n)}) }, func(h *holder) *cell { return h.list[64] }},
	{"append", func(h *holder, n int) { _ = append(h.list[:99], fresh(n)) }, func(h *holder) *cell { return h.list[99] }},
	{"map element", func(h *holder, n int) { h.byNumber[1] = fresh(n) }, func(h *holder) *cell { return h.byNumber[1] }},
	{"map key", func(h *holder, n int) {
		kept := &cell{}
		if clear(h.byCell); n%2 == 0 {
			h.byCell[kept] = true
		}
		h.byCell[fresh(n)] = true
		delete(h.byCell, kept)
	}, func(h *holder) *cell { return onlyKey(h.byCell) }},
	{"map of arrays", func(h *holder, n int) { h.byName["a"] = makePair(n) }, func(h *holder) *cell { return h.byName["a"][1] }},
	{"channel", func(h *holder, n int) { h.one <- fresh(n) }, func(h *holder) *cell { return <-h.one }},
	{"channel of arrays", func(h *holder, n int) { h.two <- makePair(n) }, func(h *holder) *cell { return (<-h.two)[1] }},
	{"reflect set", func(h *holder, n int) { reflect.ValueOf(&h.pair).Elem().Set(reflect.ValueOf(makePair(n))) }, func(h *holder) *cell { return h.pair[1] }},
	{"reflect copy", func(h *holder, n int) { reflect.Copy(reflect.ValueOf(h.list), reflect.ValueOf([]*cell{fresh(n)})) }, func(h *holder) *cell { return h.list[0] }},
	{"reflect map", func(h *holder, n int) {
		reflect.ValueOf(h.byNumber).SetMapIndex(reflect.ValueOf(2), reflect.ValueOf(fresh(n)))
	}, func(h *holder) *cell { return h.byNumber[2] }},
	{"reflect call", func(h *holder, n int) {
		h.boxed = reflect.ValueOf(makeWide).Call([]reflect.Value{reflect.ValueOf(n)})[0].Interface()
	}, func(h *holder) *cell { return h.boxed.(wide).first }},
	{"as a number", func(h *holder, n int) {
		c := fresh(n)
		sink.Store(c)
		*(*uintptr)(unsafe.Pointer(&h.asNumber)) = uintptr(unsafe.Pointer(c))
		sink.Store(nil)
		runtime.KeepAlive(c)
	}, func(h *holder) *cell { return (*cell)(h.asNumber) }},
}

var sink atomic.Pointer[cell]

func churn() {
	for n := range 3000 {
		sink.Store(fresh(n))
	}
}

func try(w way) (wrong int) {
	holders := make([]*holder, slots)
	for i := range holders {
		holders[i] = &holder{list: make([]*cell, 100), byNumber: map[int]*cell{}, byCell: map[*cell]bool{}, byName: map[string][2]*cell{}}
		holders[i].one, holders[i].two = make(chan *cell, 1), make(chan [2]*cell, 1)
	}
	for round := range 6 {
		for i, h := range holders {
			w.put(h, round*slots+i)
		}
		churn()
		for i, h := range holders {
			if !w.get(h).is(round*slots + i) {
				wrong++
			}
		}
	}
	return wrong
}

// tryStacks has a channel write to the stacks of goroutines that have been asleep for some collections.
func tryStacks() (wrong int) {
	inputs, results := make([]chan *cell, slots), make(chan bool)
	for i := range inputs {
		inputs[i] = make(chan *cell)
		go func() {
			c := <-inputs[i]
			churn()
			results <- c.is(i) && globals[i].cell.is(-i)
		}()
	}
	churn()
	for i, input := range inputs {
		globals[i].cell = fresh(-i)
		input <- fresh(i)
	}
	for range inputs {
		if !<-results {
			wrong++
		}
	}
	return wrong
}

func main() {
	var group sync.WaitGroup
	wrong := make([]int, len(ways))
	for i, w := range ways {
		group.Go(func() { wrong[i] = try(w) })
	}
	group.Wait()
	for i, w := range ways {
		fmt.Println(w.name, wrong[i])
	}
	fmt.Println("stacks and globals", tryStacks())
}
