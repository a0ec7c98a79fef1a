// What the runtime needs from Go 1.27's library, or gives it, in a way that no other release shares.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// slotSize is the distance from one key of a group to the next.
func slotSize(t *abi.MapType) uintptr { return t.KeyStride }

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
