// Assembly with arguments of every kind, a huge frame, a tail call, a spoilt frame pointer, and a look at its goroutine.
package main

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
)

type mixed struct {
	flag  bool
	ratio float32
	text  string
}

var table [2]uint64

// echo returns its arguments.
func echo(small int8, value mixed, block [301]byte) (int8, mixed, [301]byte)

// roomy keeps n at the far end of a megabyte.
func roomy(n int) int

// forward jumps to double.
func forward(n int) int

func double(n int) int { return 2 * n }

// spoil uses the frame pointer for something else, and then reads through p.
func spoil(p *int) int

func goroutineID() uint64

func topFrames() (names []string) {
	pcs := make([]uintptr, 20)
	for frames, more := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)]), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "main.") {
			names = append(names, frame.Function)
		}
	}
	return names
}

func main() {
	block := [301]byte{0: 1, 150: 2, 300: 3}
	small, value, same := echo(-3, mixed{true, 1.5, "text"}, block)
	fmt.Println(small, value, same == block, forward(21), table)

	done := make(chan bool)
	go func() {
		buffer := make([]byte, 64)
		runtime.Stack(buffer, false)
		fmt.Println(roomy(7), bytes.HasPrefix(buffer, fmt.Appendf(nil, "goroutine %d ", goroutineID())))
		done <- true
	}()
	<-done

	defer func() {
		runtime.GC()
		fmt.Println(recover(), topFrames())
	}()
	fmt.Println(spoil(new(5)))
	spoil(nil)
}
