// The hooks of packages reflect and internal/reflectlite, other than those for channels. Calls through reflect are in
// runtime-c/values/reflect_*.S.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

// Descriptors

//go:linkname typelinks go:typelinks
var typelinks []int32

// reflectTypelinks describes one section, which is the whole image.
//
//go:linkname reflectTypelinks reflect.typelinks
func reflectTypelinks() (sections []unsafe.Pointer, offsets [][]int32) {
	return []unsafe.Pointer{unsafe.Pointer(imageBase)}, [][]int32{typelinks}
}

//go:linkname reflectResolveNameOff reflect.resolveNameOff
func reflectResolveNameOff(_ unsafe.Pointer, offset int32) unsafe.Pointer {
	return resolveOffset(offset)
}

//go:linkname reflectResolveTypeOff reflect.resolveTypeOff
func reflectResolveTypeOff(_ unsafe.Pointer, offset int32) unsafe.Pointer {
	return resolveOffset(offset)
}

//go:linkname reflectResolveTextOff reflect.resolveTextOff
func reflectResolveTextOff(_ unsafe.Pointer, offset int32) unsafe.Pointer {
	return codeAt(abi.TextOff(offset))
}

//go:linkname liteResolveNameOff internal/reflectlite.resolveNameOff
func liteResolveNameOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return resolveOffset(offset) }

//go:linkname liteResolveTypeOff internal/reflectlite.resolveTypeOff
func liteResolveTypeOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return resolveOffset(offset) }

// Interfaces

func getStaticuint64s() *[256]uint64 { return &staticuint64s }

//go:linkname reflectIfaceE2I reflect.ifaceE2I
func reflectIfaceE2I(inter *abi.InterfaceType, from abi.EmptyInterface, to *abi.NonEmptyInterface) {
	*to = abi.NonEmptyInterface{ITab: getitab(inter, from.Type, false), Data: from.Data}
}

//go:linkname liteIfaceE2I internal/reflectlite.ifaceE2I
func liteIfaceE2I(inter *abi.InterfaceType, from abi.EmptyInterface, to *abi.NonEmptyInterface) {
	reflectIfaceE2I(inter, from, to)
}

// Memory

//go:linkname reflectNew reflect.unsafe_New
func reflectNew(t *_type) unsafe.Pointer { return newobject(t) }

//go:linkname liteNew internal/reflectlite.unsafe_New
func liteNew(t *_type) unsafe.Pointer { return newobject(t) }

//go:linkname reflectNewArray reflect.unsafe_NewArray
func reflectNewArray(t *_type, count int) unsafe.Pointer { return newarray(t, count) }

//go:linkname reflectMemmove reflect.memmove
func reflectMemmove(to, from unsafe.Pointer, n uintptr) { copyPointers(to, from, n) }

//go:linkname reflectTypedmemmove reflect.typedmemmove
func reflectTypedmemmove(t *_type, to, from unsafe.Pointer) {
	raceRead(from, t.Size_)
	raceWrite(to, t.Size_)
	typedmemmove(t, to, from)
}

//go:linkname liteTypedmemmove internal/reflectlite.typedmemmove
func liteTypedmemmove(t *_type, to, from unsafe.Pointer) { typedmemmove(t, to, from) }

//go:linkname reflectTypedmemclr reflect.typedmemclr
func reflectTypedmemclr(t *_type, p unsafe.Pointer) { memclr(p, t.Size_) }

// reflectTypedmemclrpartial clears size bytes at p, which already includes the offset.
//
//go:linkname reflectTypedmemclrpartial reflect.typedmemclrpartial
func reflectTypedmemclrpartial(_ *_type, p unsafe.Pointer, _, size uintptr) { memclr(p, size) }

//go:linkname reflectTypedarrayclear reflect.typedarrayclear
func reflectTypedarrayclear(elem *_type, p unsafe.Pointer, count int) {
	memclr(p, elem.Size_*uintptr(count))
}

//go:linkname reflectIsOutsideHeap reflect.verifyNotInHeapPtr
func reflectIsOutsideHeap(address uintptr) bool { return !inHeap(address) }

// reflectPointerWords is for reflect's tests. It gives a byte for each word of what the pointer points at.
//
//go:linkname reflectPointerWords reflect.gcbits
func reflectPointerWords(pointer any) []byte {
	elem := abi.TypeOf(pointer).Elem()
	mask, words := pointerMask(elem), make([]byte, elem.PtrBytes/8)
	for i := range words {
		words[i] = *(*byte)(unsafe.Add(unsafe.Pointer(mask), i/8)) >> (i % 8) & 1
	}
	return words
}

// Slices

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

//go:linkname reflectTypedslicecopy reflect.typedslicecopy
func reflectTypedslicecopy(elem *_type, to, from sliceHeader) int {
	count := min(to.len, from.len)
	raceRead(from.data, elem.Size_*uintptr(count))
	raceWrite(to.data, elem.Size_*uintptr(count))
	copyValues(to.data, from.data, elem.Size_*uintptr(count), elem.Pointers())
	return count
}

// reflectGrowslice makes room for more elements after the length, which it keeps. It also keeps the elements between
// the length and the old capacity.
//
//go:linkname reflectGrowslice reflect.growslice
func reflectGrowslice(elem *_type, old sliceHeader, more int) sliceHeader {
	capacity := grownCapacity(old.cap, old.len+more, elem.Size_, elem.Pointers())
	data := newarray(elem, capacity)
	copyValues(data, old.data, elem.Size_*uintptr(old.cap), elem.Pointers())
	return sliceHeader{data, old.len, capacity}
}

//go:linkname reflectUnsafeslice reflect.unsafeslice
func reflectUnsafeslice(elem *_type, p unsafe.Pointer, len int) { unsafeslice(elem.Size_, p, len) }

// Maps

//go:linkname reflectTypehash reflect.typehash
func reflectTypehash(t *_type, p unsafe.Pointer, seed uintptr) uintptr { return typehash(t, p, seed) }

//go:linkname reflectMakemap reflect.makemap
func reflectMakemap(t *abi.MapType, hint int) *maps.Map { return makemapIn(nil, 0, t, hint) }

//go:linkname reflectMaplen reflect.maplen
func reflectMaplen(m *maps.Map) int {
	raceRead(unsafe.Pointer(m), 1)
	return maplen(m)
}

//go:linkname liteMaplen internal/reflectlite.maplen
func liteMaplen(m *maps.Map) int { return maplen(m) }

//go:linkname reflectMapclear reflect.mapclear
func reflectMapclear(t *abi.MapType, m *maps.Map) {
	raceWrite(unsafe.Pointer(m), 1)
	mapclear(t, m)
}

//go:linkname reflectMapaccess reflect.mapaccess
func reflectMapaccess(t *abi.MapType, m *maps.Map, key unsafe.Pointer) unsafe.Pointer {
	if elem, ok := mapaccess2(t, m, key); ok {
		return elem
	}
	return nil
}

//go:linkname reflectMapaccessString reflect.mapaccess_faststr
func reflectMapaccessString(t *abi.MapType, m *maps.Map, key string) unsafe.Pointer {
	if elem, ok := mapaccess2_faststr(t, m, key); ok {
		return elem
	}
	return nil
}

//go:linkname reflectMapassign reflect.mapassign0
func reflectMapassign(t *abi.MapType, m *maps.Map, key, elem unsafe.Pointer) {
	typedmemmove(t.Elem, mapassign(t, m, key), elem)
}

//go:linkname reflectMapassignString reflect.mapassign_faststr0
func reflectMapassignString(t *abi.MapType, m *maps.Map, key string, elem unsafe.Pointer) {
	typedmemmove(t.Elem, mapassign_faststr(t, m, key), elem)
}

//go:linkname reflectMapdelete reflect.mapdelete
func reflectMapdelete(t *abi.MapType, m *maps.Map, key unsafe.Pointer) {
	raceWrite(unsafe.Pointer(m), 1)
	mapdelete(t, m, key)
}

//go:linkname reflectMapdeleteString reflect.mapdelete_faststr
func reflectMapdeleteString(t *abi.MapType, m *maps.Map, key string) { mapdelete_faststr(t, m, key) }
