// The innermost frames of goroutines in a goroutine profile, and the number of threads.
package main

import (
	"fmt"
	"runtime"
	"strings"
)

var n int

//go:noinline
func step() { n += len(fmt.Sprint(n)) }

func busy() {
	for {
		step()
	}
}

func main() {
	runtime.GOMAXPROCS(1)
	go func() { <-make(chan int) }()
	go busy()
	for n == 0 {
		runtime.Gosched()
	}
	for range 3 {
		runtime.Gosched()
	}
	records := make([]runtime.StackRecord, 20)
	count, _ := runtime.GoroutineProfile(records)
	parked, alarming := 0, 0
	for _, r := range records[:count] {
		frames := runtime.CallersFrames(r.Stack())
		for more := true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			if f.Function == "runtime.gopark" {
				parked++
			}
			if strings.Contains(f.Function, "Failed") {
				alarming++
			}
		}
	}
	threads, _ := runtime.ThreadCreateProfile(nil)
	fmt.Println("in gopark:", parked, " frames named *Failed:", alarming, " threads > 0:", threads > 0)
}
