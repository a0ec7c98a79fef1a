// Concatenating and comparing strings, and converting them to and from bytes and runes.

package runtime

import "unsafe"

// A buffer is room in the caller's frame for a small result that does not escape. Otherwise the caller passes nil.
type buffer [4]uint64

func (buf *buffer) holds(size uintptr) bool { return buf != nil && size <= unsafe.Sizeof(*buf) }

func (buf *buffer) cleared() unsafe.Pointer {
	*buf = buffer{}
	return unsafe.Pointer(buf)
}

// orHeap gives room for size bytes, with undefined contents.
//
//funcval:inline
func (buf *buffer) orHeap(size uintptr) unsafe.Pointer {
	if buf.holds(size) {
		return unsafe.Pointer(buf)
	}
	return allocBytes(size, false)
}

// stringAt is unsafe.String without its check, for memory that the runtime has just allocated.
func stringAt(p unsafe.Pointer, n int) string {
	header := struct {
		data unsafe.Pointer
		len  int
	}{p, n}
	return *(*string)(unsafe.Pointer(&header))
}

//funcval:preemptible
func stringBytes(s string) unsafe.Pointer {
	return unsafe.Pointer(unsafe.StringData(s))
}

// putString copies s to p+offset, and returns the offset after it.
func putString(p unsafe.Pointer, offset int, s string) int {
	copyBytes(unsafe.Add(p, offset), stringBytes(s), uintptr(len(s)))
	return offset + len(s)
}

func oneByteString(b byte) string {
	return stringAt(unsafe.Pointer(&staticuint64s[b]), 1)
}

// A concatenation with at most one operand that is not empty allocates nothing. The lengths of a few strings that exist
// cannot overflow when added.

func concatstring2(buf *buffer, a, b string) string {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	p := buf.orHeap(uintptr(len(a) + len(b)))
	return stringAt(p, putString(p, putString(p, 0, a), b))
}

func concatstring3(buf *buffer, a, b, c string) string {
	if len(a) == 0 {
		return concatstring2(buf, b, c)
	}
	if len(b)+len(c) == 0 {
		return a
	}
	p := buf.orHeap(uintptr(len(a) + len(b) + len(c)))
	n := putString(p, putString(p, 0, a), b)
	return stringAt(p, putString(p, n, c))
}

func concatstring4(buf *buffer, a, b, c, d string) string {
	if len(a) == 0 {
		return concatstring3(buf, b, c, d)
	}
	if len(b)+len(c)+len(d) == 0 {
		return a
	}
	p := buf.orHeap(uintptr(len(a) + len(b) + len(c) + len(d)))
	n := putString(p, putString(p, 0, a), b)
	return stringAt(p, putString(p, putString(p, n, c), d))
}

func concatstrings(parts []string) string {
	total, last := 0, ""
	for _, part := range parts {
		if len(part) > 0 {
			total, last = total+len(part), part
			if total < 0 {
				throw("string concatenation too long")
			}
		}
	}
	if total == len(last) {
		return last
	}
	p := allocBytes(uintptr(total), false)
	n := 0
	for _, part := range parts {
		n = putString(p, n, part)
	}
	return stringAt(p, n)
}

//funcval:preemptible
func cmpstring(a, b string) int {
	return compareBytes(stringBytes(a), len(a), stringBytes(b), len(b))
}

func slicebytetostring(buf *buffer, p *byte, len int) string {
	switch len {
	case 0:
		return ""
	case 1:
		return oneByteString(*p)
	}
	data := buf.orHeap(uintptr(len))
	copyBytes(data, unsafe.Pointer(p), uintptr(len))
	return stringAt(data, len)
}

// allocRounded returns the whole buffer or size class that holds size bytes. Only the bytes beyond size are zero.
func allocRounded(buf *buffer, size uintptr) (p unsafe.Pointer, capacity uintptr) {
	if buf.holds(size) {
		return buf.cleared(), unsafe.Sizeof(*buf)
	}
	if size == 0 {
		return unsafe.Pointer(&zerobase), 0
	}
	capacity = roundSize(size, false)
	p = allocBytes(capacity, false)
	clearTail(p, size, capacity)
	return p, capacity
}

func stringtoslicebyte(buf *buffer, s string) []byte {
	p, capacity := allocRounded(buf, uintptr(len(s)))
	putString(p, 0, s)
	return unsafe.Slice((*byte)(p), capacity)[:len(s)]
}

func stringtoslicerune(buf *buffer, s string) []rune {
	const runeSize = unsafe.Sizeof(rune(0))
	count := 0
	for range s {
		count++
	}
	p, capacity := allocRounded(buf, uintptr(count)*runeSize)
	runes := unsafe.Slice((*rune)(p), capacity/runeSize)[:count]
	i := 0
	for _, r := range s {
		runes[i] = r
		i++
	}
	return runes
}

func slicerunetostring(buf *buffer, p *rune, len int) string {
	runes := unsafe.Slice(p, len)
	size := 0
	for _, r := range runes {
		size += encodedWidth(validRune(int64(r)))
	}
	if size == 0 {
		return ""
	}
	data := buf.orHeap(uintptr(size))
	n := 0
	for _, r := range runes {
		r = validRune(int64(r))
		width := encodedWidth(r)
		if n+width > size {
			break // another goroutine changed the runes
		}
		encodeRune(unsafe.Add(data, n), r, width)
		n += width
	}
	return stringAt(data, n)
}

func intstring(buf *buffer, v int64) string {
	r := validRune(v)
	width := encodedWidth(r)
	if width == 1 {
		return oneByteString(byte(r))
	}
	data := buf.orHeap(uintptr(width))
	encodeRune(data, r, width)
	return stringAt(data, width)
}
