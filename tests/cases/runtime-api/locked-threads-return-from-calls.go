// Locked threads come back from system calls while every processor is busy, so each must wait to be given one.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
)

func main() {
	runtime.GOMAXPROCS(8)
	var isOver atomic.Bool
	for range 2 {
		go func() {
			for !isOver.Load() {
				runtime.Gosched()
			}
		}()
	}
	// Each stop of the world takes the processors of the threads that are in a call.
	go func() {
		var stats runtime.MemStats
		for !isOver.Load() {
			runtime.ReadMemStats(&stats)
			runtime.Gosched()
		}
	}()
	var returns atomic.Int32
	var group sync.WaitGroup
	for range 64 {
		group.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			thread := syscall.Gettid()
			for range 1500 {
				syscall.Nanosleep(&syscall.Timespec{Nsec: 1000}, nil)
				if syscall.Gettid() == thread {
					returns.Add(1)
				}
			}
		})
	}
	group.Wait()
	isOver.Store(true)
	fmt.Println(returns.Load())
}
