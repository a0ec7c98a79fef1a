// 40,000 goroutines once call a function with a 60 KB frame; half stay in it. Their stacks must not use up the mappings.
package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"sync"
)

var rare bool

//go:noinline
func use(b []byte) { b[0]++ }

//go:noinline
func handle(wait func()) {
	if rare {
		var buf [60000]byte
		use(buf[:])
	}
	wait()
}

func main() {
	const n = 40_000
	gate := make(chan bool)
	var in sync.WaitGroup
	for i := range n {
		in.Add(1)
		go func() {
			if i%2 == 0 {
				handle(func() { in.Done(); <-gate })
			} else {
				handle(in.Done)
				<-gate
			}
		}()
		in.Wait()
	}
	runtime.GC()
	runtime.GC()
	runtime.GC()
	text, _ := os.ReadFile("/proc/self/maps")
	fmt.Println("far below the system's limit on mappings:", bytes.Count(text, []byte("\n")) < 2_000)
}
