// Libraries find the top of debug.Stack's text by the name of that function, which gc never inlines.
package main

import (
	"runtime/debug"
	"strings"
)

func main() {
	defer func() {
		recover()
		lines := strings.Split(string(debug.Stack()), "\n")
		println(lines[1], strings.Contains(lines[2], " +0x"))
	}()
	panic("lost")
}
