// Signals: faults that become panics, preemption, fatal signals, and those that package os/signal asks for.

package runtime

import (
	"internal/abi"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

const (
	sigHUP         = 1
	sigINT         = 2
	sigQUIT        = 3
	sigTRAP        = 5
	sigABRT        = 6
	sigBUS         = 7
	sigFPE         = 8
	sigSEGV        = 11
	sigPIPE        = 13
	sigTERM        = 15
	sigURG         = 23
	sigSYS         = 31
	sigEveryThread = 33
	signalCount    = 65

	defaultAction = 0
	ignoreAction  = 1
	allSignals    = ^uint64(0)
)

// crashingSignals end the program with a traceback, unless it asked for them.
var crashingSignals = [...]string{
	sigQUIT: "SIGQUIT: quit",
	4:       "SIGILL: illegal instruction",
	sigTRAP: "SIGTRAP: trace trap",
	sigABRT: "SIGABRT: abort",
	sigBUS:  "SIGBUS: bus error",
	sigFPE:  "SIGFPE: floating-point exception",
	sigSEGV: "SIGSEGV: segmentation violation",
	16:      "SIGSTKFLT: stack fault",
	sigSYS:  "SIGSYS: bad system call",
}

var signals struct {
	isHandled, isIgnored, wasIgnored [signalCount]bool
	wanted, pending                  atomic.Uint64 // one bit for each signal, from 1
	isReceiverIdle                   atomic.Bool
	arrived                          event
	ignoresSIGSYS                    atomic.Bool
}

var usualSignalMask uint64

type signalAction struct {
	handler, flags, restorer uintptr
	mask                     uint64
}

type signalInfo struct {
	_, _, code, _ int32
	address       uintptr
}

func signalBit(signal uint32) uint64 { return 1 << (signal - 1) }

//go:nosplit
func setSignalMask(mask uint64) (old uint64) {
	const replace = 2
	systemCall(sysSigprocmask, replace, addressOf(&mask), addressOf(&old), 8)
	return old
}

// setHandler gives the earlier one.
func setHandler(signal uint32, handler uintptr) uintptr {
	const withInfo, hasRestorer, onAlternateStack, restarts = 4, 0x4000000, 0x8000000, 0x10000000
	action := signalAction{handler, withInfo | hasRestorer | onAlternateStack | restarts, abi.FuncPCABIInternal(signalReturn), allSignals}
	var old signalAction
	systemCall(sysSigaction, uintptr(signal), addressOf(&action), addressOf(&old), 8)
	return old.handler
}

func handle(signal uint32) uintptr {
	signals.isHandled[signal], signals.isIgnored[signal] = true, false
	return setHandler(signal, abi.FuncPCABIInternal(signalEntry))
}

// keepsDefault holds for SIGKILL, SIGSTOP, the signals of job control, and those that a C library would reserve.
func keepsDefault(signal uint32) bool {
	return signal == 9 || signal >= 18 && signal <= 22 || signal == 32 || signal == 34
}

func initSignals() {
	firstThread.installSignalStack()
	needed := signalBit(sigURG) | signalBit(sigEveryThread) | signalBit(sigSEGV) | signalBit(sigBUS) | signalBit(sigFPE)
	usualSignalMask = setSignalMask(allSignals) &^ needed
	for signal := uint32(1); signal < signalCount; signal++ {
		// A program started under nohup, or in the background, stays deaf to these two.
		if !keepsDefault(signal) && handle(signal) == ignoreAction && signal <= sigINT {
			signals.wasIgnored[signal] = true
			signalIgnore(signal)
		}
	}
	setSignalMask(usualSignalMask)
}

// installSignalStack puts the signal context's address in the stack's lowest word, where signalEntry finds it.
func (mp *m) installSignalStack() {
	mp.signalContext.m = mp
	stack := [3]uintptr{reserve(signalStackSize), 0, signalStackSize}
	*(*uintptr)(unsafe.Pointer(stack[0])) = addressOf(&mp.signalContext)
	systemCall(sysSigaltstack, addressOf(&stack), 0, 0, 0)
}

func signalThread(mp *m, signal uint32) bool {
	return systemCall(sysTgkill, uintptr(systemCall(sysGetpid, 0, 0, 0, 0)), uintptr(atomic.LoadUint32(&mp.id)), uintptr(signal), 0) == 0
}

func dieFromSignal(signal uint32) {
	setHandler(signal, defaultAction)
	setSignalMask(^signalBit(signal))
	signalThread(getg().m, signal)
	sleepThread(1e9)
	exit(2)
}

func handleSignal(signal uint32, info *signalInfo, context *signalContext) {
	mp := getg().m
	gp := mp.current
	if gp != nil && !gp.segment.contains(context.sp) {
		gp = nil
	}
	fromKernel := info.code > 0
	switch {
	case signal == sigEveryThread:
		_, _, errno := makeSharedSyscall()
		everyThread.errno.Store(errno)
		everyThread.done.set()
		return
	case signal == sigURG && gp != nil:
		preemptAt(gp, context)
	case fromKernel && (signal == sigSEGV || signal == sigBUS || signal == sigFPE) && gp != nil && mp.locks == 0 && gp.status == gRunning:
		gp.fault.signal, gp.fault.code, gp.fault.address, gp.fault.pc = uintptr(signal), uintptr(info.code), info.address, context.pc
		if lacksFrame(context.pc) {
			context.linkFrame()
		}
		context.g = addressOf(gp)
		context.callInstead(abi.FuncPCABIInternal(sigpanic))
		return
	}
	crashes := int(signal) < len(crashingSignals) && crashingSignals[signal] != ""
	switch {
	case signal == sigSYS && signals.ignoresSIGSYS.Load():
	case signals.wanted.Load()&signalBit(signal) != 0 && !(crashes && fromKernel && signal != sigQUIT):
		signals.pending.Or(signalBit(signal))
		signals.arrived.set()
	case crashes:
		crashFromSignal(crashingSignals[signal], info, context, gp)
	case signal == sigHUP || signal == sigINT || signal == sigTERM:
		dieFromSignal(signal)
	}
}

// preemptAt leaves the runtime, C and nosplit functions alone. The request is repeated later.
func preemptAt(gp *g, context *signalContext) {
	if gp.preempt == 0 || gp.m.locks != 0 || gp.status != gRunning || context.sp < gp.segment.low+stackSlack/2 {
		return
	}
	if fn := findFunction(context.pc); fn != nil && fn.scope().flags&(scopeIsRuntime|scopeIsNoSplit) == 0 {
		context.detour(abi.FuncPCABIInternal(preemptEntry))
	}
}

// Breakpoint raises SIGTRAP.
func Breakpoint() { signalThread(getg().m, sigTRAP) }

//go:linkname signalEnable os/signal.signal_enable
func signalEnable(signal uint32) {
	if signal > 0 && signal < signalCount {
		signals.wanted.Or(signalBit(signal))
		handle(signal)
	}
}

//go:linkname signalDisable os/signal.signal_disable
func signalDisable(signal uint32) {
	if signal == 0 || signal >= signalCount {
		return
	}
	signals.wanted.And(^signalBit(signal))
	if signals.wasIgnored[signal] {
		signalIgnore(signal)
	} else if keepsDefault(signal) {
		signals.isHandled[signal] = false
		setHandler(signal, defaultAction)
	}
}

//go:linkname signalIgnore os/signal.signal_ignore
func signalIgnore(signal uint32) {
	if signal == 0 || signal >= signalCount {
		return
	}
	signals.wanted.And(^signalBit(signal))
	signals.isIgnored[signal] = true
	if signal != sigURG && signal != sigEveryThread && signal != sigSEGV && signal != sigBUS && signal != sigFPE {
		signals.isHandled[signal] = false
		setHandler(signal, ignoreAction)
	}
}

//go:linkname signalIsIgnored os/signal.signal_ignored
func signalIsIgnored(signal uint32) bool { return signal < signalCount && signals.isIgnored[signal] }

//go:linkname signalReceive os/signal.signal_recv
func signalReceive() uint32 {
	for {
		signals.isReceiverIdle.Store(false)
		if pending := signals.pending.Load(); pending != 0 {
			signal := uint32(bits.TrailingZeros64(pending) + 1)
			signals.pending.And(^signalBit(signal))
			return signal
		}
		signals.isReceiverIdle.Store(true)
		entersyscall()
		signals.arrived.wait()
		exitsyscall()
	}
}

//go:linkname signalWaitUntilIdle os/signal.signalWaitUntilIdle
func signalWaitUntilIdle() {
	for signals.pending.Load() != 0 || !signals.isReceiverIdle.Load() {
		Gosched()
	}
}

// osSigpipe follows a failed write to standard output or standard error.
//
//go:linkname osSigpipe os.sigpipe
func osSigpipe() {
	if !signals.isIgnored[sigPIPE] && signals.wanted.Load()&signalBit(sigPIPE) == 0 {
		dieFromSignal(sigPIPE)
	}
}

//go:linkname osIgnoreSIGSYS os.ignoreSIGSYS
func osIgnoreSIGSYS() { signals.ignoresSIGSYS.Store(true) }

//go:linkname osRestoreSIGSYS os.restoreSIGSYS
func osRestoreSIGSYS() { signals.ignoresSIGSYS.Store(false) }
