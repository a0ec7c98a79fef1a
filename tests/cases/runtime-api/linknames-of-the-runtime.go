// The rest of the names that gc keeps, declared as loosely as libraries declare them.
package main

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

type pointer = unsafe.Pointer

//go:linkname gopark runtime.gopark
func gopark(commit func(g uintptr, argument pointer) bool, argument pointer, reason, event uint8, skip int)

//go:linkname goready runtime.goready
func goready(g uintptr, skip int)

//go:linkname goyield runtime.goyield
func goyield()

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin() int

//go:linkname makeslice runtime.makeslice
func makeslice(elem pointer, len, cap int) pointer

//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, t pointer, zero bool) pointer

//go:linkname memmove runtime.memmove
func memmove(to, from pointer, size uintptr)

//go:linkname makemap runtime.makemap
func makemap(t pointer, hint int, room pointer) map[string]int

//go:linkname assignString runtime.mapassign_faststr
func assignString(t pointer, m map[string]int, key string) *int

//go:linkname convT64 runtime.convT64
func convT64(uint64) *uint64

//go:linkname convTstring runtime.convTstring
func convTstring(string) *string

//go:linkname gostring runtime.gostring
func gostring(*byte) string

//go:linkname findObject runtime.findObject
func findObject(p, _, _ uintptr) (base uintptr, span pointer, index uintptr)

//go:linkname chanbuf runtime.chanbuf
func chanbuf(c chan int, index uint) *int

//go:linkname callers runtime.callers
func callers(skip int, pcs []uintptr) int

type funcInfo struct{ function, module pointer }

type unwinder struct {
	funcInfo
	tree pointer
}

type inlineFrame struct {
	pc    uintptr
	index int32
}

type srcFunc struct {
	module     pointer
	name, line int32
	id         uint8
}

//go:linkname findfunc runtime.findfunc
func findfunc(pc uintptr) funcInfo

//go:linkname funcline1 runtime.funcline1
func funcline1(f funcInfo, pc uintptr, strict bool) (string, int32)

//go:linkname newInlineUnwinder runtime.newInlineUnwinder
func newInlineUnwinder(f funcInfo, pc uintptr) (unwinder, inlineFrame)

//go:linkname sourceOf runtime.(*inlineUnwinder).srcFunc
func sourceOf(*unwinder, inlineFrame) srcFunc

//go:linkname nameOf runtime.srcFunc.name
func nameOf(srcFunc) string

//go:linkname overflowError runtime.overflowError
var overflowError error

//go:linkname overrideWrite runtime.overrideWrite
var overrideWrite func(fd uintptr, p pointer, n int32) int32

// These are stale, and only code that nothing calls uses them.

//go:linkname gone runtime.longGone
func gone()

//go:linkname misdeclared runtime.memmove
func misdeclared(float64)

//go:linkname lastModule runtime.lastmoduledatap
var lastModule pointer

func Unused() pointer { gone(); misdeclared(1); return lastModule }

func typeOf(v any) pointer { return (*[2]pointer)(pointer(&v))[0] }

func unpin() int { return procUnpin() }

var kept *int

// The variable must move to the heap, though only memmove sees its address.
//
//go:noinline
func keep(n int) {
	p := &n
	memmove(pointer(&kept), pointer(&p), 8)
}

//go:noinline
func overwriteStack(depth int) int {
	var filler [64]int
	for i := range filler {
		filler[i] = depth
	}
	if depth > 0 {
		return overwriteStack(depth-1) + filler[depth]
	}
	return 0
}

func whereAmI() (string, int32) {
	var pcs [1]uintptr
	callers(0, pcs[:])
	f := findfunc(pcs[0])
	_, line := funcline1(f, pcs[0]-1, false)
	u, frame := newInlineUnwinder(f, pcs[0]-1)
	return nameOf(sourceOf(&u, frame)), line
}

func main() {
	var parked atomic.Uintptr
	done := make(chan bool)
	go func() {
		gopark(func(uintptr, pointer) bool { return false }, nil, 18, 0, 0)
		gopark(func(g uintptr, slot pointer) bool { (*atomic.Uintptr)(slot).Store(g); return true }, pointer(&parked), 18, 0, 0)
		done <- true
	}()
	for parked.Load() == 0 {
		goyield()
	}
	goready(parked.Load(), 0)
	println("woken", <-done)

	entersyscallblock()
	syscall.RawSyscall(syscall.SYS_GETPID, 0, 0, 0)
	exitsyscall()
	procPin()
	unpin()

	texts := unsafe.Slice((*string)(makeslice(typeOf(""), 100, 100)), 100)
	numbers := unsafe.Slice((**int)(mallocgc(800, typeOf(kept), true)), 100)
	for i := range texts {
		texts[i], numbers[i] = string([]byte{'a', byte(i)}), new(i)
	}
	keep(7)
	overwriteStack(8)
	runtime.GC()
	for i := range 10000 {
		convT64(uint64(i))
	}
	println("kept", texts[98], *numbers[98], *kept)

	m := makemap(typeOf(map[string]int{}), -1, nil)
	*assignString(typeOf(m), m, "key") = 5
	println("values", m["key"], *convT64(3), *convT64(300), *convTstring("boxed"), gostring(unsafe.StringData("text\x00more")), overflowError.Error())

	base, span, _ := findObject(uintptr(pointer(numbers[5]))+3, 0, 0)
	c := make(chan int, 2)
	c <- 4
	c <- 6
	println("inside", base == uintptr(pointer(numbers[5])), span != nil, *chanbuf(c, 1))
	println(whereAmI())

	written := int32(0)
	overrideWrite = func(_ uintptr, _ pointer, n int32) int32 { written += n; return n }
	print("hidden")
	overrideWrite = nil
	println("overridden", written)
}
