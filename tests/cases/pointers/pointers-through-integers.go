// A pointer that passes through a uintptr within one expression, or through a reflect header, keeps its object.
// Package unsafe forbids a header that is a copy or a literal, and gc loses those objects, but libraries have them.
package main

import (
	"reflect"
	"runtime"
	"unsafe"
)

type framed struct {
	reflect.SliceHeader
}

//go:noinline
func tagged() *int {
	x := 11
	return (*int)(unsafe.Pointer((uintptr(unsafe.Pointer(&x)) | 1) ^ 1))
}

//go:noinline
func shifted() *int {
	x := 12
	return (*int)(unsafe.Pointer(uintptr(unsafe.Pointer(&x)) >> 3 << 3))
}

//go:noinline
func roundedUp() *byte {
	raw := [24]byte{13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13, 13}
	return (*byte)(unsafe.Pointer(-uintptr(unsafe.Pointer(&raw))&15 + uintptr(unsafe.Pointer(&raw))))
}

//go:noinline
func copiedHeader() []int32 {
	b := []int64{14, 0}
	header := *(*reflect.SliceHeader)(unsafe.Pointer(&b))
	header.Len, header.Cap = 4, 4
	return *(*[]int32)(unsafe.Pointer(&header))
}

//go:noinline
func literalHeader() string {
	b := [2]byte{'1', '5'}
	return *(*string)(unsafe.Pointer(&reflect.StringHeader{Data: uintptr(unsafe.Pointer(&b)), Len: 2}))
}

//go:noinline
func embeddedHeader() (s []int) {
	x := 16
	f := (*framed)(unsafe.Pointer(&s))
	f.Data, f.Len, f.Cap = uintptr(unsafe.Pointer(&x)), 1, 1
	return s
}

//go:noinline
func bytesOfPointer(p **int64, view *[8]byte) byte {
	pair := new([2]int64)
	*p = &pair[0]
	before := view[0]
	*p = &pair[1]
	return view[0] - before
}

//go:noinline
func scribble(depth int) int {
	var pad [64]int
	for i := range pad {
		pad[i] = -1 - depth
	}
	if depth > 0 {
		return scribble(depth-1) + pad[depth]
	}
	return pad[3]
}

func main() {
	a, b, c, d, e, f := tagged(), shifted(), roundedUp(), copiedHeader(), literalHeader(), embeddedHeader()
	scribble(4)
	runtime.KeepAlive(scribble(1))
	var p *int64
	println(*a, *b, *c, d[0], e, f[0], bytesOfPointer(&p, (*[8]byte)(unsafe.Pointer(&p))))
}
