// What the runtime needs from Go 1.26's library, or gives it, in a way that no other release shares.

package runtime

import "internal/abi"

// slotSize is the distance from one key of a group to the next.
func slotSize(t *abi.MapType) uintptr { return t.SlotSize }
