// Maps are those of internal/runtime/maps. This file has the entry points that it leaves to the runtime, and the hooks
// that it and package maps ask for.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

// room is in the caller's frame, or nil. It holds the header, and the first group if it is larger than that.
func makemapIn(room *mapHeader, size uintptr, t *abi.MapType, hint int) *maps.Map {
	isSmall := hint <= abi.MapGroupSlots
	if room == nil && isSmall {
		return maps.NewEmptyMap()
	}
	if room != nil {
		memclr(unsafe.Pointer(room), size)
		if isSmall && size > unsafe.Sizeof(*room) {
			room.directory = unsafe.Add(unsafe.Pointer(room), unsafe.Sizeof(*room))
			*(*uint64)(room.directory) = eachTopBit
		}
	}
	return newMap(t, uintptr(max(hint, 0)), (*maps.Map)(unsafe.Pointer(room)))
}

func mapdelete(t *abi.MapType, m *maps.Map, key unsafe.Pointer) {
	raceRead(key, t.Key.Size_)
	m.Delete(t, key)
}

func mapclear(t *abi.MapType, m *maps.Map) {
	m.Clear(t)
}

func mapIterStart(t *abi.MapType, m *maps.Map, it *maps.Iter) {
	*it = maps.Iter{}
	it.Init(t, m)
	it.Next()
}

func mapIterNext(it *maps.Iter) {
	it.Next()
}

func maplen(m *maps.Map) int {
	if m == nil {
		return 0
	}
	return int(m.Used())
}

// internal/runtime/maps defines these five under the runtime's name.

func mapaccess2(t *abi.MapType, m *maps.Map, key unsafe.Pointer) (unsafe.Pointer, bool)
func mapaccess2_faststr(t *abi.MapType, m *maps.Map, key string) (unsafe.Pointer, bool)
func mapassign(t *abi.MapType, m *maps.Map, key unsafe.Pointer) unsafe.Pointer
func mapassign_faststr(t *abi.MapType, m *maps.Map, key string) unsafe.Pointer
func mapdelete_faststr(t *abi.MapType, m *maps.Map, key string)

//go:linkname mapsErrNilAssign internal/runtime/maps.errNilAssign
var mapsErrNilAssign error

func init() {
	mapsErrNilAssign = plainError("assignment to entry in nil map")
}

//go:linkname mapsTypeString internal/runtime/maps.typeString
func mapsTypeString(t *_type) string { return typeString(t) }

//go:linkname mapsFatal internal/runtime/maps.fatal
func mapsFatal(message string) { fatal(message) }

//go:linkname mapsRand internal/runtime/maps.rand
func mapsRand() uint64 { return rand() }

//go:linkname mapsTypedmemmove internal/runtime/maps.typedmemmove
func mapsTypedmemmove(t *_type, to, from unsafe.Pointer) { typedmemmove(t, to, from) }

//go:linkname mapsTypedmemclr internal/runtime/maps.typedmemclr
func mapsTypedmemclr(t *_type, p unsafe.Pointer) { memclr(p, t.Size_) }

//go:linkname mapsNewarray internal/runtime/maps.newarray
func mapsNewarray(t *_type, count int) unsafe.Pointer { return newarray(t, count) }

//go:linkname mapsNewobject internal/runtime/maps.newobject
func mapsNewobject(t *_type) unsafe.Pointer { return newobject(t) }

// mapsClone copies a map that is not nil.
//
//go:linkname mapsClone maps.clone
func mapsClone(m any) any {
	value := (*abi.EmptyInterface)(unsafe.Pointer(&m))
	value.Data = unsafe.Pointer((*maps.Map)(value.Data).Clone(value.Type.MapType()))
	return m
}
