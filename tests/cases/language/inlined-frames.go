// A frame names its function even where funcval inlines a call that gc does not.
package main

import (
	"fmt"
	"runtime"
)

func report() {
	pcs := make([]uintptr, 3)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Println(frame.Func.Name(), frame.Line)
	}
}

func guarded(f func()) {
	defer func() { recover() }()
	f()
}

func main() {
	guarded(func() { report() })
}
