// Prints what the profile of leaks and a heap dump say of this program, and writes its CPU and memory profiles.
package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"sync"
	"time"
)

var (
	sink  int
	known = make(chan int)
	kept  []byte
	last  *[3]*int
)

// spin is inlined, and neither calls nor faults.
func spin(x int) int {
	for i := range 100_000 {
		x = x*x + i
	}
	return x
}

func leakOnChannel(c chan int) { <-c }
func leakOnSelect(a, b chan int) {
	select {
	case <-a:
	case b <- 1:
	}
}
func leakOnLock(lock *sync.Mutex) { lock.Lock(); lock.Lock() }
func waitForGlobal(next chan int) { next <- <-known }
func waitForWaiter(c chan int)    { <-c }

//go:noinline
func start() {
	go leakOnChannel(make(chan int))
	go leakOnSelect(make(chan int), nil)
	go leakOnLock(new(sync.Mutex))
	chained := make(chan int)
	go waitForWaiter(chained)
	go waitForGlobal(chained)
}

func main() {
	file, _ := os.Create("cpu.out")
	pprof.StartCPUProfile(file)
	for end := time.Now().Add(300 * time.Millisecond); time.Now().Before(end); {
		sink = spin(sink)
	}
	pprof.StopCPUProfile()

	started := make(chan bool)
	go func() { start(); started <- true }()
	<-started
	for dump := make([]byte, 1<<16); bytes.Count(dump[:runtime.Stack(dump, true)], []byte("[runn")) > 1; {
		time.Sleep(time.Millisecond)
	}
	var text bytes.Buffer
	pprof.Lookup("goroutineleak").WriteTo(&text, 1)
	names := regexp.MustCompile(`main\.(leak|wait)\w+`).FindAllString(text.String(), -1)
	slices.Sort(names)
	fmt.Println(names)

	runtime.MemProfileRate = 1
	for range 10_000 {
		last = new([3]*int)
	}
	runtime.GC()
	file, _ = os.Create("memory.out")
	pprof.WriteHeapProfile(file)

	kept = bytes.Repeat([]byte("ab"), 150)
	file, _ = os.Create("heap.out")
	debug.WriteHeapDump(file.Fd())
	dump, _ := os.ReadFile("heap.out")
	fmt.Println(bytes.HasPrefix(dump, []byte("go1.7 heap dump\n")), bytes.Contains(dump, kept))
}
