// The functions that internal/bytealg has in assembly, bound to the vector loops of runtime-c/values/bytes.c.

package runtime

import "unsafe"

//funcval:c fv_compare
func compareBytes(a unsafe.Pointer, aLength int, b unsafe.Pointer, bLength int) int

//funcval:c fv_index_byte
func findByte(p unsafe.Pointer, n int, c int32) int

//funcval:c fv_count_byte
func countByte(p unsafe.Pointer, n int, c int32) int

//funcval:c fv_index
func findBytes(text unsafe.Pointer, n int, pattern unsafe.Pointer, length int) int

//funcval:preemptible
func sliceBytes(b []byte) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(b))
}

//go:linkname bytealgCompare internal/bytealg.Compare
//funcval:preemptible
func bytealgCompare(a, b []byte) int {
	return compareBytes(sliceBytes(a), len(a), sliceBytes(b), len(b))
}

//go:linkname bytealgCount internal/bytealg.Count
//funcval:preemptible
func bytealgCount(b []byte, c byte) int {
	return countByte(sliceBytes(b), len(b), int32(c))
}

//go:linkname bytealgCountString internal/bytealg.CountString
//funcval:preemptible
func bytealgCountString(s string, c byte) int {
	return countByte(stringBytes(s), len(s), int32(c))
}

//go:linkname bytealgIndexByte internal/bytealg.IndexByte
//funcval:preemptible
func bytealgIndexByte(b []byte, c byte) int {
	return findByte(sliceBytes(b), len(b), int32(c))
}

//go:linkname bytealgIndexByteString internal/bytealg.IndexByteString
//funcval:preemptible
func bytealgIndexByteString(s string, c byte) int {
	return findByte(stringBytes(s), len(s), int32(c))
}

//go:linkname bytealgIndex internal/bytealg.Index
//funcval:preemptible
func bytealgIndex(text, pattern []byte) int {
	return findBytes(sliceBytes(text), len(text), sliceBytes(pattern), len(pattern))
}

//go:linkname bytealgIndexString internal/bytealg.IndexString
//funcval:preemptible
func bytealgIndexString(text, pattern string) int {
	return findBytes(stringBytes(text), len(text), stringBytes(pattern), len(pattern))
}

// bytealgMakeNoZero is make([]byte, n) with the capacity of its size class, and with undefined contents throughout.
//
//go:linkname bytealgMakeNoZero internal/bytealg.MakeNoZero
func bytealgMakeNoZero(n int) []byte {
	if uintptr(n) > maxAlloc {
		panic(errorString("makeslice: len out of range"))
	}
	if n == 0 {
		return []byte{}
	}
	capacity := roundSize(uintptr(n), false)
	return unsafe.Slice((*byte)(allocBytes(capacity, false)), capacity)[:n]
}
