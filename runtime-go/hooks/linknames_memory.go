// The names that gc keeps for packages which allocate, copy and compare memory themselves.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// The barrier is always on.
//
//go:linkname writeBarrier
var writeBarrier = struct {
	enabled bool
	_       uint64
}{enabled: true}

// atomicwb is only the barrier: its caller makes the store.
//
//go:linkname atomicwb
//go:nosplit
func atomicwb(slot *unsafe.Pointer, value unsafe.Pointer) { markCard(unsafe.Pointer(slot)) }

//go:linkname heapObjectsCanMove
func heapObjectsCanMove() bool { return false }

//go:linkname keptAdd runtime.add
func keptAdd(p unsafe.Pointer, offset uintptr) unsafe.Pointer { return unsafe.Add(p, offset) }

//go:linkname noescape
func noescape(p unsafe.Pointer) unsafe.Pointer { return abi.NoEscape(p) }

// mallocgc gives size bytes, which repeat the type. A nil type has no pointers.
//
//go:linkname mallocgc
func mallocgc(size uintptr, t *_type, zero bool) unsafe.Pointer {
	switch {
	case size == 0:
		return unsafe.Pointer(&zerobase)
	case size > maxAlloc:
		throw("out of memory")
	case t == nil || !t.Pointers():
		return allocBytes(size, zero)
	}
	return allocType(t, int((size+t.Size_-1)/t.Size_))
}

//go:linkname makeslice
func makeslice(elem *_type, len, cap int) unsafe.Pointer {
	if _, ok := arraySize(elem.Size_, cap); !ok || uint(len) > uint(cap) {
		panicMakeslice(&layout{size: elem.Size_}, len)
	}
	return newarray(elem, cap)
}

// growslice keeps the elements below newLen-added.
//
//go:linkname growslice
func growslice(old unsafe.Pointer, newLen, oldCap, added int, elem *_type) sliceHeader {
	capacity := grownCapacity(oldCap, newLen, elem.Size_, elem.Pointers())
	data := newarray(elem, capacity)
	copyValues(data, old, elem.Size_*uintptr(newLen-added), elem.Pointers())
	return sliceHeader{data, newLen, capacity}
}

//go:linkname typedslicecopy
func typedslicecopy(elem *_type, to unsafe.Pointer, toLen int, from unsafe.Pointer, fromLen int) int {
	return reflectTypedslicecopy(elem, sliceHeader{to, toLen, toLen}, sliceHeader{from, fromLen, fromLen})
}

//go:linkname memclrHasPointers
func memclrHasPointers(p unsafe.Pointer, n uintptr) { memclr(p, n) }

//go:linkname memclrNoHeapPointers
func memclrNoHeapPointers(p unsafe.Pointer, n uintptr) { memclr(p, n) }

//go:linkname reflectMemclr reflect.memclrNoHeapPointers
func reflectMemclr(p unsafe.Pointer, n uintptr) { memclr(p, n) }

//go:linkname memequal
func memequal(a, b unsafe.Pointer, n uintptr) bool { return stringAt(a, int(n)) == stringAt(b, int(n)) }

//go:linkname keptStorePointer internal/runtime/atomic.storePointer
func keptStorePointer(slot *unsafe.Pointer, value unsafe.Pointer) { atomic.StorePointer(slot, value) }

//go:linkname keptSwapPointer internal/runtime/atomic.casPointer
func keptSwapPointer(slot *unsafe.Pointer, old, value unsafe.Pointer) bool {
	return atomic.CompareAndSwapPointer(slot, old, value)
}

// These three give the data word of an interface that holds the value.

//go:linkname convT64
func convT64(value uint64) unsafe.Pointer {
	if value < uint64(len(staticuint64s)) {
		return unsafe.Pointer(&staticuint64s[value])
	}
	return unsafe.Pointer(new(value))
}

//go:linkname convTstring
func convTstring(value string) unsafe.Pointer {
	if value == "" {
		return unsafe.Pointer(&zeroVal)
	}
	return unsafe.Pointer(new(value))
}

//go:linkname convTslice
func convTslice(value []byte) unsafe.Pointer {
	if value == nil {
		return unsafe.Pointer(&zeroVal)
	}
	return unsafe.Pointer(new(value))
}

//go:linkname gostringn
func gostringn(p *byte, n int) string { return slicebytetostring(nil, p, n) }

//go:linkname gostring
func gostring(p *byte) string {
	if p == nil {
		return ""
	}
	return gostringn(p, len(cString(addressOf(p))))
}

//go:linkname unixGostring internal/syscall/unix.gostring
func unixGostring(p *byte) string { return gostring(p) }

//go:linkname gobytes
func gobytes(p *byte, n int) []byte {
	if uintptr(n) > maxAlloc {
		panic(errorString("gobytes: length out of range"))
	}
	b := make([]byte, n)
	copyBytes(sliceBytes(b), unsafe.Pointer(p), uintptr(n))
	return b
}

//go:linkname chanbuf
func chanbuf(c *hchan, index uint) unsafe.Pointer { return c.slot(int(index)) }

// spanHead is how struct span of runtime-c/heap/heap.h starts.
type spanHead struct {
	start, _, size uintptr
}

//funcval:c fv_span_of
func spanOf(address uintptr) *spanHead

// findObject gives a span that is only good for comparing.
//
//go:linkname findObject
func findObject(address, _, _ uintptr) (base uintptr, span *spanHead, index uintptr) {
	if span = spanOf(address); span == nil {
		return 0, nil, 0
	}
	base = objectStart(address)
	return base, span, (base - span.start) / span.size
}

// checkptrBase gives the same number for pointers into one heap object, into this stack, or into the executable's data.
// It gives 0 for any other.
//
//go:linkname checkptrBase
func checkptrBase(p unsafe.Pointer) uintptr {
	const imageLimit = 1 << 31
	address := uintptr(p)
	for s := getg().segment; s != nil; s = s.prev {
		if s.contains(address) {
			return 1
		}
	}
	if image := addressOf(functionTable()); address >= image && address < imageLimit {
		return image
	}
	return objectStart(address)
}
