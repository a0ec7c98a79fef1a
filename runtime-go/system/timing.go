// Data-independent timing. With arm64's DIT bit set, the time that an instruction takes does not depend on its operands.
// The bit belongs to a thread and the wish for it to a goroutine, so it is set anew whenever one starts to run.

package runtime

import (
	"internal/cpu"
	"internal/goarch"
	_ "unsafe" // for go:linkname
)

var timing struct {
	isInUse          bool // until then no thread has the bit from us, and switches leave it alone
	isAlwaysConstant bool
}

//go:nosplit
func hasDIT() bool { return goarch.IsArm64 == 1 && cpu.ARM64.HasDIT }

func initTiming() {
	if hasDIT() && debugNumber("dataindependenttiming", 0) == 1 {
		timing.isInUse, timing.isAlwaysConstant = true, true
	}
}

// followTiming gives the thread the bit that gp wants.
//
//go:nosplit
func followTiming(gp *g) {
	if goarch.IsArm64 == 1 && timing.isInUse {
		setDIT(gp.wantsConstantTiming || timing.isAlwaysConstant)
	}
}

//go:linkname beginConstantTiming crypto/subtle.setDITEnabled
func beginConstantTiming() (wasOn bool) {
	self := getg()
	wasOn, self.wantsConstantTiming, timing.isInUse = self.wantsConstantTiming, true, true
	followTiming(self)
	return wasOn
}

//go:linkname endConstantTiming crypto/subtle.setDITDisabled
func endConstantTiming() {
	getg().wantsConstantTiming = false
	followTiming(getg())
}

// A borrowedTiming is what a call from C must put back.
type borrowedTiming struct{ wasSet, wasWanted bool }

// borrowTiming lets a call from C keep the bit if C has set it.
//
//go:nosplit
func borrowTiming(self *g) (before borrowedTiming) {
	if !hasDIT() {
		return before
	}
	before = borrowedTiming{isDITSet(), self.wantsConstantTiming}
	if before.wasSet {
		self.wantsConstantTiming, timing.isInUse = true, true
	}
	followTiming(self)
	return before
}

//go:nosplit
func (before borrowedTiming) restore(self *g) {
	if hasDIT() {
		self.wantsConstantTiming = before.wasWanted
		setDIT(before.wasSet)
	}
}
