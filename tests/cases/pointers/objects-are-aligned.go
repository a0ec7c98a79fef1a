// gc aligns a variable, and what its initialiser points to, to its size, up to 32 bytes. On its heap the size class
// aligns an object, even one that funcval can keep in a frame.
package main

import "unsafe"

var (
	a      = true
	vector = [16]byte{1}
	b      = true
	wide   = [40]byte{1}
	c      byte
	zeroed [9]byte
	d      byte
	table  [100]uint16
	list   = []uint32{1, 2, 3, 4}
	e      = true
	record = &[32]byte{1}
	text   = []byte("0123456789abcdefg")
)

//go:noinline
func rest(p unsafe.Pointer, align uintptr) uintptr { return uintptr(p) % align }

// gc inlines no function that starts a goroutine.
func block(n int) *[16]byte {
	if n < 0 {
		go println()
	}
	return new([16]byte)
}

func main() {
	a, b, e = !a, !b, !e
	c, d = c+1, d+1
	println(rest(unsafe.Pointer(&vector), 16), rest(unsafe.Pointer(&wide), 32), rest(unsafe.Pointer(&zeroed), 8))
	println(rest(unsafe.Pointer(&table), 32), rest(unsafe.Pointer(&list[0]), 16), rest(unsafe.Pointer(record), 32))
	println(rest(unsafe.Pointer(&text[0]), 16))
	var word int
	println(rest(unsafe.Pointer(&word), 8), rest(unsafe.Pointer(block(1)), 16), rest(unsafe.Pointer(block(2)), 16))
}
