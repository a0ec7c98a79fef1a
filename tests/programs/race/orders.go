// With the argument "racy", each case leaves out what orders its two writes.
package main

import (
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var isOrdered = len(os.Args) < 2

// around runs change twice. Between the two come signal and await, or else only a delay.
func around(change, signal, await func()) {
	go func() {
		change()
		signal()
	}()
	if isOrdered {
		await()
	} else {
		time.Sleep(100 * time.Millisecond)
	}
	change()
}

type pair struct{ a, b int32 }

func main() {
	n, c := 0, make(chan int)
	around(func() { n++ }, func() { c <- 1 }, func() { <-c })

	m, buffered := map[string]int{}, make(chan struct{}, 1)
	around(func() { m["k"] = 1 }, func() { buffered <- struct{}{} }, func() { <-buffered })

	s, closed := make([]byte, 100), make(chan int)
	around(func() { copy(s[3:], "text") }, func() { close(closed) }, func() { <-closed })

	p, lock := new(pair), new(sync.Mutex)
	lock.Lock()
	around(func() { p.b = 2 }, lock.Unlock, lock.Lock)

	var text string
	var flag atomic.Pointer[pair]
	around(func() { text = "x" }, func() { flag.Store(p) }, func() {
		for flag.Load() == nil {
			runtime.Gosched()
		}
	})

	var list []int
	var fired sync.WaitGroup
	fired.Add(1)
	around(func() { list = nil }, func() { time.AfterFunc(0, fired.Done) }, fired.Wait)

	// Memory that is used again has no past.
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i := range 3000 {
				b := make([]byte, 100+i%5*2000)
				b[0]++
				runtime.SetFinalizer(&b[0], nil)
			}
		})
	}
	workers.Wait()
	println(n, text, len(list))
}
