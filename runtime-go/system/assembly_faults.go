// A fault in Go's assembly, which may use the frame pointer for anything. Its rows say how deep the stack is instead.

package runtime

import "unsafe"

// callerOfAssembly gives where Go called the assembly that was interrupted, if that is what was.
func (c *signalContext) callerOfAssembly(gp *g) (pc, fp uintptr, isAssembly bool) {
	const kinds = scopeIsAssembly | scopeIsWrapper
	s, _ := findScope(c.pc)
	if s == nil || s.flags&kinds != scopeIsAssembly {
		return 0, 0, false
	}
	sp, pc, fp := c.sp, c.pc, c.fp
	for last := uintptr(0); s != nil && s.flags&kinds == scopeIsAssembly && pc != last && sp+s.stackDepth() < gp.segment.high; {
		last = pc
		pc, sp = c.callerAt(sp, s.stackDepth())
		s, _ = findScope(pc - 1)
	}
	if s != nil && s.flags&kinds == kinds {
		fp = sp + s.stackDepth()
	}
	return pc, fp, true
}

// linkAssembly gives interrupted assembly a frame that leads to the Go which called it, and tells whether it did.
func (c *signalContext) linkAssembly(gp *g) bool {
	pc, fp, isAssembly := c.callerOfAssembly(gp)
	if !isAssembly {
		return false
	}
	// On arm64, the word below the stack pointer is in use.
	c.sp = (c.sp - 32) &^ 15
	*(*[2]uintptr)(unsafe.Pointer(c.sp)) = [2]uintptr{fp, pc}
	c.fp = c.sp
	return true
}
