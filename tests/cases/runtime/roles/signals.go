package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

func raise(s syscall.Signal) { must(syscall.Kill(os.Getpid(), s)) }

// raiseHere returns after the signal has been handled.
func raiseHere(s syscall.Signal) {
	runtime.LockOSThread()
	must(syscall.Tgkill(os.Getpid(), syscall.Gettid(), s))
	runtime.UnlockOSThread()
}

func listen(signals ...os.Signal) chan os.Signal {
	c := make(chan os.Signal, 8)
	signal.Notify(c, signals...)
	return c
}

func isBlocked(s syscall.Signal) bool {
	var mask uint64
	syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, 0, 0, uintptr(unsafe.Pointer(&mask)), 8, 0, 0)
	return mask>>(s-1)&1 != 0
}

func breakStandardOutput() {
	r, w, err := os.Pipe()
	must(err)
	r.Close()
	_, err = w.WriteString("lost")
	println(err.Error())
	must(syscall.Dup3(int(w.Fd()), 1, 0))
}

func writeLost() {
	_, err := os.Stdout.WriteString("lost")
	println(err.Error())
}

var _ = define(map[string]func(){
	"blocked": func() {
		println(isBlocked(syscall.SIGUSR1), isBlocked(syscall.SIGTERM), isBlocked(syscall.SIGQUIT), isBlocked(syscall.SIGCHLD))
		for range 3 {
			raise(syscall.SIGUSR1)
			c := listen(syscall.SIGUSR1)
			println((<-c).String())
			signal.Stop(c)
		}
		raise(syscall.SIGTERM)
		time.Sleep(time.Minute)
	},
	"child's signals": func() {
		listen(syscall.SIGUSR1, syscall.SIGINT)
		signal.Ignore(syscall.SIGUSR2, syscall.SIGURG, syscall.SIGILL)
		run("/bin/sed", "-En", `s/^(Sig(Blk|Ign):).*(.{7})$/\1\3/p`, "/proc/self/status")
	},
	"nohup": func() {
		println(signal.Ignored(syscall.SIGHUP), signal.Ignored(syscall.SIGINT), signal.Ignored(syscall.SIGTERM))
		raiseHere(syscall.SIGHUP)
		c := listen(syscall.SIGHUP)
		raise(syscall.SIGHUP)
		println((<-c).String(), signal.Ignored(syscall.SIGHUP))
		signal.Reset()
		raiseHere(syscall.SIGHUP)
		raiseHere(syscall.SIGINT)
		raiseHere(syscall.SIGTSTP)
		println("alive")
		raiseHere(syscall.SIGTERM)
	},
	"notified": func() {
		c := listen(syscall.SIGPROF, syscall.SIGSEGV, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGTSTP, syscall.Signal(40))
		raiseHere(syscall.SIGPROF)
		for _, s := range []syscall.Signal{syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGTSTP, 40} {
			raiseHere(s)
			println((<-c).String())
		}
		defer func() {
			println(recover().(error).Error(), len(c))
			signal.Stop(c)
			raiseHere(syscall.SIGUSR1)
			raiseHere(syscall.SIGXFSZ)
			raiseHere(syscall.SIGINT)
		}()
		println(*(*int)(nil))
	},
	"ignored": func() {
		signal.Ignore(syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGTRAP, syscall.SIGQUIT, syscall.SIGTERM)
		for _, s := range []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGTRAP, syscall.SIGQUIT, syscall.SIGTERM} {
			raiseHere(s)
		}
		println("alive")
		runtime.Breakpoint()
	},
	"broken pipe": func() {
		breakStandardOutput()
		writeLost()
	},
	"broken pipe, notified": func() {
		breakStandardOutput()
		c := listen(syscall.SIGPIPE)
		writeLost()
		println((<-c).String())
		signal.Ignore(syscall.SIGPIPE)
		writeLost()
	},
	"quit": func() {
		go spin()
		time.Sleep(time.Millisecond)
		raise(syscall.SIGQUIT)
		time.Sleep(time.Minute)
	},
	"no preemption signal": func() {
		c := listen(syscall.SIGURG)
		done := make(chan bool)
		for range 2 * runtime.GOMAXPROCS(0) {
			go func() {
				for start := time.Now(); time.Since(start) < 60*time.Millisecond; {
				}
				done <- true
			}()
		}
		<-done
		println(len(c))
	},
})
