// Prints goroutines' stacks in gc's format, without their arguments. It allocates nothing.

package runtime

import "unsafe"

// A long stack shows this many frames at each end.
const framesAtEachEnd = 50

// isShown hides the runtime's own workings.
func (s *scope) isShown() bool {
	const prefix = "runtime."
	name := s.symbol()
	if traceback.showsRuntime || len(name) <= len(prefix) || name[:len(prefix)] != prefix {
		return true
	}
	owner, member := cut(name[len(prefix):], '.')
	if len(owner) > 2 && owner[0] == '(' {
		owner = owner[2:]
	}
	return isCapitalised(owner) && (member == "" || isCapitalised(member)) || name == "runtime.gopanic"
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func printName(s *scope) {
	if before, arguments, after := s.nameParts(); before == "runtime.gopanic" {
		print("panic")
	} else {
		print(before, arguments, after)
	}
}

func printPosition(pc uintptr) {
	s, line := findScope(pc - 1)
	root, folder, name := s.fileParts()
	print("\n\t", root, folder, name, ":", line)
	if address := pc % inlineLevel; !s.hasCaller() {
		print(" +", hex(address-whole(findFunction(address-1).entry)))
	}
	print("\n")
}

func printHeading(gp *g) {
	const minute = 60e9
	status, bubble := gp.status, gp.bubble
	state := [...]string{gRunnable: "runnable", gRunning: "running", gWaiting: gp.waitReason, gInSyscall: "syscall", gDead: "dead"}[status]
	print("goroutine ", gp.id, " [", state)
	if status == gWaiting && gp.isDurable {
		print(" (durable)")
	}
	if since := gp.waitingSince; status == gWaiting && since != 0 && nanotime()-since >= minute {
		print(", ", (nanotime()-since)/minute, " minutes")
	}
	if gp.lockedTo != nil {
		print(", locked to thread")
	}
	if bubble != nil && bubble.root != nil {
		print(", synctest bubble ", bubble.root.id)
	}
	print("]:\n")
}

// nextShown gives a nil scope at the end. A report of a panic does not start with the call of panic.
func (c *callStack) nextShown(isFirst bool) (uintptr, *scope) {
	for pc := c.next(); pc != 0; pc = c.next() {
		if s, _ := findScope(pc - 1); s.isShown() && !(isFirst && s.symbol() == "runtime.gopanic") {
			return pc, s
		}
	}
	return 0, nil
}

// elide leaves only the outermost frames.
func (c *callStack) elide() {
	ahead, elided := *c, -framesAtEachEnd
	for _, s := ahead.nextShown(false); s != nil; _, s = ahead.nextShown(false) {
		if elided++; elided > 0 {
			c.nextShown(false)
		}
	}
	if elided > 0 {
		print("...", elided, " frames elided...\n")
	}
}

func printFrame(pc uintptr, s *scope) {
	if printName(s); !s.hasCaller() {
		print("()")
	} else {
		print("(...)")
	}
	printPosition(pc)
}

func printFrames(frames callStack) (printed int) {
	for ; ; printed++ {
		if printed == framesAtEachEnd {
			frames.elide()
		}
		pc, s := frames.nextShown(printed == 0)
		if s == nil {
			return printed
		}
		printFrame(pc, s)
	}
}

// printGoroutine shows a frame that it would hide rather than none, since parsers expect one.
func printGoroutine(gp *g, frames callStack) {
	printHeading(gp)
	if printFrames(frames) == 0 {
		if s, _ := findScope(frames.pc - 1); s != nil {
			printFrame(frames.pc, s)
		}
	}
	printCreator(gp)
}

func printCreator(gp *g) {
	if s, _ := findScope(gp.createdAt - 1); s != nil {
		print("created by ")
		printName(s)
		if gp.parentID != 0 {
			print(" in goroutine ", gp.parentID)
		}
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
			printHeading(gp)
			print("\tgoroutine running on other thread; stack unavailable\n")
			printCreator(gp)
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
	text := buf[:0:len(buf)]
	self.capture = onStack(&text)
	if all {
		pauseWorld(func() {
			printGoroutine(self, frames)
			printOtherGoroutines(self)
		})
	} else {
		printGoroutine(self, frames)
	}
	n := len(*self.capture)
	self.capture = nil
	KeepAlive(buf)
	return n
}

// SetCgoTraceback is an offer of functions that describe the frames of C. Tracebacks and profiles do not show those.
func SetCgoTraceback(version int, traceback, context, symbolizer unsafe.Pointer) {
	if version != 0 {
		panic("unsupported version")
	}
}
