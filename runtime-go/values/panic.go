// panic, recover and Goexit. docs/runtime-interface.md describes the frames and nodes that compiled code keeps.

package runtime

import "unsafe"

type deferFrame struct {
	link   *deferFrame
	fp, pc uintptr
	top    *deferred
}

type deferred struct {
	next *deferred
	fn   func()
}

// A panicRecord stands for a panic, or a Goexit, that is running deferred calls.
type panicRecord struct {
	link  *panicRecord
	value any
	fp    uintptr     // of the function that makes those calls
	frame *deferFrame // whose call is running

	isGoexit, isRecovered bool
	isAborted             bool // a later panic has unwound its call
	isRepeated            bool // it panicked again with a recovered value
}

// nextCall pops the next deferred call of the goroutine.
func (p *panicRecord) nextCall() (fn func(), ok bool) {
	self := getg()
	for frame := self.deferFrame; frame != nil; frame = frame.link {
		self.deferFrame, p.frame = frame, frame
		for earlier := p.link; earlier != nil; earlier = earlier.link {
			earlier.isAborted = earlier.isAborted || earlier.frame == frame
		}
		if node := frame.top; node != nil {
			frame.top = node.next
			return node.fn, true
		}
	}
	self.deferFrame = nil
	return nil, false
}

func gopanic(value any) {
	self := getg()
	if value == nil && debugSetting("panicnil") != "1" {
		value = new(PanicNilError)
	}
	if self.m.locks > 0 {
		print("panic: ")
		printpanicval(value)
		print("\n")
		throw("panic holding locks")
	}
	p := onStack(&panicRecord{link: self.panic, value: value, fp: getfp()})
	self.panic = p
	for fn, ok := p.nextCall(); ok; fn, ok = p.nextCall() {
		if fn(); p.isRecovered {
			p.resume()
		}
	}
	fatalpanic(p)
}

// resume returns from the function whose deferred call recovered.
func (p *panicRecord) resume() {
	self := getg()
	for self.panic = p.link; self.panic != nil && self.panic.isAborted; self.panic = self.panic.link {
		if self.panic.isGoexit {
			Goexit()
		}
	}
	self.faultSignal = 0
	segment := self.segment
	for !segment.contains(p.frame.fp) {
		segment = segment.prev
	}
	resumeIn(segment, p.frame)
}

//go:nosplit
func resumeIn(s *segment, frame *deferFrame) {
	getg().useSegment(s)
	jumpToFrame(frame.fp, frame.pc)
}

func gorecover() any { return recoverIfCurrent(panicOfCaller(getfp())) }

func recoverablePanic() uintptr { return panicOfCaller(getfp()) }

// panicOfCaller gives the address of the panic that deferred the caller of a frame, or 0.
func panicOfCaller(fp uintptr) uintptr {
	p := getg().panic
	if p == nil {
		return 0
	}
	callers := 0
	for ; callers <= 1 && fp != 0 && callerFrame(fp) != p.fp; fp = callerFrame(fp) {
		for s, _ := findScope(returnAddress(fp) - 1); s != nil; s = s.caller() {
			if s.flags&scopeIsWrapper == 0 {
				callers++
			}
		}
	}
	if callers != 1 {
		return 0
	}
	return addressOf(p)
}

func recoverIfCurrent(address uintptr) any {
	p := getg().panic
	if p == nil || addressOf(p) != address || p.isGoexit || p.isRecovered {
		return nil
	}
	p.isRecovered = true
	return p.value
}

// Goexit runs the goroutine's deferred calls, and then ends it.
func Goexit() {
	self := getg()
	p := onStack(&panicRecord{link: self.panic, isGoexit: true})
	self.panic = p
	for fn, ok := p.nextCall(); ok; fn, ok = p.nextCall() {
		fn()
	}
	exitGoroutine()
}

const invalidAddress = "invalid memory address or nil pointer dereference"

var memoryError error = errorString(invalidAddress)

// An addressError is a fault under debug.SetPanicOnFault.
type addressError struct {
	errorString
	address uintptr
}

func (e addressError) Addr() uintptr { return e.address }

// sigpanic seems to be called by an instruction that faulted.
func sigpanic() {
	// The kernel gives no address with this code, which amd64 has for a non-canonical or misaligned one.
	const nilPageSize, addressUnknown = 4096, 0x80
	switch self := getg(); {
	case self.faultSignal == sigFPE:
		panicdivide()
	case self.faultAddress < nilPageSize && self.faultCode != addressUnknown:
		panicmem()
	case self.panicOnFault:
		panic(addressError{invalidAddress, self.faultAddress})
	default:
		print("unexpected fault address ", unsafe.Pointer(self.faultAddress), "\n")
		throw("fault")
	}
}

//go:noinline
func panicmem() { panic(memoryError) }
