// Programs pass what Callers gives to FuncForPC as it is, or less one. Both name the function that made the call, even
// where that was inlined and another function's call comes straight after.
package main

import "runtime"

//go:noinline
func report() {
	var pcs [2]uintptr
	for _, pc := range pcs[:runtime.Callers(2, pcs[:])] {
		print(runtime.FuncForPC(pc).Name(), "=", runtime.FuncForPC(pc-1).Name(), " ")
	}
	println()
}

// Two calls each are more than gc inlines.
func first()  { report(); report() }
func second() { report(); report() }
func both()   { first(); second() }

func main() {
	both()
	first()
}
