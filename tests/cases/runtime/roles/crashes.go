package main

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

var (
	spins int
	kept  []byte
)

func spin() {
	for {
		spins++
	}
}

func bystander() { select {} }

func panicInCompany() {
	go bystander()
	soon(func() bool {
		dump := make([]byte, 1<<16)
		return strings.Contains(string(dump[:runtime.Stack(dump, true)]), "[select (no cases)]")
	})
	panic("lost")
}

// descend takes a little over a kilobyte for each level.
//
//go:noinline
func descend(levels int, atBottom func()) byte {
	var room [1024]byte
	room[spins%len(room)] = byte(levels)
	if levels == 0 {
		atBottom()
		return 0
	}
	return descend(levels-1, atBottom) + room[levels%len(room)]
}

func overflow(limit int) {
	debug.SetMaxStack(limit)
	descend(limit/1024/4, func() { println("fits") })
	descend(limit/1024*3/2, func() { println("still fits") })
}

// withCrashOutput lets only what goes to the crash output be seen.
func withCrashOutput(role func()) func() {
	return func() {
		must(debug.SetCrashOutput(os.Stderr, debug.CrashOptions{}))
		null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		must(err)
		must(syscall.Dup3(int(null.Fd()), 2, 0))
		println("no part of the report")
		role()
	}
}

type badError struct{}

func (badError) Error() string { panic(errors.ErrUnsupported) }

var _ = define(map[string]func(){
	"panic": panicInCompany,
	"set traceback": func() {
		debug.SetTraceback("system")
		debug.SetTraceback(os.Getenv("LEVEL"))
		panicInCompany()
	},
	"panic beside a loop": func() {
		runtime.GOMAXPROCS(2)
		go spin()
		time.Sleep(10 * time.Millisecond)
		panic("lost")
	},
	"panic lets main end": func() {
		var wg sync.WaitGroup
		wg.Add(1)
		go func() {
			defer func() {
				wg.Done()
				runtime.Gosched()
			}()
			panic("lost")
		}()
		wg.Wait()
	},
	"fatal in a panic": func() {
		defer new(sync.Mutex).Unlock()
		panic("first")
	},
	"panic in Error": func() { panic(badError{}) },
	"privileged": func() {
		println(os.Getenv("GOTRACEBACK"))
		raiseHere(syscall.SIGQUIT)
	},
	"crash output": withCrashOutput(panicInCompany),
	"out of memory": withCrashOutput(func() {
		must(syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2 << 30, Max: 2 << 30}))
		kept = make([]byte, 4<<30)
	}),
	"little memory": func() {
		must(syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 250 << 20, Max: 250 << 20}))
		kept = make([]byte, 64<<20)
		println("fits")
	},
	"main stack":  func() { overflow(1 << 20) },
	"small stack": func() { go overflow(128 << 10); select {} },
	"deep already": func() {
		descend(2000, func() { println(debug.SetMaxStack(1<<20), descend(2, func() {}), debug.SetMaxStack(1e9)) })
		descend(4000, func() { println("fits") })
	},
	"fault": func() {
		page, err := syscall.Mmap(-1, 0, 1<<16, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		must(err)
		debug.SetPanicOnFault(true)
		for _, touch := range []func(){func() { page[0]++ }, func() { copy(make([]byte, 1<<16), page) }, func() { clear(page) }} {
			func() {
				defer func() {
					println(recover().(interface{ Addr() uintptr }).Addr()-uintptr(unsafe.Pointer(&page[0])) < 1<<16)
				}()
				touch()
			}()
		}
		go func() { page[0]++ }()
		select {}
	},
	"main exits":       func() { go time.Sleep(time.Millisecond); runtime.Goexit() },
	"main exits early": func() { go bystander(); runtime.Goexit() },
	"unread timers": func() {
		defer time.NewTicker(time.Millisecond).Stop()
		defer time.NewTimer(time.Hour).Stop()
		select {}
	},
	"stopped timer": func() {
		timer := time.AfterFunc(time.Hour, func() {})
		time.Sleep(time.Millisecond)
		for start := time.Now(); time.Since(start) < 5*time.Millisecond; {
		}
		timer.Stop()
		select {}
	},
	"slow standard error": func() {
		var pipe [2]int
		must(syscall.Pipe(pipe[:]))
		must(syscall.SetNonblock(pipe[1], true))
		must(syscall.Dup3(pipe[1], 2, 0))
		counter, err := os.StartProcess("/bin/sh", []string{"sh", "-c", "head -c 300000 | wc -c"}, &os.ProcAttr{Files: []*os.File{os.NewFile(uintptr(pipe[0]), ""), os.Stdout}})
		must(err)
		print(strings.Repeat("x", 300000))
		syscall.Close(pipe[1])
		syscall.Close(2)
		counter.Wait()
	},
	"closed poller": func() {
		r, w, err := os.Pipe()
		must(err)
		for fd := 3; fd < 10; fd++ {
			if target, _ := os.Readlink("/proc/self/fd/" + string(rune('0'+fd))); strings.Contains(target, "eventpoll") {
				syscall.Close(fd)
			}
		}
		r.Read(make([]byte, 1))
		w.Close()
	},
})
