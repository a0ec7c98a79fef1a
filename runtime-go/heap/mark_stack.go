// Finds the roots on a goroutine's stack. Any word that a frame still needs counts as a pointer, and the frame maps of
// docs/runtime-interface.md say which those are. A frame without a map is scanned whole.

package runtime

import "unsafe"

type frameMap struct {
	savedRegisters, spillCount, localCount, callCount uint32
}

type local struct {
	belowFrame, size uint32
}

const (
	unknownFrame = iota
	emptyFrame
)

// Frames beyond this many, or with more locals than this, are scanned whole, which is quicker.
const (
	mostMappedFrames = 200
	mostLocals       = 256
)

// A callSite remembers what the tables say of a return address.
type callSite struct {
	pc       uintptr
	inGo     bool
	isMapped bool
	frame    *frameMap // nil if there is nothing in it
	needs    uintptr   // the address of the bits
}

func (m *frameMap) locals() []local {
	return unsafe.Slice((*local)(unsafe.Add(unsafe.Pointer(m), unsafe.Sizeof(*m))), m.localCount)
}

func (marker *marker) findCallSite(pc uintptr) *callSite {
	site := &marker.sites[pc*goldenRatio>>55]
	if site.pc == pc {
		return site
	}
	f := findFunction(pc - 1)
	*site = callSite{pc: pc, inGo: f != nil, isMapped: f != nil && f.frameMap == emptyFrame}
	if f == nil || f.frameMap == unknownFrame || f.frameMap == emptyFrame {
		return site
	}
	m := at[frameMap](f.frameMap)
	if m.localCount > mostLocals {
		return site
	}
	next := addressOf(m) + unsafe.Sizeof(*m) + uintptr(m.localCount)*unsafe.Sizeof(local{})
	length := uintptr(calleeSavedCount+m.spillCount+m.localCount+7) / 8
	address := whole(f.entry)
	var step, needs uintptr
	for left := m.callCount; left > 0 && address < pc; left-- {
		if step, next = readNumber(next); step&1 != 0 {
			needs, next = next, next+length
		}
		address += step >> 1
	}
	if address == pc {
		site.isMapped, site.frame, site.needs = true, m, needs
	}
	return site
}

func (site *callSite) isNeeded(bit uint32) bool {
	return *(*byte)(unsafe.Pointer(site.needs + uintptr(bit/8)))>>(bit%8)&1 != 0
}

// A stackScan goes from the innermost frame outwards. A local that its own function has done with is still needed if
// something points to it, which can only be in its frame or one further in.
type stackScan struct {
	marker    *marker
	owner     *g
	low, high uintptr                   // what is left
	registers [calleeSavedCount]uintptr // where the present frame's are kept, or 0 once they are scanned
	pointers  [64]uintptr               // into what is left
	count     int
	isFull    bool
}

// report hands over words that are roots.
func (s *stackScan) report(low, high uintptr) {
	if pacer.checksMarks {
		s.marker.checkRoots(s.owner, low, high)
	} else {
		markRange(s.marker.native, low, high)
	}
}

func (s *stackScan) scan(low, high uintptr) {
	s.report(low, high)
	for ; low < high; low += 8 {
		p := *(*uintptr)(unsafe.Pointer(low))
		if p < s.low || p >= s.high {
			continue
		}
		if s.count == len(s.pointers) {
			s.isFull = true
			return
		}
		s.pointers[s.count] = p
		s.count++
	}
}

func (s *stackScan) scanWholeFrame(fp uintptr) {
	low := s.low
	s.leaveFrame(fp)
	for i, address := range s.registers {
		if address != 0 {
			s.scan(address, address+8)
		}
		s.registers[i] = 0
	}
	s.scan(low, fp)
}

func (s *stackScan) scanMappedFrame(site *callSite, fp uintptr) {
	m, below := site.frame, fp
	for i, address := range s.registers {
		if address != 0 && site.isNeeded(uint32(i)) {
			s.scan(address, address+8)
		}
		if m.savedRegisters>>i&1 != 0 {
			below -= 8
			s.registers[i] = below
		}
	}
	for slot := range m.spillCount {
		if below -= 8; site.isNeeded(calleeSavedCount + slot) {
			s.scan(below, below+8)
		}
	}

	// Each round may find pointers to more locals.
	firstLocal, locals := calleeSavedCount+m.spillCount, m.locals()
	var scanned [mostLocals / 64]uint64
	for again := true; again && !s.isFull; {
		count := s.count
		for i, l := range locals {
			low := fp - uintptr(l.belowFrame)
			high := low + uintptr(l.size)
			if scanned[i/64]>>(i%64)&1 == 0 && (site.isNeeded(firstLocal+uint32(i)) || s.pointsInto(low, high)) {
				s.scan(low, high&^7)
				scanned[i/64] |= 1 << (i % 64)
			}
		}
		again = s.count > count
	}
}

func (s *stackScan) pointsInto(low, high uintptr) bool {
	for _, p := range s.pointers[:s.count] {
		if low <= p && p < high {
			return true
		}
	}
	return false
}

func (s *stackScan) leaveFrame(fp uintptr) {
	s.low = fp + 16
	found := s.pointers[:s.count]
	s.count = 0
	for _, p := range found {
		if p >= s.low {
			s.pointers[s.count] = p
			s.count++
		}
	}
}

// scanSegment goes outwards from a call. Only a call from Go is surely a call: assembly also stands above an instruction
// that was interrupted.
func (s *stackScan) scanSegment(stack callStack) {
	wasInGo := true
	for range mostMappedFrames {
		if stack.fp < s.low || stack.fp+16 > s.high {
			break
		}
		site := s.marker.findCallSite(stack.pc)
		if !site.isMapped || !wasInGo {
			s.scanWholeFrame(stack.fp)
		} else if site.frame != nil {
			s.scanMappedFrame(site, stack.fp)
		}
		if s.isFull {
			break
		}
		s.leaveFrame(stack.fp)
		stack, wasInGo = stackAbove(stack.fp), site.inGo
	}
	for _, address := range s.registers {
		if address != 0 {
			s.report(address, address+8)
		}
	}
	s.report(s.low, s.high)
}

// scanFrames scans the part of the stack that is in use, and gives its size. The caller holds the stack.
func (m *marker) scanFrames(gp *g) (size uintptr) {
	if !gp.hasStack() {
		return 0
	}
	s := stackScan{marker: m, owner: gp}
	var innermost callStack
	if gp.isInCall() {
		s.low = gp.callSP
		for i := range s.registers {
			s.registers[i] = addressOf(&gp.call.registers[i])
		}
		// Assembly enters through a bridge, whose frame is gone.
		if m.findCallSite(gp.call.pc).isMapped {
			innermost = callStack{gp.call.pc, gp.call.fp}
		}
	} else {
		saved := (*savedContext)(unsafe.Pointer(gp.sp))
		s.low, innermost = gp.sp+unsafe.Sizeof(*saved), callStack{saved.pc, saved.fp}
		for i := range s.registers {
			s.registers[i] = addressOf(saved.register(i))
		}
	}
	segment := &gp.stack
	for ; !segment.contains(s.low); segment = segment.next {
		s.report(segment.next.outerSP, segment.high)
		size += segment.high - segment.next.outerSP
	}
	s.high = segment.high
	size += s.high - s.low
	s.scanSegment(innermost)
	return size
}
