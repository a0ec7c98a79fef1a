// Calls of C, and calls back. A build without cgo leaves this file out.

package main

/*
#include "native.h"
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"strconv"
	"unsafe"
)

func shortCallOfC(w *worker, r ref) ref {
	for range 1 + w.below(8) {
		expect(uint64(C.echo(C.uint64_t(r.id), 0)) == r.id, "C gave another result")
	}
	return r
}

func blockingCallOfC(w *worker, r ref) ref {
	expect(uint64(C.echo(C.uint64_t(r.id), C.long(w.moment()))) == r.id, "C gave another result")
	return r
}

//export callGo
func callGo(handle C.uintptr_t) { cgo.Handle(handle).Value().(func())() }

func inCallback(w *worker, next step, r ref) ref {
	handle := cgo.NewHandle(func() { r = next(w, r) })
	defer handle.Delete()
	C.call_back(C.uintptr_t(handle), C.long(w.moment()))
	return r
}

func onThreadOfC(w *worker, next step, r ref) ref {
	result, other := make(chan ref, 1), w.child()
	handle := cgo.NewHandle(func() { result <- next(other, r) })
	defer handle.Delete()
	C.call_back_on_thread(C.uintptr_t(handle))
	return <-result
}

func panicThroughC(w *worker, next step, r ref) (result ref) {
	handle := cgo.NewHandle(func() { panic(next(w, r)) })
	defer handle.Delete()
	defer func() { result = recover().(ref) }()
	C.call_back(C.uintptr_t(handle), 0)
	return ref{}
}

type cursor struct {
	rest *C.char
	id   uint64
}

var cursors = make(chan *cursor, 32)

// storeFromC has C write the only lasting pointer to a buffer into an old object.
func storeFromC(w *worker, r ref) ref {
	c := new(cursor)
	if len(cursors) == cap(cursors) {
		select {
		case c = <-cursors:
			expect(C.GoString(c.rest) == " "+strconv.FormatUint(c.id, 10), "a buffer that C pointed to is damaged")
		default:
		}
	}
	c.id = r.id
	text := []byte("1 " + strconv.FormatUint(c.id, 10) + "\x00")
	var pinner runtime.Pinner
	if c.rest = nil; w.oneIn(2) {
		pinner.Pin(&text[0])
	}
	C.strtol((*C.char)(unsafe.Pointer(&text[0])), &c.rest, 10)
	pinner.Unpin()
	select {
	case cursors <- c:
	default:
	}
	return r
}
