// The runtime's frames lie where programs look for gc's, a deep stack shows both of its ends, and a goroutine
// that has not begun shows its function.
package main

import (
	"runtime"
	"strings"
)

//go:noinline
func descend(depth int) string {
	if depth > 0 {
		return descend(depth-1) + ""
	}
	buffer := make([]byte, 1<<16)
	return string(buffer[:runtime.Stack(buffer, false)])
}

func idle() {}

func main() {
	runtime.GOMAXPROCS(1)
	dump := make([]byte, 1<<12)
	found := false
	for attempt := 0; attempt < 100 && !found; attempt++ {
		go idle()
		found = strings.Contains(string(dump[:runtime.Stack(dump, true)]), " [runnable]:\nmain.idle()\n\t")
	}
	println("not begun", found)

	pcs := make([]uintptr, 8)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		file, _ := runtime.FuncForPC(frame.PC).FileLine(frame.PC)
		println(frame.Function, strings.HasPrefix(frame.File, runtime.GOROOT()+"/src/runtime/"), file == frame.File)
	}
	for _, depth := range []int{98, 99, 300} {
		lines := strings.Split(descend(depth), "\n")
		println(len(lines), lines[len(lines)-3])
		if strings.HasPrefix(lines[101], "...") {
			println(lines[101])
		}
	}
	defer func() {
		recover()
		_, file, _, _ := runtime.Caller(1)
		println(strings.HasSuffix(file, "/src/runtime/panic.go"), strings.Contains(descend(0), "\t"+file+":"))
	}()
	panic(1)
}
