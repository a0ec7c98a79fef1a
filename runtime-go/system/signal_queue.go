// What package os/signal asks of the runtime. Handlers set bits, and its one goroutine receives them. The package holds
// a lock while it enables, disables or ignores a signal.

package runtime

import (
	"math/bits"
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// Each set has one bit for each signal, from 1.
var signalQueue struct {
	wanted, pending, ignored atomic.Uint64
	unblocked                atomic.Uint64 // by the receiver, for its own thread
	senders                  atomic.Int32
	isReceiverIdle           atomic.Bool
	arrived                  event
}

func isIgnored(signal uint32) bool { return signalQueue.ignored.Load()&signalBit(signal) != 0 }

// queueSignal reports whether the program wants the signal.
func queueSignal(signal uint32) (isWanted bool) {
	signalQueue.senders.Add(1)
	if isWanted = signalQueue.wanted.Load()&signalBit(signal) != 0; isWanted {
		signalQueue.pending.Or(signalBit(signal))
		signalQueue.arrived.set()
	}
	signalQueue.senders.Add(-1)
	return isWanted
}

func isSignal(signal uint32) bool { return signal > 0 && signal < signalCount }

// hasFixedAction holds for the signals whose handler, or lack of one, the program cannot change.
func hasFixedAction(signal uint32) bool {
	return signalBit(signal)&(errorSignals|reservedSignals|1<<(sigURG-1)) != 0
}

//go:linkname signalEnable os/signal.signal_enable
func signalEnable(signal uint32) {
	if !isSignal(signal) {
		return
	}
	signalQueue.wanted.Or(signalBit(signal))
	signalQueue.ignored.And(^signalBit(signal))
	if !hasFixedAction(signal) && !signals.isHandled[signal] {
		handle(signal)
	}
	if usualSignalMask&signalBit(signal) != 0 {
		signalQueue.arrived.set()
	}
}

// signalDisable leaves the handler of a job control signal in place, as gc does.
//
//go:linkname signalDisable os/signal.signal_disable
func signalDisable(signal uint32) {
	if !isSignal(signal) {
		return
	}
	if isLibrary && signals.isHandled[signal] && signalBit(signal)&(librarySignals|reservedSignals) == 0 {
		signals.isHandled[signal] = false
		callC(host.lendSignal, uintptr(signal), 1, 0)
	} else if signals.staysIgnored[signal] {
		ignore(signal)
	}
	stopWanting(signal)
}

//go:linkname signalIgnore os/signal.signal_ignore
func signalIgnore(signal uint32) {
	if !isSignal(signal) {
		return
	}
	signalQueue.ignored.Or(signalBit(signal))
	if !hasFixedAction(signal) {
		ignore(signal)
	}
	stopWanting(signal)
}

// stopWanting returns when a signal that was blocked at the start is blocked again.
func stopWanting(signal uint32) {
	signalQueue.wanted.And(^signalBit(signal))
	for signalQueue.unblocked.Load()&signalBit(signal) != 0 {
		signalQueue.arrived.set()
		Gosched()
	}
}

//go:linkname signalIsIgnored os/signal.signal_ignored
func signalIsIgnored(signal uint32) bool { return isSignal(signal) && isIgnored(signal) }

//go:linkname signalReceive os/signal.signal_recv
func signalReceive() uint32 {
	for {
		signalQueue.isReceiverIdle.Store(false)
		if pending := signalQueue.pending.Load(); pending != 0 {
			signal := uint32(bits.TrailingZeros64(pending) + 1)
			signalQueue.pending.And(^signalBit(signal))
			return signal
		}
		signalQueue.isReceiverIdle.Store(true)
		entersyscall()
		awaitSignal()
		exitsyscall()
	}
}

// awaitSignal lets in the wanted signals that were blocked at the start. Other threads, and so the children that they
// start, keep them blocked, and the kernel holds one that comes between two waits.
func awaitSignal() {
	signalQueue.unblocked.Store(usualSignalMask) // so that stopWanting cannot slip in before the next line
	unblocked := signalQueue.wanted.Load() & usualSignalMask
	if signalQueue.unblocked.Store(unblocked); unblocked == 0 {
		signalQueue.arrived.wait()
		return
	}
	old := setSignalMask(usualSignalMask &^ unblocked)
	signalQueue.arrived.wait()
	setSignalMask(old)
	signalQueue.unblocked.Store(0)
}

//go:linkname signalWaitUntilIdle os/signal.signalWaitUntilIdle
func signalWaitUntilIdle() {
	for signalQueue.senders.Load() != 0 || signalQueue.pending.Load() != 0 || !signalQueue.isReceiverIdle.Load() {
		Gosched()
	}
}

// osSigpipe follows a failed write to standard output or standard error.
//
//go:linkname osSigpipe os.sigpipe
func osSigpipe() {
	if !isIgnored(sigPIPE) && !queueSignal(sigPIPE) {
		dieFromSignal(sigPIPE)
	}
}
