// What the runtime needs from Go 1.26's library, or gives it, in a way that no other release shares.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

func newMap(t *abi.MapType, hint uintptr, room *maps.Map) *maps.Map {
	return maps.NewMap(t, hint, room, maxAlloc)
}

// entryAt finds a key of a group and its element. They lie side by side.
func entryAt(t *abi.MapType, group unsafe.Pointer, index, _ uintptr) (key, elem unsafe.Pointer) {
	key = unsafe.Add(group, 8+index*t.SlotSize)
	return key, unsafe.Add(key, t.ElemOff)
}

//go:linkname synctestIsInBubble internal/synctest.IsInBubble
func synctestIsInBubble() bool { return getg().bubble != nil }

func announceBubbles() {}

// A timer holds a bool that is true.
func proofOfTimer(*timeTimer) uintptr { return 1 }
