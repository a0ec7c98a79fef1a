// Packages that wrap errors merge two stacks where their program counters are equal, and tell an error that a package
// made as it started by runtime.doInit.
package main

import "runtime"

//go:noinline
func capture() []uintptr {
	pcs := make([]uintptr, 16)
	return pcs[:runtime.Callers(2, pcs)]
}

func inner() []uintptr { return capture() }

func middle() (deep, shallow []uintptr) {
	deep = inner()
	return deep, capture()
}

func outer() (deep, shallow []uintptr) { return middle() }

func describe(pc uintptr) runtime.Frame {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return frame
}

var early = capture()

func main() {
	deep, shallow := outer()
	for i, pc := range shallow[:3] {
		frame := describe(pc)
		println(frame.Function, frame.Line, describe(deep[i+1]).Line, pc == deep[i+1])
	}
	other, _ := outer()
	println(other[3] == deep[3], describe(other[3]).Line)
	for _, pc := range early {
		if name := describe(pc).Function; name == "runtime.doInit" {
			println(name)
		}
	}
}
