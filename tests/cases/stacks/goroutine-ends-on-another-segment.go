// Goexit at every depth near the end of a stack. The goroutine that is made from the dead one must have its own limit.
package main

import (
	"fmt"
	"runtime"
)

//go:noinline
func descend(depth int, bottom func()) int {
	if depth == 0 {
		bottom()
		return 0
	}
	return descend(depth-1, bottom) + 1
}

func main() {
	runtime.GOMAXPROCS(1)
	release, sums := make(chan bool), make(chan int)
	for range 10 {
		go func() { sums <- descend(100, func() { <-release }) }()
	}
	runtime.Gosched()
	done := make(chan bool, 1)
	for depth := 7_000; depth < 16_000; depth++ {
		go descend(depth, func() {
			done <- true
			runtime.Goexit()
		})
		<-done
		runtime.Gosched()
		go func() { done <- descend(20_000, func() {}) == 20_000 }()
		if !<-done {
			fmt.Println("wrong depth")
		}
		runtime.Gosched()
	}
	close(release)
	total := 0
	for range 10 {
		total += <-sums
	}
	fmt.Println(total)
}
