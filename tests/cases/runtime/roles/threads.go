package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

func threadIDs() (ids []int) {
	threads, err := os.ReadDir("/proc/self/task")
	must(err)
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		ids = append(ids, id)
	}
	return ids
}

// onThreads calls f on as many threads, which exist at the same time and then end.
func onThreads(count int, f func()) {
	var locked, ended sync.WaitGroup
	locked.Add(count)
	for range count {
		ended.Go(func() {
			runtime.LockOSThread()
			locked.Done()
			locked.Wait()
			f()
		})
	}
	ended.Wait()
}

func affinity(call uintptr, thread int, mask *[16]uint64) {
	syscall.RawSyscall(call, uintptr(thread), unsafe.Sizeof(*mask), uintptr(unsafe.Pointer(mask)))
}

func setAffinity(mask [16]uint64) {
	for _, id := range threadIDs() {
		affinity(syscall.SYS_SCHED_SETAFFINITY, id, &mask)
	}
}

// useOneCPU gives the earlier mask.
func useOneCPU() (all [16]uint64) {
	affinity(syscall.SYS_SCHED_GETAFFINITY, 0, &all)
	for i, word := range all {
		if word != 0 {
			var one [16]uint64
			one[i] = word & -word
			setAffinity(one)
			break
		}
	}
	return all
}

func wakeUps() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Nvcsw
}

var _ = define(map[string]func(){
	"locked in init": func() {
		time.Sleep(time.Millisecond)
		var shared atomic.Bool
		onThreads(4, func() { shared.CompareAndSwap(false, syscall.Gettid() == os.Getpid()) })
		println(startsOnFirstThread, syscall.Gettid() == os.Getpid(), shared.Load())
	},
	"changed before any goroutine": func() {
		runtime.LockOSThread()
		usual, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
		must(syscall.Setpriority(syscall.PRIO_PROCESS, 0, 19))
		// The collector starts threads too.
		live := make([]*int, 1<<20)
		runtime.GC()
		runtime.GC()
		runtime.KeepAlive(live)
		var strays atomic.Int32
		onThreads(8, func() {
			for _, id := range threadIDs() {
				if p, err := syscall.Getpriority(syscall.PRIO_PROCESS, id); err == nil && p != usual && id != os.Getpid() {
					strays.Add(1)
				}
			}
		})
		println(strays.Load())
	},
	"ended threads do not count": func() {
		runtime.GOMAXPROCS(2)
		debug.SetMaxThreads(100)
		for range 150 {
			onThreads(2, func() {})
		}
		println("done")
	},
	"too many threads": func() {
		debug.SetMaxThreads(20)
		onThreads(30, func() {})
	},
	"too many threads already": func() {
		onThreads(4, func() { debug.SetMaxThreads(2) })
	},
	"all threads": func() {
		const getKeepCaps, setKeepCaps = 7, 8
		var isOver atomic.Bool
		go func() {
			for !isOver.Load() {
				onThreads(3, func() {})
			}
		}()
		var missed atomic.Int32
		for round := range uintptr(40) {
			if _, _, errno := syscall.AllThreadsSyscall(syscall.SYS_PRCTL, setKeepCaps, round%2, 0); errno != 0 {
				panic(errno)
			}
			onThreads(3, func() {
				if value, _, _ := syscall.RawSyscall(syscall.SYS_PRCTL, getKeepCaps, 0, 0); value != round%2 {
					missed.Add(1)
				}
			})
		}
		isOver.Store(true)
		_, _, errno := syscall.AllThreadsSyscall(syscall.SYS_PRCTL, setKeepCaps, 2, 0)
		println(missed.Load(), errno.Error())
		syscall.AllThreadsSyscall(syscall.SYS_GETTID, 0, 0, 0)
	},
	"exec": func() {
		go spin()
		println(syscall.Exec("/missing", nil, nil).Error())
		onThreads(2, func() { runtime.GC() })
		syscall.Exec("/bin/echo", []string{"echo", "replaced"}, nil)
	},
	"default processors": func() {
		println(runtime.GOMAXPROCS(0))
		useOneCPU()
		runtime.SetDefaultGOMAXPROCS()
		println(runtime.GOMAXPROCS(0))
	},
	"processors follow": func() {
		first := runtime.GOMAXPROCS(0)
		time.Sleep(time.Millisecond)
		all := useOneCPU()
		println(soon(func() bool { return runtime.GOMAXPROCS(0) == 1 }))
		setAffinity(all)
		println(soon(func() bool { return runtime.GOMAXPROCS(0) == first }))
	},
	"processors stay": func() {
		first := runtime.GOMAXPROCS(0)
		if os.Getenv("GODEBUG") == "" {
			runtime.GOMAXPROCS(first)
		}
		useOneCPU()
		for range 12 {
			time.Sleep(100 * time.Millisecond)
		}
		println(runtime.GOMAXPROCS(0) == first)
	},
	"idle": func() {
		ticker := time.NewTicker(time.Millisecond)
		earlier := time.NewTimer(300 * time.Millisecond)
		time.Sleep(100 * time.Millisecond)
		before := wakeUps()
		time.Sleep(700 * time.Millisecond)
		// Each sends the time at which it was due, however late it is read.
		println(wakeUps()-before < 50, (<-ticker.C).Before(<-earlier.C))
		later := time.NewTimer(150 * time.Millisecond)
		println((<-ticker.C).Before(<-later.C))
	},
})
