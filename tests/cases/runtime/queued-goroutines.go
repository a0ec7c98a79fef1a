// Goroutines that have not begun are collected around, listed and profiled, and need little memory between them.
package main

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
)

func deep(n int) int {
	var room [64]int
	if room[n%64] = n; n == 0 {
		return 0
	}
	return deep(n-1) + room[n%64]
}

func main() {
	runtime.GOMAXPROCS(1)
	var all sync.WaitGroup
	var sum atomic.Int64
	for round := range 3 {
		for i := range 3000 {
			value := new(i)
			all.Go(func() { sum.Add(int64(*value + deep(i%1000/999*2000))) })
		}
		switch round {
		case 0:
			text := make([]byte, 1<<22)
			fmt.Println(bytes.HasPrefix(text[:runtime.Stack(text, true)], []byte("goroutine 1 [running]")))
		case 1:
			fmt.Println(pprof.Lookup("goroutine").WriteTo(new(bytes.Buffer), 1))
		default:
			debug.SetMaxStack(1 << 28)
			runtime.GC()
		}
		all.Wait()
	}
	fmt.Println(sum.Load())

	const timers = 200_000
	all.Add(timers)
	for range timers {
		time.AfterFunc(50*time.Millisecond, all.Done)
	}
	all.Wait()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println("under 2.5 KiB of stack for each:", stats.StackInuse < timers*2500)
}
