// Standard error, and the ways a program dies with a report.

package runtime

import (
	"internal/abi"
	"internal/strconv"
	"sync/atomic"
	"unsafe"
)

var (
	printLock mutex
	crashLock mutex
	crashing  atomic.Bool
	crashFD   = ^uintptr(0) // gets a copy of a crash report

	// The program can add to what the environment asks for, but not take from it.
	traceback, leastTraceback struct {
		isOn, showsAll, showsRuntime, aborts bool
	}
)

// trapNativeFailures has C that cannot go on run an illegal instruction, and nativeFailure gives its message or 0.
//
//funcval:c fv_trap_failures
func trapNativeFailures()

//funcval:c fv_failure
func nativeFailure() uintptr

func printlock() {
	mp := pin()
	if mp.printDepth++; mp.printDepth == 1 {
		lock(&printLock)
	}
}

func printunlock() {
	mp := getg().m
	if mp.printDepth--; mp.printDepth == 0 {
		unlock(&printLock)
	}
	unpin()
}

func writeErr(p unsafe.Pointer, n int) {
	if self := getg(); self.capture != nil && self.m.crashDepth == 0 {
		text := stringAt(p, n)
		*self.capture = append(*self.capture, text[:min(n, cap(*self.capture)-len(*self.capture))]...)
		return
	}
	writeAll(2, p, n)
	if fd := atomic.LoadUintptr(&crashFD); getg().m.crashDepth > 0 && fd != ^uintptr(0) {
		writeAll(fd, p, n)
	}
}

// setCrashFD gives the descriptor to close. That is none once a report has begun, which may be writing to it.
func setCrashFD(fd uintptr) uintptr {
	if !crashing.Load() {
		if old := atomic.SwapUintptr(&crashFD, fd); !crashing.Load() {
			return old
		}
	}
	return ^uintptr(0)
}

// initTraceback keeps a privileged program, and its children, from showing their stacks to whoever started them.
func initTraceback() {
	if isPrivileged {
		kept := environment[:0]
		for _, entry := range environment {
			if name, _ := cut(entry, '='); name != "GOTRACEBACK" {
				kept = append(kept, entry)
			}
		}
		environment = append(kept, "GOTRACEBACK=none")
	}
	setTraceback(getenv("GOTRACEBACK"))
	leastTraceback = traceback
}

//go:linkname setTraceback runtime/debug.SetTraceback
func setTraceback(level string) {
	detail, _ := strconv.Atoi(level)
	isSingle := level == "" || level == "single"
	if isSingle || level == "all" {
		detail = 1
	} else if level == "system" || level == "crash" {
		detail = 2
	}
	traceback.isOn = leastTraceback.isOn || detail > 0
	traceback.showsAll = leastTraceback.showsAll || !isSingle && level != "none"
	traceback.showsRuntime = leastTraceback.showsRuntime || detail > 1
	traceback.aborts = leastTraceback.aborts || level == "crash"
}

// beginCrash lets only one thread report.
func beginCrash() {
	mp := pin()
	if mp.crashDepth++; mp.crashDepth > 1 {
		printstring("panic during panic\n")
		exit(2)
	}
	crashing.Store(true)
	// A thread that crashes in the middle of a print must not keep the first from its report.
	if mp.printDepth > 0 {
		mp.printDepth = 0
		unlock(&printLock)
	}
	lock(&crashLock)
	freezeTheWorld(mp)
}

// freezeTheWorld stops what goroutines it can, so that they stay as they were and their stacks can be read. It takes
// no lock, as this thread may hold any.
func freezeTheWorld(own *m) {
	const mostRounds = 100
	atomic.StoreUint32(&sched.isStopping, 1)
	for round, anyRuns := 0, true; anyRuns && round < mostRounds; round++ {
		anyRuns = false
		for _, pp := range processors[:sched.count] {
			if mp := pp.m; pp != own.p && mp != nil && mp.current != nil && mp.crashDepth == 0 && atomic.LoadUint32(&pp.status) == pRunning {
				requestYield(pp, true)
				anyRuns = true
			}
		}
		if anyRuns {
			sleepThread(500e3)
		}
	}
}

// awaitCrash keeps the end of main from cutting a report short. A deferred call of a panicking goroutine may be what let
// main end, so such a goroutine gets a moment to reach its report.
func awaitCrash() {
	const mostYields, longestWait = 1000, 100e6
	lock(&goroutines.lock)
	all := goroutines.all
	unlock(&goroutines.lock)
	yields, deadline := 0, nanotime()+longestWait
	for _, gp := range all {
		for gp.panic != nil && (yields < mostYields || atomic.LoadUint32(&gp.status) != gWaiting) && nanotime() < deadline {
			yields++
			Gosched()
		}
	}
	for crashing.Load() {
		park("panicwait", false, nil)
	}
}

// finishCrash prints the frames, which are those of gp unless that is nil, and the goroutines of any stuck bubble.
func finishCrash(gp *g, frames callStack, stuck *bubble) {
	if gp != nil && gp.faultSignal != 0 {
		print("[signal ", crashingSignals[gp.faultSignal], " code=", hex(uintptr(gp.faultCode)), " addr=", hex(gp.faultAddress), " pc=", hex(gp.faultPC), "]\n")
	}
	if traceback.isOn {
		if gp != nil {
			print("\n")
			printGoroutine(gp, frames)
		}
		if traceback.showsAll || gp == nil {
			printOtherGoroutines(gp)
		} else if stuck != nil {
			printMembers(stuck)
		}
	}
	if reportPerturbing(); traceback.aborts {
		dieFromSignal(sigABRT)
	}
	exit(2)
}

func printMembers(b *bubble) {
	for _, gp := range goroutines.all {
		if gp.bubble == b {
			print("\n")
			printGoroutine(gp, gp.suspendedStack())
		}
	}
}

// showEverything overrides GOTRACEBACK, as gc does when the fault may be the runtime's.
func showEverything() { traceback.isOn, traceback.showsAll, traceback.showsRuntime = true, true, true }

// exitIfPrivileged follows the first line of a report.
func exitIfPrivileged() {
	if isPrivileged {
		exit(2)
	}
}

func hex(n uintptr) unsafe.Pointer { return unsafe.Pointer(n) }

// throw is for a fault of the runtime, and fatal for one of the program. Neither can be recovered.
//
//go:noinline
func throw(message string) {
	beginCrash()
	showEverything()
	finishFatal(message, getg(), stackAbove(getfp()))
}

//go:noinline
func fatal(message string) {
	beginCrash()
	if p := getg().panic; p != nil {
		dropRepeatedPanics(p)
		if printPanics(p) {
			print("\t")
		}
	}
	finishFatal(message, getg(), stackAbove(getfp()))
}

func finishFatal(message string, gp *g, frames callStack) {
	print("fatal error: ")
	printIndented(message)
	print("\n")
	exitIfPrivileged()
	if gp != nil && gp.segment == nil {
		gp = nil
	}
	finishCrash(gp, frames, nil)
}

// fatalpanic has the name at which debuggers stop.
//
//go:noinline
func fatalpanic(p *panicRecord) {
	deadlock, _ := p.value.(bubbleDeadlock)
	dropRepeatedPanics(p)
	describePanics(p)
	beginCrash()
	printPanics(p)
	finishCrash(getg(), stackAbove(getfp()), (*bubble)(unsafe.Pointer(deadlock.bubble)))
}

// dropRepeatedPanics keeps one of a run of panics with the same value, and marks it.
func dropRepeatedPanics(p *panicRecord) {
	for ; p != nil; p = p.link {
		for p.link != nil && *(*[2]uintptr)(unsafe.Pointer(&p.link.value)) == *(*[2]uintptr)(unsafe.Pointer(&p.value)) {
			p.isRepeated, p.link = true, p.link.link
		}
	}
}

// describePanics calls the values' methods while the program still runs.
func describePanics(p *panicRecord) {
	defer func() {
		if value := recover(); value != nil {
			text, isText := value.(string)
			if !isText {
				text = "type " + typeString(abi.TypeOf(value))
			}
			throw("panic while printing panic value: " + text)
		}
	}()
	for ; p != nil; p = p.link {
		switch value := p.value.(type) {
		case error:
			p.value = value.Error()
		case interface{ String() string }:
			p.value = value.String()
		}
	}
}

func printPanics(p *panicRecord) (printed bool) {
	printed = p.link != nil && printPanics(p.link)
	if p.isGoexit {
		return printed
	}
	if printed {
		print("\t")
	}
	print("panic: ")
	printpanicval(p.value)
	if p.isRepeated {
		print(" [recovered, repanicked]")
	} else if p.isRecovered {
		print(" [recovered]")
	}
	print("\n")
	return true
}

func crashFromSignal(signal uint32, info *signalInfo, context *signalContext, gp *g) {
	beginCrash()
	showEverything()
	frames := callStack{pc: context.pc + 1, fp: context.fp}
	current := getg().m.current
	isInC := gp == nil && host != nil && current != nil && current.status == gInSyscall
	if isInC {
		gp = current
	}
	if gp != nil && gp.status == gInSyscall {
		frames = gp.suspendedStack()
	} else if gp != nil && context.linkAssembly(gp) {
		frames.fp = context.fp
	}
	if message := nativeFailure(); message != 0 {
		finishFatal(cString(message), gp, frames)
	}
	print(crashingSignals[signal], "\n")
	exitIfPrivileged()
	print("PC=", hex(context.pc), " m=", getg().m.number, " sigcode=", uint64(info.code))
	if signal == sigSEGV || signal == sigBUS {
		print(" addr=", hex(info.address))
	}
	print("\n")
	if isInC {
		print("signal arrived during cgo execution\n")
	}
	finishCrash(gp, frames, nil)
}
