// Allocating, copying and clearing values whose type is known only at run time.

package runtime

import (
	"math/bits"
	"unsafe"
)

// zerobase is the address of every object of size 0.
var zerobase uintptr

func memclr(p unsafe.Pointer, n uintptr) { fill(p, 0, n) }

func typedmemmove(t *_type, to, from unsafe.Pointer) { copyValues(to, from, t.Size_, t.Pointers()) }

// arraySize is the size of count elements. It is not ok if count is negative or the heap could never hold them.
func arraySize(elemSize uintptr, count int) (size uintptr, ok bool) {
	high, low := bits.Mul64(uint64(elemSize), uint64(count))
	return uintptr(low), high == 0 && low <= maxAlloc && count >= 0
}

func newobject(t *_type) unsafe.Pointer {
	if t.Size_ == 0 {
		return unsafe.Pointer(&zerobase)
	}
	return allocType(t, 1)
}

func newarray(t *_type, count int) unsafe.Pointer {
	size, ok := arraySize(t.Size_, count)
	if !ok {
		panic(plainError("runtime: allocation size out of range"))
	}
	if size == 0 {
		return unsafe.Pointer(&zerobase)
	}
	return allocType(t, count)
}
