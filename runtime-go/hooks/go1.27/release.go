// What the runtime needs from Go 1.27's library, or gives it, in a way that no other release shares.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"sync/atomic"
	"unsafe"
)

func newMap(t *abi.MapType, hint uintptr, room *maps.Map) *maps.Map {
	return maps.NewMap(t, hint, room, maxAlloc)
}

// entryAt finds a key of a group and its element. They lie side by side.
func entryAt(t *abi.MapType, group unsafe.Pointer, index, _ uintptr) (key, elem unsafe.Pointer) {
	key = unsafe.Add(group, 8+index*t.KeyStride)
	return key, unsafe.Add(key, t.ElemOff)
}

// compiledTypes is `typelinks` with whole addresses. It is made when reflect first looks a type up.
var compiledTypes atomic.Pointer[[]*_type]

//go:linkname reflectCompiledTypelinks reflect.compiledTypelinks
func reflectCompiledTypelinks() (program []*_type, plugins [][]*_type) {
	if known := compiledTypes.Load(); known != nil {
		return *known, nil
	}
	types := make([]*_type, len(typelinks))
	for i, address := range typelinks {
		types[i] = typeAt(abi.TypeOff(address))
	}
	compiledTypes.Store(&types)
	return types, nil
}

//go:linkname fipsMonotonicTime crypto/internal/fips140deps/time.monoTime
func fipsMonotonicTime() int64 { return nanotime() }

//go:linkname synctestIsInBubble internal/synctest.IsInBubble
func synctestIsInBubble() bool { return getg().bubble != nil }

func announceBubbles() {}

// A timer holds a bool that is true.
func proofOfTimer(*timeTimer) uintptr { return 1 }
