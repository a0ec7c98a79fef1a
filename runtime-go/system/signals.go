// Signals: faults that become panics, preemption, and fatal signals. Reading or setting an action or a mask fails
// only for a bad number or address, or for a signal that an emulator keeps to itself.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

const (
	sigHUP         = 1
	sigINT         = 2
	sigQUIT        = 3
	sigILL         = 4
	sigTRAP        = 5
	sigABRT        = 6
	sigBUS         = 7
	sigFPE         = 8
	sigKILL        = 9
	sigSEGV        = 11
	sigPIPE        = 13
	sigTERM        = 15
	sigSTKFLT      = 16
	sigCHLD        = 17
	sigCONT        = 18
	sigSTOP        = 19
	sigTTOU        = 22
	sigURG         = 23
	sigPROF        = 27
	sigSYS         = 31
	sigEveryThread = 33
	signalCount    = 65

	defaultAction = 0
	ignoreAction  = 1
)

// Sets of signals, as the kernel has them.
const (
	allSignals    = ^uint64(0)
	endingSignals = (1<<sigHUP | 1<<sigINT | 1<<sigTERM) >> 1
	faultSignals  = (1<<sigBUS | 1<<sigFPE | 1<<sigSEGV) >> 1
	// errorSignals reach os/signal only if a process sent them.
	errorSignals = faultSignals | (1<<sigILL|1<<sigTRAP|1<<sigSTKFLT|1<<sigSYS)>>1
	// reservedSignals never do. A C library would keep 32 to 34.
	reservedSignals = (1<<sigKILL | 1<<sigSTOP | 1<<sigPROF | 1<<32 | 1<<sigEveryThread | 1<<34) >> 1
	// librarySignals are all that a library handles unasked.
	librarySignals = faultSignals | (1<<sigPIPE|1<<sigURG)>>1
	// neverBlocked are let in even if the parent had blocked them.
	neverBlocked = endingSignals | errorSignals | reservedSignals | (1<<sigQUIT|1<<sigABRT|1<<sigCHLD)>>1
)

// crashingSignals end the program with a traceback, unless it asked for them.
var crashingSignals = [...]string{
	sigQUIT:   "SIGQUIT: quit",
	sigILL:    "SIGILL: illegal instruction",
	sigTRAP:   "SIGTRAP: trace trap",
	sigABRT:   "SIGABRT: abort",
	sigBUS:    "SIGBUS: bus error",
	sigFPE:    "SIGFPE: floating-point exception",
	sigSEGV:   "SIGSEGV: segmentation violation",
	sigSTKFLT: "SIGSTKFLT: stack fault",
	sigSYS:    "SIGSYS: bad system call",
}

var signals struct {
	isHandled, staysIgnored [signalCount]bool
	ignoresSIGSYS           atomic.Int32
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
	if host != nil {
		// libc waits for every thread to take these, even one that is ending.
		mask &^= signalBit(32) | signalBit(sigEveryThread)
	}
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

// handle notes whether a program runs under nohup or in the background, which leave it deaf to SIGHUP and SIGINT.
func handle(signal uint32) {
	entry := abi.FuncPCABIInternal(signalEntry)
	if host != nil {
		entry = host.signalEntry
	}
	if isLibrary {
		callC(host.lendSignal, uintptr(signal), 0, 0)
	}
	signals.isHandled[signal] = true
	signals.staysIgnored[signal] = setHandler(signal, entry) == ignoreAction && signal <= sigINT
}

func ignore(signal uint32) {
	signals.isHandled[signal] = false
	setHandler(signal, ignoreAction)
}

// keepsDefault holds for SIGKILL, SIGSTOP, the signals of job control, and those that a C library would reserve.
func keepsDefault(signal uint32) bool {
	return signal == sigKILL || signal >= sigCONT && signal <= sigTTOU || signal == 32 || signal == 34 ||
		signal == sigEveryThread && host != nil
}

func initSignals() {
	firstThread.installSignalStack(reserve(signalStackSize))
	if usualSignalMask = setSignalMask(allSignals) &^ neverBlocked; preemptsBySignal {
		usualSignalMask &^= signalBit(sigURG)
	}
	for signal := uint32(1); signal < signalCount; signal++ {
		if keepsDefault(signal) || isLibrary && signalBit(signal)&librarySignals == 0 {
			continue
		}
		if handle(signal); signals.staysIgnored[signal] {
			signalQueue.ignored.Or(signalBit(signal))
			ignore(signal)
		}
	}
	if setSignalMask(usualSignalMask); !isLibrary {
		trapNativeFailures()
	}
}

// installSignalStack puts the signal context's address in the stack's lowest word, where signalEntry finds it.
func (mp *m) installSignalStack(low uintptr) {
	stack := [3]uintptr{low, 0, signalStackSize}
	*(*uintptr)(unsafe.Pointer(low)) = addressOf(&mp.signalContext)
	if systemCall(sysSigaltstack, addressOf(&stack), 0, 0, 0) < 0 {
		throw("runtime: cannot install a signal stack")
	}
}

// signalThread gives 0 or a negated errno. A request to yield needs no check, as it is repeated.
func signalThread(mp *m, signal uint32) int {
	if signal == sigURG && !preemptsBySignal {
		return 0
	}
	return systemCall(sysTgkill, uintptr(systemCall(sysGetpid, 0, 0, 0, 0)), uintptr(atomic.LoadUint32(&mp.id)), uintptr(signal), 0)
}

// dieFromSignal exits if the signal does nothing, as it does in the first process of a container.
func dieFromSignal(signal uint32) {
	mp := pin()
	setHandler(signal, defaultAction)
	setSignalMask(^signalBit(signal))
	signalThread(mp, signal)
	exit(2)
}

func handleSignal(signal uint32, info *signalInfo, context *signalContext) {
	mp := getg().m
	gp := mp.current
	if gp != nil && !gp.segment.contains(context.sp) {
		gp = nil
	}
	const byKill, byTgkill, bySeccomp = 0, -6, 1
	bit, fromKernel, wasSent := signalBit(signal), info.code > 0, info.code == byKill || info.code == byTgkill
	switch {
	case signal == sigEveryThread:
		mp.joinSharedSyscall()
		return
	case signal == sigPROF:
		if take := cpuProfile.take.Load(); take != nil {
			(*take)(gp, context)
		}
		return
	case signal == sigURG && gp != nil:
		preemptAt(gp, context)
	case fromKernel && bit&faultSignals != 0 && gp != nil && mp.locks == 0 && gp.status == gRunning:
		gp.faultSignal, gp.faultCode, gp.faultAddress, gp.faultPC = uint8(signal), uint8(info.code), info.address, context.pc
		if !context.linkAssembly(gp) && lacksFrame(context.pc) {
			context.linkFrame()
		}
		context.g = addressOf(gp)
		context.callInstead(abi.FuncPCABIInternal(sigpanic))
		return
	case fromKernel && bit&errorSignals != 0 && gp == nil && host != nil:
		if callC(host.forwardSignal, uintptr(signal), addressOf(info), addressOf(context)) != 0 {
			return
		}
	}
	switch {
	case (wasSent || bit&errorSignals == 0) && (queueSignal(signal) || isIgnored(signal)):
	case signal == sigSYS && info.code == bySeccomp && signals.ignoresSIGSYS.Load() > 0:
	case bit&endingSignals != 0:
		dieFromSignal(signal)
	case int(signal) < len(crashingSignals) && crashingSignals[signal] != "":
		crashFromSignal(signal, info, context, gp)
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

// Breakpoint stops in a debugger, and otherwise ends the program with SIGTRAP.
func Breakpoint() { trap() }

//go:linkname osIgnoreSIGSYS os.ignoreSIGSYS
func osIgnoreSIGSYS() { signals.ignoresSIGSYS.Add(1) }

//go:linkname osRestoreSIGSYS os.restoreSIGSYS
func osRestoreSIGSYS() { signals.ignoresSIGSYS.Add(-1) }
