// Entry points that spare compiled code an allocation, where gc's code makes none either.

package runtime

import "unsafe"

// growsliceIn is growsliceTo for a few elements, which fit in the buffer if they are the first.
func growsliceIn(buf *buffer, old unsafe.Pointer, oldLen, oldCap, newLen int, elem *layout) (p unsafe.Pointer, newCap int) {
	if buf != nil && oldLen == 0 {
		return buf.cleared(), int(uint32(unsafe.Sizeof(*buf)) / uint32(elem.size))
	}
	return growsliceTo(old, oldLen, oldCap, newLen, elem)
}

// makesliceExact is makesliceIn with room, unless it is nil, for the whole capacity.
func makesliceExact(room unsafe.Pointer, elem *layout, len, cap int) unsafe.Pointer {
	if room == nil || uint(len) > uint(cap) {
		return makesliceIn(nil, elem, len, cap)
	}
	memclr(room, elem.size*uintptr(cap))
	return room
}

// stringtoslicebyteExact converts a constant. The room, unless it is nil, has the constant's size.
func stringtoslicebyteExact(room unsafe.Pointer, s string) []byte {
	if room == nil {
		room = allocBytes(uintptr(len(s)), false)
	}
	putString(room, 0, s)
	return unsafe.Slice((*byte)(room), len(s))
}

func totalLength(parts []string) (total int) {
	for _, part := range parts {
		if total += len(part); total < 0 {
			throw("string concatenation too long")
		}
	}
	return total
}

func putStrings(p unsafe.Pointer, parts []string) (total int) {
	for _, part := range parts {
		total = putString(p, total, part)
	}
	return total
}

// concatstringsIn always copies, so the parts may be bytes that change later.
func concatstringsIn(buf *buffer, parts []string) string {
	total := totalLength(parts)
	if total == 0 {
		return ""
	}
	p := buf.orHeap(uintptr(total))
	return stringAt(p, putStrings(p, parts))
}

func concatbytesIn(buf *buffer, parts []string) []byte {
	p, capacity := allocRounded(buf, uintptr(totalLength(parts)))
	return unsafe.Slice((*byte)(p), capacity)[:putStrings(p, parts)]
}

func countrunes(s string) (count int) {
	for range s {
		count++
	}
	return count
}

func panicmakeslicelen() { panic(errorString("makeslice: len out of range")) }

// These three give the data word of an interface that holds a number, a string or a slice, whose layout is l.

//go:nosplit
func allocWord(l *layout, value uint64) unsafe.Pointer {
	if value < uint64(len(staticuint64s)) {
		return unsafe.Pointer(&staticuint64s[value])
	}
	return boxed(l, value)
}

//go:nosplit
func allocString(l *layout, value string) unsafe.Pointer {
	if value == "" {
		return unsafe.Pointer(&zeroVal)
	}
	return boxed(l, value)
}

//go:nosplit
func allocSlice(l *layout, value []byte) unsafe.Pointer {
	if value == nil {
		return unsafe.Pointer(&zeroVal)
	}
	return boxed(l, value)
}

//go:nosplit
//funcval:inline
func boxed[T any](l *layout, value T) unsafe.Pointer {
	p, ok := bump(l.handle)
	if !ok {
		p = allocSlowly(l)
	}
	*(*T)(p) = value
	return p
}
