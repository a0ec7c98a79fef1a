// What cgo's output needs of this package. The runtime itself has the rest.

package cgo

import (
	"internal/runtime/sys"
	_ "unsafe" // for go:linkname
)

// Incomplete stands for a C type whose size is unknown.
type Incomplete struct {
	_ sys.NotInHeap
}

//go:linkname goString runtime.gostring
func goString(*byte) string

// panicFromC is for C that calls it through crosscall2, as SWIG's does.
//
//go:linkname panicFromC _cgo_panic
func panicFromC(arguments *struct{ message *byte }) { panic(goString(arguments.message)) }
