// Equality of interface values.

package runtime

import (
	"internal/abi"
	"unsafe"
)

// efaceeq compares the data words of two interface values whose dynamic type is t.
func efaceeq(t *_type, x, y unsafe.Pointer) bool {
	switch {
	case t == nil:
		return true
	case t.Equal == nil:
		panicAboutType("comparing uncomparable type ", t)
	case t.IsDirectIface():
		return x == y
	}
	return t.Equal(abi.NoEscape(x), abi.NoEscape(y))
}
