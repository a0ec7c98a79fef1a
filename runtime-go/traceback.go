// Prints goroutines' stacks in gc's format, without their arguments. It allocates nothing.

package runtime

const mostPrintedFrames = 100

// isShown hides the runtime's own workings.
func (s *scope) isShown() bool {
	const prefix = "runtime."
	name := s.symbol()
	if traceback.showsRuntime || len(name) <= len(prefix) || name[:len(prefix)] != prefix {
		return true
	}
	first := name[len(prefix)]
	return first >= 'A' && first <= 'Z' || name == "runtime.gopanic"
}

func printName(s *scope) {
	if before, arguments, after := s.nameParts(); before == "runtime.gopanic" {
		print("panic")
	} else {
		print(before, arguments, after)
	}
}

func printPosition(pc uintptr) {
	s, line := findScope(pc - 1)
	print("\n\t", cString(uintptr(s.file)), ":", line)
	if address := pc % inlineLevel; s.callerAddress == 0 {
		print(" +", hex(address-uintptr(findFunction(address-1).entry)))
	}
	print("\n")
}

func printGoroutine(gp *g, frames callStack) {
	state := [...]string{gRunnable: "runnable", gRunning: "running", gWaiting: gp.waitReason, gInSyscall: "syscall"}[gp.status]
	print("goroutine ", gp.id, " [", state, "]:\n")
	printed := 0
	for pc := frames.next(); pc != 0; pc = frames.next() {
		s, _ := findScope(pc - 1)
		if !s.isShown() || printed == 0 && s.symbol() == "runtime.gopanic" {
			continue
		}
		if printed++; printed > mostPrintedFrames {
			print("...additional frames elided...\n")
			break
		}
		if printName(s); s.callerAddress == 0 {
			print("()")
		} else {
			print("(...)")
		}
		printPosition(pc)
	}
	if s, _ := findScope(gp.createdAt - 1); s != nil {
		print("created by ")
		printName(s)
		print(" in goroutine ", gp.parentID)
		printPosition(gp.createdAt)
	}
}

func printOtherGoroutines(except *g) {
	for _, gp := range goroutines.all {
		if gp == except || gp.status == gDead || gp.isSystem && !traceback.showsRuntime {
			continue
		}
		print("\n")
		if gp.onThread != 0 && gp.status != gInSyscall {
			printGoroutine(gp, callStack{})
			print("\tgoroutine running on other thread; stack unavailable\n")
		} else {
			printGoroutine(gp, gp.suspendedStack())
		}
	}
}

// Stack writes as much of this goroutine's traceback as fits, and then those of all others if asked.
func Stack(buf []byte, all bool) int {
	self := getg()
	frames := stackAbove(getfp())
	if len(buf) == 0 {
		return 0
	}
	self.capture = buf[:0:len(buf)]
	if all {
		withWorldStopped(func() {
			printGoroutine(self, frames)
			printOtherGoroutines(self)
		})
	} else {
		printGoroutine(self, frames)
	}
	n := len(self.capture)
	self.capture = nil
	return n
}
