// So many objects are written through views that their cards outweigh all others in each round of marking.
package main

import (
	"fmt"
	"runtime"
	"unsafe"
)

type holder struct {
	count int
	value *int
	_     [6]int
}

//go:noinline
func words(h *holder) *[2]uintptr { return (*[2]uintptr)(unsafe.Pointer(h)) }

var latest *int
var garbage []byte

func main() {
	holders := make([]*holder, 60_000)
	views := make([]*[2]uintptr, len(holders))
	for i := range holders {
		holders[i] = &holder{count: i}
		views[i] = words(holders[i])
	}
	runtime.GC()
	for i, view := range views {
		latest = &i
		view[1] = uintptr(unsafe.Pointer(latest))
		garbage = make([]byte, 500)
	}
	whole := 0
	for _, h := range holders {
		if *h.value == h.count {
			whole++
		}
	}
	fmt.Println(whole)
}
