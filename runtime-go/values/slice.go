// Making and growing slices. Capacities are the ones that gc gives, because programs can see them.

package runtime

import (
	"math/bits"
	"unsafe"
)

func makesliceIn(buf *buffer, elem *layout, len, cap int) unsafe.Pointer {
	size, ok := arraySize(elem.size, cap)
	if !ok || uint(len) > uint(cap) {
		panicMakeslice(elem, len)
	}
	if size == 0 {
		return unsafe.Pointer(&zerobase)
	}
	if buf.holds(size) {
		return buf.cleared()
	}
	return allocArray(elem, size)
}

//go:noinline
func panicMakeslice(elem *layout, len int) {
	if _, ok := arraySize(elem.size, len); !ok {
		panic(errorString("makeslice: len out of range"))
	}
	panic(errorString("makeslice: cap out of range"))
}

// growsliceTo moves oldLen elements to an array with room for newLen. The caller must set the elements from oldLen up to
// newLen; those after them are zero.
func growsliceTo(old unsafe.Pointer, oldLen, oldCap, newLen int, elem *layout) (p unsafe.Pointer, newCap int) {
	hasPointers := elem.ptrWords != 0
	newCap = grownCapacity(oldCap, newLen, elem.size, hasPointers)
	size := uintptr(newCap) * elem.size
	switch {
	case size == 0:
		return unsafe.Pointer(&zerobase), newCap
	case hasPointers && size > maxSmallSize && oldLen > 0:
		return allocLargeCopy(size, elem, old, uintptr(oldLen)*elem.size), newCap
	case hasPointers || size <= maxSmallSize:
		p = allocArray(elem, size)
	default:
		p = allocBytes(size, false)
		clearTail(p, uintptr(newLen)*elem.size, size)
	}
	if oldLen != 0 {
		copyValues(p, old, uintptr(oldLen)*elem.size, hasPointers)
	}
	return p, newCap
}

// clearTail zeroes what lies between the used part of an object and its end.
func clearTail(p unsafe.Pointer, used, size uintptr) {
	if used < size {
		memclr(unsafe.Add(p, used), size-used)
	}
}

// grownCapacity doubles a small slice and tends to a quarter more for a large one. It then fills the size class.
//
//funcval:inline
func grownCapacity(oldCap, newLen int, elemSize uintptr, hasPointers bool) int {
	const doublingLimit = 256
	wanted := newLen
	if elemSize != 0 && newLen > 0 && newLen <= 2*oldCap {
		if oldCap < doublingLimit {
			wanted = 2 * oldCap
		} else {
			for wanted = oldCap; wanted < newLen; {
				wanted += (wanted + 3*doublingLimit) >> 2
			}
		}
	}
	size, ok := arraySize(elemSize, wanted)
	if !ok {
		panic(errorString("growslice: len out of range"))
	}
	if size == 0 {
		return wanted
	}
	rounded := roundSize(size, hasPointers)
	switch {
	case rounded-size < elemSize:
		return wanted
	case elemSize&(elemSize-1) == 0:
		return int(rounded >> (bits.TrailingZeros64(uint64(elemSize)) & 63))
	}
	return int(rounded / elemSize)
}

// fitsAddressSpace reports whether count elements can start at p. Nothing fits at nil.
func fitsAddressSpace(p unsafe.Pointer, elemSize uintptr, count int) bool {
	high, size := bits.Mul64(uint64(elemSize), uint64(count))
	return count >= 0 && high == 0 && uintptr(size) <= -uintptr(p) && (p != nil || count == 0)
}

func unsafeslice(elemSize uintptr, p unsafe.Pointer, len int) {
	if !fitsAddressSpace(p, elemSize, len) {
		panicUnsafe("unsafe.Slice", p == nil && len > 0)
	}
}

func unsafestring(p unsafe.Pointer, len int) {
	if !fitsAddressSpace(p, 1, len) {
		panicUnsafe("unsafe.String", p == nil && len > 0)
	}
}

//go:noinline
func panicUnsafe(function string, isNil bool) {
	if isNil {
		panic(errorString(function + ": ptr is nil and len is not zero"))
	}
	panic(errorString(function + ": len out of range"))
}
