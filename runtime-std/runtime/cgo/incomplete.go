// What cgo's output needs of this package. The runtime itself has the rest.

package cgo

import "internal/runtime/sys"

// Incomplete stands for a C type whose size is unknown.
type Incomplete struct {
	_ sys.NotInHeap
}
