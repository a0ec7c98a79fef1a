// What packages syscall and os ask of the runtime.

package runtime

import _ "unsafe" // for go:linkname

//go:linkname linuxSyscall6 internal/runtime/syscall/linux.Syscall6
//go:nosplit
func linuxSyscall6(number, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr) {
	const largestErrno = 4095
	if r1, r2 = syscall6(number, a1, a2, a3, a4, a5, a6); r1 != 0 && -r1 <= largestErrno {
		return ^uintptr(0), 0, -r1
	}
	return r1, r2, 0
}

//go:linkname syscallWithoutError syscall.rawSyscallNoError
//go:nosplit
func syscallWithoutError(number, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	return syscall6(number, a1, a2, a3, 0, 0, 0)
}

func fcntl(fd, command, argument int32) (result, errno int32) {
	r1, _, err := linuxSyscall6(sysFcntl, uintptr(fd), uintptr(command), uintptr(argument), 0, 0, 0)
	return int32(r1), int32(err)
}

//go:linkname syscallEnvs syscall.runtime_envs
func syscallEnvs() []string { return append([]string{}, environment...) }

//go:linkname osArgs os.runtime_args
func osArgs() []string { return append([]string{}, arguments...) }

//go:linkname syscallGetpagesize syscall.Getpagesize
func syscallGetpagesize() int { return int(pageSize) }

//go:linkname syscallExit syscall.Exit
func syscallExit(code int) { exit(code) }

// The child of a fork shares this memory and this stack until it calls exec, so it must take no signal.
//
//go:linkname beforeFork syscall.runtime_BeforeFork
func beforeFork() { pin().signalMask = setSignalMask(allSignals) }

//go:linkname afterFork syscall.runtime_AfterFork
func afterFork() {
	setSignalMask(getg().m.signalMask)
	unpin()
}

//go:linkname afterForkInChild syscall.runtime_AfterForkInChild
func afterForkInChild() {
	for signal := range uint32(signalCount) {
		if signals.isHandled[signal] {
			setHandler(signal, defaultAction)
		}
	}
	// The parent needs its handler even then.
	if isIgnored(sigURG) {
		setHandler(sigURG, ignoreAction)
	}
	setSignalMask(getg().m.signalMask)
}

// No thread may start during an exec.
//
//go:linkname beforeExec syscall.runtime_BeforeExec
func beforeExec() { lock(&sched.lock) }

//go:linkname afterExec syscall.runtime_AfterExec
func afterExec() { unlock(&sched.lock) }

var everyThread struct {
	arguments     [7]uintptr
	result, errno uintptr // of the thread that went last
	done          event
}

func makeSharedSyscall() (r1, r2, errno uintptr) {
	a := &everyThread.arguments
	return linuxSyscall6(a[0], a[1], a[2], a[3], a[4], a[5], a[6])
}

// joinSharedSyscall does nothing if the signal came from outside.
func (mp *m) joinSharedSyscall() {
	if mp.owesSyscall.Swap(false) {
		everyThread.result, _, everyThread.errno = makeSharedSyscall()
		everyThread.done.set()
	}
}

// askForSharedSyscall waits a while if the user's queue of signals is full. To skip a thread could leave it privileged.
func (mp *m) askForSharedSyscall() {
	const mostTries = 5000
	mp.owesSyscall.Store(true)
	result := signalThread(mp, sigEveryThread)
	for try := 1; result == -errAgain && try < mostTries; try++ {
		sleepThread(1e6)
		result = signalThread(mp, sigEveryThread)
	}
	if result < 0 {
		print("runtime: cannot signal a thread (errno=", -result, ")\n")
		fatal("AllThreadsSyscall6 cannot reach every thread")
	}
	everyThread.done.wait()
}

// A thread that is not born yet has no id. It will inherit the call's effect from the monitor.
//
//go:linkname syscallOnAllThreads syscall.runtime_doAllThreadsSyscall
func syscallOnAllThreads(number, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr) {
	pauseWorld(func() {
		lock(&sched.lock)
		everyThread.arguments = [...]uintptr{number, a1, a2, a3, a4, a5, a6}
		r1, r2, errno = makeSharedSyscall()
		for mp := sched.threads; mp != nil && errno == 0; mp = mp.nextThread {
			if mp == getg().m || mp.id == 0 {
				continue
			}
			if mp.askForSharedSyscall(); everyThread.result != r1 || everyThread.errno != 0 {
				fatal("AllThreadsSyscall6 results differ between threads; runtime corrupted")
			}
		}
		unlock(&sched.lock)
	})
	return r1, r2, errno
}
