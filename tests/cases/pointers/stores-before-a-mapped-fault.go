// A loop that runs into unmapped memory under SetPanicOnFault has done all of its earlier rounds and no later one, and
// an assignment before a store that faults has happened.
package main

import (
	"bytes"
	"runtime/debug"
	"syscall"
)

const page = 64 << 10

var stage int

//go:noinline
func invert(to, from []byte) {
	defer func() { recover() }()
	for i := range to {
		to[i] = ^from[i]
	}
}

//go:noinline
func fillBoth(first, second []byte) {
	defer func() { recover() }()
	for i := range first {
		first[i] = 1
		second[i] = 2
	}
}

//go:noinline
func mark(b []byte) {
	defer func() { recover() }()
	stage = 1
	b[0] = 1
	stage = 2
	b[1] = 1
	stage = 3
}

func main() {
	debug.SetPanicOnFault(true)
	mapped, _ := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	syscall.Mprotect(mapped[page:], syscall.PROT_NONE)
	for _, room := range []int{0, 1, 64, 71, 95} {
		own, edge := make([]byte, 200), mapped[page-room:]
		clear(edge[:room])
		invert(own, edge)
		inverted := bytes.Count(own, []byte{255})
		fillBoth(own, edge)
		first, second := bytes.Count(own, []byte{1}), bytes.Count(edge[:room], []byte{2})
		mark(edge)
		println(room, inverted, first, second, stage)
	}
}
