// The values of run-time panics, and the functions that compiled code calls to raise them. Programs match on the
// messages, so they are gc's to the letter.

package runtime

import (
	"internal/abi"
	"internal/strconv"
)

// Error is implemented by the values of run-time panics.
type Error interface {
	error

	// RuntimeError does nothing. It tells these errors from ordinary ones.
	RuntimeError()
}

// errorString is a message that follows "runtime error: ".
type errorString string

func (e errorString) Error() string { return "runtime error: " + string(e) }
func (errorString) RuntimeError()   {}

// plainError is a message that stands alone.
type plainError string

func (e plainError) Error() string { return string(e) }
func (plainError) RuntimeError()   {}

// A PanicNilError is what recover returns after panic(nil).
type PanicNilError struct {
	_ [0]*PanicNilError // keeps other packages' empty structs from converting to it
}

func (*PanicNilError) Error() string { return "panic called with nil argument" }
func (*PanicNilError) RuntimeError() {}

// A TypeAssertionError describes a type assertion that failed.
type TypeAssertionError struct {
	static  *_type // the operand's interface type, if known
	have    *_type // its dynamic type; nil for a nil interface
	want    *_type
	missing string // when want is an interface, a method of it that have lacks
}

func (*TypeAssertionError) RuntimeError() {}

func (e *TypeAssertionError) Error() string {
	const prefix = "interface conversion: "
	operand, have, want := "interface", "nil", typeString(e.want)
	if e.static != nil {
		operand = typeString(e.static)
	}
	if e.have != nil {
		have = typeString(e.have)
	}
	if e.missing != "" {
		return prefix + have + " is not " + want + ": missing method " + e.missing
	}
	message := prefix + operand + " is " + have + ", not " + want
	switch {
	case have != want:
		return message
	case typePackage(e.have) == typePackage(e.want):
		return message + " (types from different scopes)"
	}
	return message + " (types from different packages)"
}

// The kinds of bounds check, as in Bound of middle/ssa/ops.ts.
const (
	boundIndex = iota
	boundSliceHighLen
	boundSliceHighCap
	boundSliceLow
	boundSlice3MaxLen
	boundSlice3MaxCap
	boundSlice3High
	boundSlice3Low
	boundConvert

	boundUnsigned = 16 // added when x had an unsigned type
)

// A boundsError says that x exceeded its limit y, or was negative. The text is built only if somebody asks for it.
type boundsError struct {
	x, y, kind int
}

func (boundsError) RuntimeError() {}

func (e boundsError) Error() string {
	x, y := strconv.FormatUint(uint64(e.x), 10), strconv.Itoa(e.y)
	length, capacity := " with length "+y, " with capacity "+y
	if e.x < 0 && e.kind&boundUnsigned == 0 {
		// The limit has no bearing on a negative index, and is left out.
		x, y, length, capacity = strconv.Itoa(e.x), "", "", ""
	}
	const slicing = "runtime error: slice bounds out of range "
	switch e.kind &^ boundUnsigned {
	case boundIndex:
		return "runtime error: index out of range [" + x + "]" + length
	case boundSliceHighLen:
		return slicing + "[:" + x + "]" + length
	case boundSliceHighCap:
		return slicing + "[:" + x + "]" + capacity
	case boundSliceLow:
		return slicing + "[" + x + ":" + y + "]"
	case boundSlice3MaxLen:
		return slicing + "[::" + x + "]" + length
	case boundSlice3MaxCap:
		return slicing + "[::" + x + "]" + capacity
	case boundSlice3High:
		return slicing + "[:" + x + ":" + y + "]"
	case boundSlice3Low:
		return slicing + "[" + x + ":" + y + ":]"
	default: // boundConvert
		return "runtime error: cannot convert slice" + length + " to array or pointer to array with length " + x
	}
}

// Package math/bits panics with these too.
var (
	divideError   error = errorString("integer divide by zero")
	overflowError error = errorString("integer overflow")
)

func panicBounds(x, y, kind int) {
	panic(boundsError{x, y, kind})
}

func panicdivide() {
	panic(divideError)
}

func panicshift() {
	panic(errorString("negative shift amount"))
}

func panicImmediate() {
	panic(errorString("out-of-range immediate for simd intrinsic"))
}

func panicwrap(message string) {
	panic(plainError(message))
}

// panicrangestate reports an iterator that misused the body of a range loop, which was in the given state.
func panicrangestate(state int) {
	const continued = "range function continued iteration after "
	switch abi.RF_State(state) {
	case abi.RF_DONE:
		panic(errorString(continued + "function for loop body returned false"))
	case abi.RF_PANIC:
		panic(errorString(continued + "loop body panic"))
	case abi.RF_EXHAUSTED:
		panic(errorString(continued + "whole loop exit"))
	case abi.RF_MISSING_PANIC:
		panic(errorString("range function recovered a loop body panic and did not resume panicking"))
	}
	throw("bad state of a range-over-function loop")
}

//go:noinline
func panicAboutType(message string, t *_type) {
	panic(errorString(message + typeString(t)))
}
