// A function's address names that function, although its first instruction may come from an inlined call.
package main

import (
	"fmt"
	"reflect"
	"runtime"
)

type account struct{ id, balance int }

func (a *account) total() int {
	if a == nil {
		return 0
	}
	return a.balance
}

func doubled(a *account) int { return 2 * a.total() }

func nested(a *account) int { return doubled(a) + 1 }

//go:noinline
func describe(fn any) {
	pc := reflect.ValueOf(fn).Pointer()
	f := runtime.FuncForPC(pc)
	_, line := f.FileLine(pc)
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	fmt.Println(f.Name(), line, frame.Function, f.Entry() == pc)
}

func main() {
	describe(doubled)
	describe(nested)
}
