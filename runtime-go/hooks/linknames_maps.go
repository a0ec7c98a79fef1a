// The names that gc keeps for packages which hash values, or make and walk maps, themselves.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

//go:linkname stringHash
func stringHash(s string, seed uintptr) uintptr {
	return memhash(stringBytes(s), seed, uintptr(len(s)))
}

//go:linkname nilinterhash
func nilinterhash(p unsafe.Pointer, seed uintptr) uintptr {
	return hashInterface(&abi.InterfaceType{}, p, seed)
}

//go:linkname makemap
func makemap(t *abi.MapType, hint int, room *maps.Map) *maps.Map {
	return newMap(t, uintptr(max(hint, 0)), room)
}

//go:linkname makemap_small
func makemap_small() *maps.Map { return maps.NewEmptyMap() }

// An oldIterator lies in room that the caller declared for the iterator of Go 1.23. Callers read the first two words,
// and may count on the next two being pointers.
type oldIterator struct {
	key, elem unsafe.Pointer
	typ       *abi.MapType
	inner     *maps.Iter
}

//go:linkname mapiterinit
func mapiterinit(t *abi.MapType, m *maps.Map, it *oldIterator) {
	it.typ, it.inner = t, new(maps.Iter)
	it.inner.Init(t, m)
	mapiternext(it)
}

//go:linkname mapiternext
func mapiternext(it *oldIterator) {
	mapIterNext(it.inner)
	it.key, it.elem = it.inner.Key(), it.inner.Elem()
}

//go:linkname reflectMapiterinit reflect.mapiterinit
func reflectMapiterinit(t *abi.MapType, m *maps.Map, it *oldIterator) { mapiterinit(t, m, it) }

//go:linkname reflectMapiternext reflect.mapiternext
func reflectMapiternext(it *oldIterator) { mapiternext(it) }

//go:linkname reflectMapiterkey reflect.mapiterkey
func reflectMapiterkey(it *oldIterator) unsafe.Pointer { return it.key }

//go:linkname reflectMapiterelem reflect.mapiterelem
func reflectMapiterelem(it *oldIterator) unsafe.Pointer { return it.elem }
