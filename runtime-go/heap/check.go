// GODEBUG=gccheckmark=1. When marking has ended, no root and no marked object may point to an object that is about to
// be freed. That is so exactly if a trace from the roots would find nothing more. The check trusts neither the cards nor
// the record of touched stacks.

package runtime

import "unsafe"

//funcval:c fv_find_missed_pointer
func findMissedPointer() uintptr

//funcval:c fv_is_missed
func isMissed(address uintptr) int32

//funcval:c fv_is_stray
func isStray(address uintptr) int32

// A word on a stack need not be a pointer. One that led to no object when it was scanned may lead to a new one by now,
// so each goroutine remembers such words, as the bits of their hashes.
func strayBit(word uintptr) uint64 { return 1 << (word * goldenRatio >> 58) }

// checkRoots stands in for markRange.
func (m *marker) checkRoots(gp *g, low, high uintptr) {
	for at := low; at < high; at += 8 {
		switch word := wordAt(at); {
		case !m.isChecking && isStray(word) != 0:
			gp.strays |= strayBit(word)
		case m.isChecking && isMissed(word) != 0 && gp.strays&strayBit(word) == 0:
			print("runtime: the pointer ", hex(word), " at ", hex(at), " on the stack of goroutine ", gp.id, " was not scanned\n")
			throw("checkmark found unmarked object")
		}
	}
	if !m.isChecking {
		markRange(m.native, low, high)
	}
}

// checkStacks runs with the world stopped.
func (m *marker) checkStacks() {
	m.isChecking = true
	for _, gp := range goroutines.all {
		if gp.status != gDead {
			m.scanFrames(gp)
		}
	}
	m.isChecking = false
}

// checkHeap looks at the globals too. It runs in the last pause, and again beside the program if examining has marked more.
func checkHeap() {
	if slot := findMissedPointer(); slot != 0 {
		print("runtime: the pointer ", *(*unsafe.Pointer)(unsafe.Pointer(slot)), " at ", hex(slot), " was stored without a write barrier\n")
		throw("checkmark found unmarked object")
	}
}
