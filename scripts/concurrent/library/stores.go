// Each action here puts its item into an object that is probably old, and takes another out. So items move between
// stacks and the heap while they are being marked.

package main

import (
	"container/list"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

type bundle struct {
	pad  [9]uint64
	refs [3]ref
}

type shelves struct {
	fields  [4]*struct{ ref }
	medium  [100]ref
	large   []ref
	grown   []ref
	table   map[int]ref
	boxes   [4]any
	bundles []bundle
	closure func(ref) ref
	queue   list.List
	viewed  *[8]ref
}

func (w *worker) own() *shelves {
	if w.shelves == nil {
		var captured ref
		w.shelves = &shelves{large: make([]ref, 2100), table: map[int]ref{}, bundles: make([]bundle, 20), viewed: new([8]ref)}
		w.shelves.closure = func(r ref) ref { r, captured = captured, r; return r }
		for i := range w.shelves.fields {
			w.shelves.fields[i] = new(struct{ ref })
		}
	}
	return w.shelves
}

func (w *worker) swap(place *ref, r ref) ref {
	r, *place = *place, r
	return w.orFresh(r)
}

func swapField(w *worker, r ref) ref   { return w.swap(&w.own().fields[w.below(4)].ref, r) }
func swapMedium(w *worker, r ref) ref  { return w.swap(&w.own().medium[w.below(100)], r) }
func swapLarge(w *worker, r ref) ref   { return w.swap(&w.own().large[w.below(30)*70], r) }
func swapCapture(w *worker, r ref) ref { return w.orFresh(w.own().closure(r)) }

func swapInMap(w *worker, r ref) ref {
	table, key := w.own().table, w.below(40)
	old := table[key]
	if table[key] = r; w.oneIn(4) {
		delete(table, w.below(40))
	}
	return w.orFresh(old)
}

func swapBoxed(w *worker, r ref) ref {
	place := &w.own().boxes[w.below(4)]
	old, _ := (*place).(ref)
	*place = r
	return w.orFresh(old)
}

func swapBundle(w *worker, r ref) ref {
	place := &w.own().bundles[w.below(20)]
	old, next := *place, bundle{}
	next.refs = [3]ref{old.refs[1], old.refs[2], r}
	*place = next
	return w.orFresh(old.refs[0])
}

// shiftSlice grows an array until it is large, and copies within it.
func shiftSlice(w *worker, r ref) ref {
	s := w.own()
	if len(s.grown) > 3000 {
		s.grown = nil
	}
	for range w.below(60) {
		s.grown = append(s.grown, w.leaf())
	}
	s.grown = append(s.grown, ref{})
	copy(s.grown[len(s.grown)/2:], []ref{r})
	at := w.below(len(s.grown))
	old := s.grown[at]
	s.grown = slices.Delete(s.grown, at, at+1)
	return w.orFresh(old)
}

func passQueue(w *worker, r ref) ref {
	queue := &w.own().queue
	if queue.PushBack(r); queue.Len() < 20 {
		return w.fresh()
	}
	return queue.Remove(queue.Front()).(ref).checked()
}

func swapReflected(w *worker, r ref) ref {
	place := reflect.ValueOf(w.own().large).Index(w.below(30)*70 + 35)
	old := place.Interface().(ref)
	place.Set(reflect.Append(reflect.Zero(reflect.TypeFor[[]ref]()), reflect.ValueOf(r)).Index(0))
	return w.orFresh(old)
}

// swapAsIntegers is beyond what package unsafe promises.
func swapAsIntegers(w *worker, r ref) ref {
	place := &w.own().viewed[w.below(8)]
	old := *place
	*(*[2]uintptr)(unsafe.Pointer(place)) = *(*[2]uintptr)(unsafe.Pointer(&r))
	r.checked()
	return w.orFresh(old)
}

var (
	globals struct {
		sync.Mutex
		refs [200]ref
	}
	atomics [64]atomic.Pointer[ref]
	shared  sync.Map
	pool    sync.Pool
)

func swapGlobal(w *worker, r ref) ref {
	globals.Lock()
	defer globals.Unlock()
	return w.swap(&globals.refs[w.below(200)], r)
}

func swapAtomic(w *worker, r ref) ref {
	if old := atomics[w.below(64)].Swap(&r); old != nil {
		return old.checked()
	}
	return w.fresh()
}

func swapShared(w *worker, r ref) ref {
	old, _ := shared.Swap(w.below(30), r)
	known, _ := old.(ref)
	return w.orFresh(known)
}

func swapPooled(w *worker, r ref) ref {
	old, _ := pool.Get().(ref)
	pool.Put(r)
	return w.orFresh(old)
}

type link struct {
	next *link
	ref
}

// chain makes a list that nothing but its result holds.
func (w *worker) chain(length int) (head *link) {
	for range length {
		head = &link{head, w.leaf()}
	}
	return head
}

func (l *link) check(length int) {
	for ; l != nil; l = l.next {
		l.checked()
		length--
	}
	expect(length == 0, "a list has the wrong length")
}

func buildList(w *worker, r ref) ref {
	length := w.below(4000)
	w.chain(length).check(length)
	return r
}

// spin makes no call, so only a signal can preempt it.
func spin(w *worker, r ref) ref {
	a, b := w.fresh(), w.fresh()
	for state, n := w.next(), w.below(200_000); n > 0; n-- {
		if state = mix(state + 1); state%3 == 0 {
			a, b, r = b, r, a
		}
	}
	a.checked()
	b.checked()
	return r
}
