// With gc, every operand of sync/atomic's operations on pointers escapes, and no operand of those on integers.
package main

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

var shared unsafe.Pointer

func allocations(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 100 {
		f()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / 100
}

func main() {
	for _, f := range []func(){
		func() { atomic.LoadPointer(new(unsafe.Pointer)) },
		func() { atomic.StorePointer(new(unsafe.Pointer), nil) },
		func() { atomic.SwapPointer(new(unsafe.Pointer), nil) },
		func() { atomic.CompareAndSwapPointer(new(unsafe.Pointer), nil, nil) },
		func() { atomic.CompareAndSwapPointer(&shared, unsafe.Pointer(new([4]int)), nil) },
		func() { new(atomic.Pointer[int]).Load() },
		func() { new(atomic.Value).Load() },
		func() { atomic.AddInt64(new(int64), 1) },
		func() { atomic.LoadUintptr(new(uintptr)) },
	} {
		println(allocations(f))
	}
}
