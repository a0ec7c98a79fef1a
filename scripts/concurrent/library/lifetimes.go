// Finalizers, cleanups, weak pointers and handles. None may act on what is alive, and what they bring back must be whole.

package main

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"unique"
	"weak"
)

type mortal struct {
	ref
	isDropped *atomic.Bool
	handle    unique.Handle[string]
	next      *mortal
}

func nameOf(r ref) string { return strconv.FormatUint(r.id%64, 10) }

func (m *mortal) finalize() {
	expect(m.isDropped.Load(), "a finalizer ran for a live object")
	expect(m.handle == unique.Make(nameOf(m.ref)), "a finalizer's handle is no longer unique")
	for each := m; each != nil; each = each.next {
		each.checked()
	}
	atomics[m.id%64].Store(&m.ref)
}

func withFinalizer(w *worker, next step, r ref) ref {
	isDropped := new(atomic.Bool)
	var head *mortal
	for range 1 + w.below(3) {
		held := w.fresh()
		head = &mortal{held, isDropped, unique.Make(nameOf(held)), head}
		if runtime.SetFinalizer(head, (*mortal).finalize); w.oneIn(8) {
			runtime.SetFinalizer(head, nil)
		}
	}
	r = next(w, r)
	isDropped.Store(true)
	runtime.KeepAlive(head)
	return r
}

func withCleanup(w *worker, next step, r ref) ref {
	isDropped, watched := new(atomic.Bool), w.fresh()
	cleanup := runtime.AddCleanup(watched.it, func(argument ref) {
		expect(isDropped.Load(), "a cleanup ran for a live object")
		argument.checked()
	}, w.fresh())
	if r = next(w, r); w.oneIn(4) {
		cleanup.Stop()
	} else {
		isDropped.Store(true)
	}
	watched.checked()
	runtime.KeepAlive(watched.it)
	return r
}

func withWeak(w *worker, next step, r ref) ref {
	held := w.fresh()
	pointer, handle := weak.Make(held.it), unique.Make(nameOf(held))
	r = next(w, r)
	expect(pointer.Value() == held.it && pointer == weak.Make(held.it), "a weak pointer lost a live object")
	expect(handle == unique.Make(nameOf(held)) && handle.Value() == nameOf(held), "a handle is not unique")
	return r
}

// A store is reached through weak pointers, and perhaps from a dead object with a finalizer.
type store struct {
	sync.Mutex
	head   *link
	length int
}

type keeper struct{ *store }

var weakStores [8]atomic.Pointer[weak.Pointer[store]]

func leaveStore(w *worker, r ref) ref {
	length := 1 + w.below(6000)
	s := &store{head: w.chain(length), length: length}
	if !w.oneIn(4) {
		runtime.SetFinalizer(&keeper{s}, func(k *keeper) { k.cut(0) })
	}
	weakStores[w.below(len(weakStores))].Store(new(weak.Make(s)))
	return r
}

// cut takes the last links off the list, after checking the others.
func (s *store) cut(count int) (tail *link, length int) {
	s.Lock()
	defer s.Unlock()
	length = min(count, s.length)
	s.length -= length
	place := &s.head
	for range s.length {
		place = &(*place).next
	}
	tail, *place = *place, nil
	s.head.check(s.length)
	return tail, length
}

func raidStore(w *worker, r ref) ref {
	if pointer := weakStores[w.below(len(weakStores))].Load(); pointer != nil {
		if s := pointer.Value(); s != nil {
			tail, length := s.cut(3)
			if tail.check(length); tail != nil {
				return swapMedium(w, tail.ref)
			}
		}
	}
	return r
}

func serveStores(w *worker) {
	leaveStore(w, ref{})
	for range 50 {
		raidStore(w, ref{})
		runtime.Gosched()
	}
}
