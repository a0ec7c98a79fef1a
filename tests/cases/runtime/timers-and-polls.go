// Timers that several processors set and stop all fire, and a select with a default sees each state of a channel.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func poll(c chan int) string {
	select {
	case v, ok := <-c:
		return fmt.Sprint(v, ok)
	default:
		return "empty"
	}
}

func offer(c chan int) (answer any) {
	defer func() {
		if failure := recover(); failure != nil {
			answer = failure
		}
	}()
	select {
	case c <- 7:
		return "sent"
	default:
		return "full"
	}
}

func main() {
	runtime.GOMAXPROCS(20)
	var fired atomic.Int32
	var group sync.WaitGroup
	for worker := range 40 {
		group.Go(func() {
			for round := range 25 {
				time.AfterFunc(time.Hour, func() { panic("stopped") }).Stop()
				group.Add(1)
				late := time.AfterFunc(time.Hour, func() { fired.Add(1); group.Done() })
				time.Sleep(time.Duration(worker*round%7) * 50 * time.Microsecond)
				late.Reset(time.Duration(round) * 20 * time.Microsecond)
			}
		})
	}
	group.Wait()
	fmt.Println(fired.Load())

	buffered, plain := make(chan int, 1), make(chan int)
	fmt.Println(poll(nil), offer(nil), poll(plain), offer(plain))
	fmt.Println(poll(buffered), offer(buffered), offer(buffered))
	close(buffered)
	fmt.Println(offer(buffered), poll(buffered), poll(buffered))
	go func() { plain <- <-plain + 1 }()
	for offer(plain) != "sent" {
		runtime.Gosched()
	}
	answer := poll(plain)
	for ; answer == "empty"; answer = poll(plain) {
		runtime.Gosched()
	}
	fmt.Println(answer)
}
