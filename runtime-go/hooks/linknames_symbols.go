// The names that gc keeps for loggers which look up their callers without allocating. Their records are opaque to the
// caller, and have the sizes of gc's.

package runtime

import "unsafe"

// A funcInfo has a nil record if there is no such function.
type funcInfo struct {
	record *functionRecord
	_      unsafe.Pointer
}

type inlineUnwinder struct {
	function funcInfo
	_        unsafe.Pointer
}

type inlineFrame struct {
	pc    uintptr
	index int32 // negative unless the call is inlined
}

type srcFunc struct {
	scope     *scope
	_         int32
	startLine int32
	_         uint8
}

//go:linkname findfunc
func findfunc(pc uintptr) funcInfo { return funcInfo{record: findFunction(pc % inlineLevel)} }

//go:linkname funcInfoEntry runtime.funcInfo.entry
func funcInfoEntry(f funcInfo) uintptr { return whole(f.record.entry) }

//go:linkname funcline1
func funcline1(f funcInfo, pc uintptr, _ bool) (file string, line int32) {
	file, number := (*Func)(unsafe.Pointer(f.record)).FileLine(pc)
	return file, int32(number)
}

//go:linkname newInlineUnwinder
func newInlineUnwinder(f funcInfo, pc uintptr) (inlineUnwinder, inlineFrame) {
	frame := inlineFrame{pc: pc, index: -1}
	if s, _ := findScope(pc); s != nil && s.hasCaller() {
		frame.index = 0
	}
	return inlineUnwinder{function: f}, frame
}

//go:linkname inlineUnwinderSrcFunc runtime.(*inlineUnwinder).srcFunc
func inlineUnwinderSrcFunc(u *inlineUnwinder, frame inlineFrame) srcFunc {
	if s, _ := findScope(frame.pc); s != nil && s.hasCaller() {
		return srcFunc{scope: s}
	}
	return srcFunc{scope: u.function.record.scope(), startLine: int32(u.function.record.line)}
}

//go:linkname srcFuncName runtime.srcFunc.name
func srcFuncName(f srcFunc) string {
	if f.scope == nil {
		return ""
	}
	return f.scope.symbol()
}
