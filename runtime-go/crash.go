// Standard error, and the ways a program dies with a report.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

var (
	printLock mutex
	crashLock mutex
	crashing  atomic.Bool
	crashFD   = ^uintptr(0) // gets a copy of a crash report

	traceback struct {
		isOff, showsAll, showsRuntime, aborts bool
	}
)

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
		self.capture = append(self.capture, text[:min(n, cap(self.capture)-len(self.capture))]...)
		return
	}
	write(2, p, int32(n))
	if crashing.Load() && crashFD != ^uintptr(0) {
		write(crashFD, p, int32(n))
	}
}

func setCrashFD(fd uintptr) uintptr { return atomic.SwapUintptr(&crashFD, fd) }

//go:linkname setTraceback runtime/debug.SetTraceback
func setTraceback(level string) {
	traceback.isOff = level == "none" || level == "0"
	traceback.aborts = level == "crash"
	traceback.showsRuntime = traceback.aborts || level == "system" || level == "2"
	traceback.showsAll = traceback.showsRuntime || level == "all" || level == "1"
}

// beginCrash lets only one thread report.
func beginCrash() {
	mp := pin()
	if mp.crashDepth++; mp.crashDepth > 1 {
		printstring("panic during panic\n")
		exit(2)
	}
	crashing.Store(true)
	lock(&crashLock)
}

// awaitCrash keeps the end of main from cutting a report short.
func awaitCrash() {
	if crashing.Load() {
		sleepThread(forever)
	}
}

// finishCrash prints the stack from the frame fp, which is that of gp unless that is nil.
func finishCrash(gp *g, frames callStack, showsAll bool) {
	if gp != nil && gp.fault.signal != 0 {
		fault := &gp.fault
		print("[signal ", crashingSignals[fault.signal], " code=", hex(fault.code), " addr=", hex(fault.address), " pc=", hex(fault.pc), "]\n")
	}
	if !traceback.isOff {
		if gp != nil {
			print("\n")
			printGoroutine(gp, frames)
		}
		if showsAll || traceback.showsAll || gp == nil {
			printOtherGoroutines(gp)
		}
	}
	if traceback.aborts {
		dieFromSignal(sigABRT)
	}
	exit(2)
}

func hex(n uintptr) unsafe.Pointer { return unsafe.Pointer(n) }

// throw is for a fault of the runtime, and fatal for one of the program. Neither can be recovered.
func throw(message string) { fatal(message) }

func fatal(message string) {
	beginCrash()
	print("fatal error: ")
	printIndented(message)
	print("\n")
	self := getg()
	if self.segment == nil {
		self = nil
	}
	finishCrash(self, stackAbove(getfp()), false)
}

func crashFromPanic(p *panicRecord) {
	describePanics(p)
	beginCrash()
	printPanics(p)
	finishCrash(getg(), stackAbove(getfp()), false)
}

// describePanics calls the values' methods while the program still runs. A panic that repeats the value of the one
// before is dropped, and that one is marked.
func describePanics(p *panicRecord) {
	defer func() {
		if value := recover(); value != nil {
			text, _ := value.(string)
			fatal("panic while printing panic value: " + text)
		}
	}()
	for ; p != nil; p = p.link {
		for p.link != nil && *(*[2]uintptr)(unsafe.Pointer(&p.link.value)) == *(*[2]uintptr)(unsafe.Pointer(&p.value)) {
			p.isRepeated, p.link = true, p.link.link
		}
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

func crashFromSignal(name string, info *signalInfo, context *signalContext, gp *g) {
	beginCrash()
	print(name, "\nPC=", hex(context.pc), " sigcode=", info.code, " addr=", hex(info.address), "\n")
	frames := callStack{pc: context.pc + 1, fp: context.fp}
	if gp != nil && gp.status == gInSyscall {
		frames = gp.suspendedStack()
	}
	finishCrash(gp, frames, true)
}
