// A function whose first test is inlined, and which is called for the rest, is in a stack once and does its work once.
package main

import (
	"fmt"
	"os"
	"runtime"
)

type reader struct {
	data      []byte
	at, fills int
}

func showStack() {
	pcs := make([]uintptr, 3)
	for frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)]); ; {
		frame, more := frames.Next()
		if fmt.Println(frame.Function, frame.Line); frame.Function == "main.main" || !more {
			return
		}
	}
}

func (r *reader) next() byte {
	if r.at < len(r.data) {
		r.at++
		return r.data[r.at-1]
	}
	r.fills++
	showStack()
	fmt.Fprintln(os.Stdout, "filling", r.fills, r.at)
	fmt.Fprintln(os.Stdout, "after", len(r.data), cap(r.data) > 0)
	fmt.Fprintln(os.Stdout, "adding", 2, "at", r.at, "of", len(r.data), r.fills > 1)
	fmt.Fprintln(os.Stdout, "that is", r.at-len(r.data), "from the end, after", r.fills)
	r.data, r.at = append(r.data, "ab"...), r.at+1
	return r.data[r.at-1]
}

func main() {
	r := &reader{data: []byte("xy")}
	var text []byte
	for range 5 + len(os.Args[1:]) {
		text = append(text, r.next())
	}
	fmt.Println(string(text), r.fills)
}
