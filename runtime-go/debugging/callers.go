// Walks stacks by their frame pointers, and describes their calls to programs.

package runtime

import (
	"internal/abi"
	"unsafe"
)

func callerFrame(fp uintptr) uintptr   { return *(*uintptr)(unsafe.Pointer(fp)) }
func returnAddress(fp uintptr) uintptr { return *(*uintptr)(unsafe.Pointer(fp + 8)) }

// A callStack is a return address, and the frame pointer of the function that it lies in.
type callStack struct {
	pc, fp uintptr
}

// stackAbove starts at the caller of the function whose frame is fp.
func stackAbove(fp uintptr) callStack { return callStack{returnAddress(fp), callerFrame(fp)} }

func (gp *g) suspendedStack() callStack {
	if gp.status == gInSyscall {
		return callStack{gp.call.pc, gp.call.fp}
	}
	// One that has not begun stands at the entry of its function.
	if start := gp.start; start != nil {
		return callStack{pc: abi.FuncPCABIInternal(start) + 1}
	}
	saved := (*savedContext)(unsafe.Pointer(gp.sp))
	return callStack{saved.pc, saved.fp}
}

func (c *callStack) next() uintptr { return c.advance(c.pc >= byScope) }

// advance gives 0 at the end. It skips wrappers and assembly. Where a return address starts another row, it gives the byte
// before: many programs pass these to FuncForPC as they are, which is right with gc wherever gc does not inline.
func (c *callStack) advance(usesScopes bool) uintptr {
	for c.pc != 0 {
		pc := c.pc
		s, _, isLast := findRow(pc - 1)
		if isLast {
			pc--
		}
		if isInlined := s != nil && s.hasCaller(); isInlined && usesScopes {
			c.pc = callOfScope(s, c.pc)
		} else if isInlined {
			c.pc += inlineLevel
		} else if c.fp != 0 {
			*c = stackAbove(c.fp)
		} else {
			c.pc = 0
		}
		if s != nil && s.flags&scopeIsWrapper == 0 {
			return pc
		}
	}
	return 0
}

func (c callStack) fill(skip int, pcs []uintptr) (n int) {
	for ; n < len(pcs); skip-- {
		pc := c.advance(true)
		if pc == 0 {
			break
		}
		if skip <= 0 {
			pcs[n] = pc
			n++
		}
	}
	return n
}

func callers(skip int, pcs []uintptr) int { return stackAbove(getfp()).fill(skip, pcs) }

// Callers fills pc with the stack's return addresses, and returns how many. With skip 0 the first is in Callers.
//
//go:noinline
func Callers(skip int, pc []uintptr) int { return callers(skip, pc) }

// Caller describes one call on the stack. With skip 0 that is the call of Caller.
func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	var found [1]uintptr
	if stackAbove(getfp()).fill(skip, found[:]) == 0 {
		return 0, "", 0, false
	}
	s, line := findScope(found[0] - 1)
	return found[0] - 1, s.fileName(), line, true
}

// A Frame describes one call.
type Frame struct {
	PC       uintptr
	Func     *Func // set for an inlined call too, since programs rely on it where gc does not inline
	Function string
	File     string
	Line     int
	Entry    uintptr
}

// Frames reads the result of Callers.
type Frames struct {
	callers []uintptr
}

// CallersFrames keeps the slice, which must not change meanwhile.
func CallersFrames(callers []uintptr) *Frames { return &Frames{callers} }

// Next returns the next frame, and whether there are more.
func (frames *Frames) Next() (frame Frame, more bool) {
	for len(frames.callers) > 0 && frame.PC == 0 {
		pc := frames.callers[0]
		frames.callers = frames.callers[1:]
		f, find := findFunction(pc%inlineLevel), findScopeOrEntry
		if f == nil || pc != whole(f.entry) {
			pc--
			f, find = findFunction(pc%inlineLevel), findScope
		}
		if s, line := find(pc); s != nil {
			frame = Frame{PC: pc, Func: f.funcOf(s), Function: s.displayName(), File: s.fileName(), Line: line, Entry: whole(f.entry)}
			// A profile joins an inlined call to its caller's location by this.
			if profileReader != "" && s.isInlined() && isProfileWriter(returnAddress(getfp())) {
				frame.Func = nil
			}
		}
	}
	return frame, len(frames.callers) > 0
}

// A Func is a function of the running program. It points at a functionRecord.
type Func struct {
	_ struct{}
}

func (f *Func) record() *functionRecord { return (*functionRecord)(unsafe.Pointer(f)) }

// findScopeOrEntry takes a function's address to mean that function, even if its code begins with an inlined call.
func findScopeOrEntry(pc uintptr) (s *scope, line int) {
	s, line = findScope(pc)
	for s != nil && s.hasCaller() && pc == whole(findFunction(pc%inlineLevel).entry) {
		s, line = s.caller(), s.callLine()
	}
	return s, line
}

// FuncForPC returns the innermost function at pc, or nil.
func FuncForPC(pc uintptr) *Func {
	s, _ := findScopeOrEntry(pc)
	if s == nil {
		return nil
	}
	return findFunction(pc % inlineLevel).funcOf(s)
}

// funcOf gives f itself, or a stand-in for a call that was inlined into it.
func (f *functionRecord) funcOf(s *scope) *Func {
	if s.hasCaller() {
		f = &functionRecord{entry: f.entry, scopeAddress: uint32(addressOf(s) - imageBase)}
	}
	return (*Func)(unsafe.Pointer(f))
}

// Name returns the function's name.
func (f *Func) Name() string {
	if f == nil {
		return ""
	}
	return f.record().scope().displayName()
}

// Entry returns the address of the function, or of the one that it was inlined into.
func (f *Func) Entry() uintptr { return whole(f.record().entry) }

// FileLine returns the source position of pc.
func (f *Func) FileLine(pc uintptr) (file string, line int) {
	s, line := findScopeOrEntry(pc)
	if s == nil {
		return "?", 0
	}
	return s.fileName(), line
}
