// The pages of a heap that has just shrunk stay for a moment, and then go back although no further collection comes.
package main

import (
	"fmt"
	"runtime"
	"time"
)

var all []*[1024]byte
var garbage *[1024]byte

func stats() (m runtime.MemStats) {
	runtime.ReadMemStats(&m)
	return m
}

// riseAndFall returns once the program's own allocation has had the peak collected.
func riseAndFall() {
	for range 128 << 10 {
		all = append(all, &[1024]byte{1})
	}
	for all = nil; stats().NextGC > 32<<20; {
		for range 1 << 10 {
			garbage = new([1024]byte)
		}
	}
}

func held() uint64 {
	m := stats()
	return m.HeapSys - m.HeapReleased
}

func main() {
	isKept := false
	for try := 0; try < 10 && !isKept; try++ {
		riseAndFall()
		time.Sleep(100 * time.Millisecond)
		isKept = held() > 96<<20
	}
	fmt.Println("kept at first:", isKept)
	for try := 0; try < 600 && held() > 48<<20; try++ {
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Println("given back later:", held() <= 48<<20)
}
