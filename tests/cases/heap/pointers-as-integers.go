// Pointers reach old objects as integers or bytes, in many ways that libraries have. With gc each is harmless while the
// source stays alive across the copy.
package main

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

type holder struct {
	pad [3]int
	s   []int
}

type wide struct {
	pad [5000]int
	holder
}

type header struct {
	data     unsafe.Pointer
	len, cap int
}

type mixed struct {
	next *mixed
	pad  [2]int
	data uintptr
	n, m int
}

const count = 8

var (
	global       [100]holder
	source, sink []int
)

//go:noinline
func mk(v int) []int { return []int{v, v, v, v} }

func churn() {
	for range 400_000 {
		sink = mk(-1)
	}
}

//go:noinline
func copyBytes(to, from []byte) { copy(to, from) }

//go:noinline
func copyWords(to, from *[3]uintptr) { *to = *from }

//go:noinline
func poke(address, value uintptr) { *(*uintptr)(unsafe.Pointer(address)) = value }

//go:noinline
func copyToAddress(address uintptr, from []byte) { copy((*[24]byte)(unsafe.Pointer(address))[:], from) }

func words(p unsafe.Pointer) *[3]uintptr { return (*[3]uintptr)(p) }

func move[T any](to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) }

type way struct {
	name string
	// It runs while the holder is young, and what it gives runs once that is old.
	prepare func(to unsafe.Pointer) func(from unsafe.Pointer)
}

func atOnce(name string, fn func(to, from unsafe.Pointer)) way {
	return way{name, func(to unsafe.Pointer) func(unsafe.Pointer) { return func(from unsafe.Pointer) { fn(to, from) } }}
}

var ways = []way{
	atOnce("header", func(to, from unsafe.Pointer) { *(*reflect.SliceHeader)(to) = *(*reflect.SliceHeader)(from) }),
	atOnce("words", func(to, from unsafe.Pointer) { *words(to) = *words(from) }),
	atOnce("generic", move[[24]byte]),
	atOnce("copy", func(to, from unsafe.Pointer) { copy(unsafe.Slice((*byte)(to), 24), unsafe.Slice((*byte)(from), 24)) }),
	atOnce("byte loop", func(to, from unsafe.Pointer) {
		for i := range 24 {
			*(*byte)(unsafe.Add(to, i)) = *(*byte)(unsafe.Add(from, i))
		}
	}),
	atOnce("binary", func(to, from unsafe.Pointer) {
		for i, word := range words(from) {
			binary.LittleEndian.PutUint64((*[24]byte)(to)[8*i:], uint64(word))
		}
	}),
	atOnce("atomic", func(to, from unsafe.Pointer) {
		for i, word := range words(from) {
			atomic.SwapUintptr(&words(to)[i], word)
		}
	}),
	atOnce("address as integer", func(to, from unsafe.Pointer) {
		for i, word := range words(from) {
			poke(uintptr(to)+uintptr(8*i), word)
		}
	}),
	atOnce("copy to an integer", func(to, from unsafe.Pointer) { copyToAddress(uintptr(to), (*[24]byte)(from)[:]) }),
	atOnce("mixed struct", func(to, from unsafe.Pointer) {
		m, w := (*mixed)(unsafe.Add(to, -24)), words(from)
		m.data, m.n, m.m = w[0], int(w[1]), int(w[2])
	}),
	atOnce("callee", func(to, from unsafe.Pointer) { copyWords(words(to), words(from)) }),
	{"kept bytes", func(to unsafe.Pointer) func(unsafe.Pointer) {
		view := unsafe.Slice((*byte)(to), 24)
		return func(from unsafe.Pointer) { copyBytes(view, (*[24]byte)(from)[:]) }
	}},
	{"filled header", func(to unsafe.Pointer) func(unsafe.Pointer) {
		view := func() (view []byte) {
			h := (*reflect.SliceHeader)(unsafe.Pointer(&view))
			h.Data, h.Len, h.Cap = uintptr(to), 24, 24
			return view
		}()
		return func(from unsafe.Pointer) { copyBytes(view, (*[24]byte)(from)[:]) }
	}},
	{"cast header", func(to unsafe.Pointer) func(unsafe.Pointer) {
		view := *(*[]byte)(unsafe.Pointer(&header{to, 24, 24}))
		return func(from unsafe.Pointer) { copyBytes(view, (*[24]byte)(from)[:]) }
	}},
}

// Each way has a class of objects to itself, as the collector's care for one object may extend to its neighbours.
func holdersFor(index int) (holders []*holder) {
	small := reflect.StructOf([]reflect.StructField{
		{Name: "H", Type: reflect.TypeFor[holder]()},
		{Name: "Pad", Type: reflect.ArrayOf(32*index%448+1, reflect.TypeFor[byte]())},
	})
	for range count {
		holders = append(holders, (*holder)(reflect.New(small).UnsafePointer()), &new(wide).holder)
	}
	return holders
}

func try(name string, prepare func(unsafe.Pointer) func(unsafe.Pointer), holders []*holder) {
	var moves []func(unsafe.Pointer)
	for _, h := range holders {
		moves = append(moves, prepare(unsafe.Pointer(&h.s)))
	}
	churn()
	for i, move := range moves {
		source = mk(i)
		move(unsafe.Pointer(&source))
	}
	source = nil
	churn()
	whole := true
	for i, h := range holders {
		whole = whole && h.s[0] == i
	}
	fmt.Println(name, whole)
}

func main() {
	for i, w := range ways {
		try(w.name, w.prepare, holdersFor(i))
	}
	for _, w := range []way{ways[1], ways[11]} {
		try("global, "+w.name, w.prepare, []*holder{&global[40], &global[60]})
	}
}
