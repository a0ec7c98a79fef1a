// What debuggers must know of the runtime. middle/metadata/dwarf-runtime.ts describes its records to Delve.

package runtime

import (
	"internal/abi"
	"unsafe"
)

// The bounds of the descriptors, an address in the code, and a nil link to the next image.
var debuggedImage [4]uintptr

//go:noinline
func describeToDebuggers() {
	debuggedImage = [4]uintptr{imageBase, imageBase + 1<<32, abi.FuncPCABIInternal(goexit)}
}

// debuggerLayout is in the order of LAYOUT in runtime-gdb/funcval.py.
var debuggerLayout = struct {
	goroutines *[]*g
	imageBase  *uintptr
	offsets    [13]uintptr
}{&goroutines.all, &imageBase, [...]uintptr{
	unsafe.Offsetof(g{}.id), unsafe.Offsetof(g{}.status), unsafe.Offsetof(g{}.isSystem),
	unsafe.Offsetof(g{}.waitReason), unsafe.Offsetof(g{}.start), unsafe.Offsetof(g{}.m), unsafe.Offsetof(g{}.sp),
	unsafe.Offsetof(g{}.call) + unsafe.Offsetof(callRecord{}.fp), unsafe.Offsetof(g{}.call) + unsafe.Offsetof(callRecord{}.pc),
	unsafe.Offsetof(m{}.id), unsafe.Offsetof(savedContext{}.fp), unsafe.Offsetof(savedContext{}.pc),
	unsafe.Offsetof(_type{}.Str),
}}
