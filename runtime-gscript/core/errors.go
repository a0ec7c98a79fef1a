// Package core is what every GScript program links: run-time errors, printing, the operators on any, and the
// collections. The compiler passes varargs as a slice, and knows each exported name.
//
// A run-time error is a panic, whether Go's runtime raises it or this library.
package core

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// ScriptName is the name of the program's source file.
var ScriptName string

// NilNames has a row for each object or function that a line uses: the line, "used" or "called", and the name.
var NilNames string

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

// Report prints a recovered error with the script's line and the calls that led there. The deferred function must call
// it, as only then are the frames that failed still on the stack.
func Report(problem any) {
	const framesAtEachEnd = 10
	frames, place := scriptFrames(), ScriptName
	if len(frames) > 0 {
		place = fmt.Sprintf("%s:%d", frames[0].File, frames[0].Line)
	}
	message := strings.TrimPrefix(fmt.Sprint(problem), "runtime error: ")
	if strings.Contains(message, "nil pointer dereference") {
		message = "use of a nil object or function"
		if names := nilCandidates(frames); len(names) > 0 {
			message += ": " + strings.Join(names, " or ")
		}
	}
	text := fmt.Sprintf("%s: run-time error: %s\n", place, message)
	for i, left := 1, len(frames)-1; left > 0; i, left = i+1, left-1 {
		if i <= framesAtEachEnd || left <= framesAtEachEnd {
			text += fmt.Sprintf("\tin %s, called at %s:%d\n", scriptFunction(frames[i-1].Function), frames[i].File, frames[i].Line)
		} else if i == framesAtEachEnd+1 {
			text += fmt.Sprintf("\t... %d more calls\n", left-framesAtEachEnd)
		}
	}
	fmt.Fprint(os.Stderr, text)
}

// scriptFrames leaves out those of the library.
func scriptFrames() (found []runtime.Frame) {
	callers := make([]uintptr, 64)
	count := runtime.Callers(0, callers)
	for ; count == len(callers); count = runtime.Callers(0, callers) {
		callers = make([]uintptr, 8*count)
	}
	frames := runtime.CallersFrames(callers[:count])
	for more := count > 0; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasSuffix(frame.File, ".gs") {
			found = append(found, frame)
		}
	}
	return found
}

// scriptFunction undoes what the translation to Go did to a name.
func scriptFunction(symbol string) string {
	if stem := strings.TrimRight(symbol, "0123456789."); stem != symbol && strings.HasSuffix(stem, ".func") {
		return "a nested function"
	}
	parts := strings.Split(strings.NewReplacer("(*", "", ")", "").Replace(strings.TrimPrefix(symbol, "main.")), ".")
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, "#")
	}
	return strings.Join(parts, ".")
}

// nilCandidates gives what the failing line uses. For a method's own object, that is the one it was called on.
func nilCandidates(frames []runtime.Frame) (names []string) {
	verbs := []string{"used", "called"}
	for _, frame := range frames {
		usesOwnObject, line := false, fmt.Sprint(frame.Line, " ")
		for row := range strings.Lines(NilNames) {
			rest, isOnLine := strings.CutPrefix(strings.TrimSpace(row), line)
			verb, name, _ := strings.Cut(rest, " ")
			if isOnLine = isOnLine && slices.Contains(verbs, verb); isOnLine && name == "this" {
				usesOwnObject = true
			} else if isOnLine && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if verbs = []string{"called"}; !usesOwnObject {
			break
		}
	}
	return names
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
