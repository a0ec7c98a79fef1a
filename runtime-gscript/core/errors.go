// Package core is what every GScript program links: run-time errors, printing, the operators on any, and the
// collections. The compiler passes varargs as a slice, and knows each exported name.
//
// A run-time error is a panic, whether Go's runtime raises it or this library.
package core

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// ScriptName is the name of the program's source file.
var ScriptName string

// Fail raises a run-time error.
func Fail(format string, args ...any) {
	panic(fmt.Sprintf(format, args...))
}

// Check raises err, if there is one, as the run-time error of the named operation.
func Check(operation string, err error) {
	if err != nil {
		Fail("%s: %v", operation, err)
	}
}

// ExitOnError is deferred by main.
func ExitOnError() {
	if problem := recover(); problem != nil {
		Report(problem)
		os.Exit(2)
	}
}

// Report prints a recovered error with the script's line. The deferred function must call it, as only then are the
// frames that failed still on the stack.
func Report(problem any) {
	message := strings.TrimPrefix(fmt.Sprint(problem), "runtime error: ")
	if strings.Contains(message, "nil pointer dereference") {
		message = "use of a nil object or function"
	}
	fmt.Fprintf(os.Stderr, "%s: run-time error: %s\n", scriptLine(), message)
}

// scriptLine finds the innermost frame of the script, below however many of the library.
func scriptLine() string {
	callers := make([]uintptr, 64)
	for {
		count := runtime.Callers(0, callers)
		frames := runtime.CallersFrames(callers[:count])
		for more := count > 0; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); strings.HasSuffix(frame.File, ".gs") {
				return fmt.Sprintf("%s:%d", frame.File, frame.Line)
			}
		}
		if count < len(callers) {
			return ScriptName
		}
		callers = make([]uintptr, 8*count)
	}
}

// maxDepth bounds a walk through a value, which may contain itself.
const maxDepth = 100_000

// Deeper gives the depth of a value's parts.
func Deeper(depth int) int {
	if depth == maxDepth {
		Fail("the value contains itself, or is nested more than %d deep", maxDepth)
	}
	return depth + 1
}

func AssertEqual(a, b any) {
	if !Equal(a, b) {
		Fail("assertEqual: %s (%s) is not %s (%s)", Text(a), kindOf(a), Text(b), kindOf(b))
	}
}
