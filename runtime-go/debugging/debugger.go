// What runtime-gdb/funcval.py must know of the runtime's records, which have no debug data.

package runtime

import (
	"internal/abi"
	"unsafe"
)

// debuggerLayout is in the order of LAYOUT there.
var debuggerLayout = struct {
	goroutines *[]*g
	imageBase  *uintptr
	offsets    [19]uintptr
}{&goroutines.all, &imageBase, [...]uintptr{
	unsafe.Offsetof(g{}.id), unsafe.Offsetof(g{}.status), unsafe.Offsetof(g{}.isSystem),
	unsafe.Offsetof(g{}.waitReason), unsafe.Offsetof(g{}.start), unsafe.Offsetof(g{}.m), unsafe.Offsetof(g{}.sp),
	unsafe.Offsetof(g{}.call) + unsafe.Offsetof(callRecord{}.fp), unsafe.Offsetof(g{}.call) + unsafe.Offsetof(callRecord{}.pc),
	unsafe.Offsetof(m{}.id), unsafe.Offsetof(savedContext{}.fp), unsafe.Offsetof(savedContext{}.pc),
	unsafe.Offsetof(_type{}.Str), unsafe.Offsetof(_type{}.TFlag), unsafe.Offsetof(abi.ITab{}.Type),
	unsafe.Offsetof(mapHeader{}.directory), unsafe.Offsetof(mapHeader{}.tables),
	unsafe.Offsetof(mapTable{}.groups), unsafe.Offsetof(mapTable{}.groupMask),
}}
