// From Go 1.27 the fast paths of maps call hash functions by name instead of through the map's type. Every path must
// agree on a key's hash, so those names lead to the runtime's functions.

package maps

import "unsafe"

// With these false, only the functions called Fallback are ever used.
const (
	memHashAESImplemented = false
	UseAeshash            = false
	useAeshash32          = false
	useAeshash64          = false
	MinAeshashSize        = ^uintptr(0)
)

//go:linkname memHash64Fallback runtime.hashWord
func memHash64Fallback(key uint64, seed uintptr) uintptr

//go:linkname memHashFallback runtime.memhash
//go:noescape
func memHashFallback(p unsafe.Pointer, seed, size uintptr) uintptr

func memHash32Fallback(key uint32, seed uintptr) uintptr { return memHash64Fallback(uint64(key), seed) }

func memHashAES(p unsafe.Pointer, seed, size uintptr) uintptr { return memHashFallback(p, seed, size) }
func memHash32AES(key uint32, seed uintptr) uintptr           { return memHash32Fallback(key, seed) }
func memHash64AES(key uint64, seed uintptr) uintptr           { return memHash64Fallback(key, seed) }

func add(p unsafe.Pointer, offset uintptr) unsafe.Pointer { return unsafe.Add(p, offset) }
