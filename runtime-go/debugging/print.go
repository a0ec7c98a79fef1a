// The built-ins print and println, and the text of a panic's value. Crash reports use these, so they format on the stack.

package runtime

import (
	"internal/abi"
	"internal/strconv"
	"unsafe"
)

func printstring(s string) {
	if len(s) > 0 {
		printData(stringBytes(s), len(s))
	}
}

func printBytes(b []byte) {
	printData(sliceBytes(b), len(b))
}

func printData(p unsafe.Pointer, n int) {
	if overrideWrite != nil && getg().capture == nil {
		overrideWrite(2, abi.NoEscape(p), int32(n))
	} else {
		writeErr(p, n)
	}
}

func printsp() { printstring(" ") }
func printnl() { printstring("\n") }

func printbool(v bool) {
	if v {
		printstring("true")
	} else {
		printstring("false")
	}
}

// printDigits writes a prefix of at most two bytes and then v, in base 10 or 16.
func printDigits(prefix string, v, base uint64) {
	var buffer [22]byte
	start := len(buffer)
	for {
		start--
		buffer[start] = "0123456789abcdef"[v%base]
		if v /= base; v == 0 {
			break
		}
	}
	start -= len(prefix)
	copy(buffer[start:], prefix)
	printBytes(buffer[start:])
}

func printuint(v uint64) { printDigits("", v, 10) }
func printhex(v uint64)  { printDigits("0x", v, 16) }

func printint(v int64) {
	if v < 0 {
		printDigits("-", -uint64(v), 10)
	} else {
		printuint(uint64(v))
	}
}

func printfloat32(v float32)       { printFloat(float64(v), 32) }
func printfloat64(v float64)       { printFloat(v, 64) }
func printcomplex64(v complex64)   { printComplex(complex128(v), 64) }
func printcomplex128(v complex128) { printComplex(v, 128) }

func printFloat(v float64, bitSize int) {
	var buffer [32]byte
	printBytes(strconv.AppendFloat(buffer[:0], v, 'g', -1, bitSize))
}

func printComplex(v complex128, bitSize int) {
	var buffer [64]byte
	printBytes(strconv.AppendComplex(buffer[:0], v, 'g', -1, bitSize))
}

func printpointer(p unsafe.Pointer) {
	printhex(uint64(uintptr(p)))
}

func printslice(p unsafe.Pointer, len, cap int) {
	print("[", len, "/", cap, "]", p)
}

func printiface(tab, data unsafe.Pointer) {
	print("(", tab, ",", data, ")")
}

// printpanicval writes a value that was passed to panic, without calling its methods. A value of a predeclared type
// stands alone, one of another basic type looks like a conversion, and any other shows its type and address.
func printpanicval(v any) {
	value := (*abi.EmptyInterface)(unsafe.Pointer(&v))
	t := value.Type
	if t == nil {
		printstring("nil")
		return
	}
	kind := t.Kind()
	switch {
	case kind > abi.Complex128 && kind != abi.String:
		print("(", typeString(t), ") ", value.Data)
	case typePackage(t) == "":
		printBasic(kind, value.Data)
	default:
		before, after := "(", ")"
		if kind == abi.String {
			before, after = `("`, `")`
		} else if kind == abi.Complex64 || kind == abi.Complex128 {
			before, after = "", ""
		}
		print(typeString(t), before)
		printBasic(kind, value.Data)
		printstring(after)
	}
}

func printBasic(kind abi.Kind, p unsafe.Pointer) {
	switch kind {
	case abi.Bool:
		printbool(*(*bool)(p))
	case abi.Int8:
		printint(int64(*(*int8)(p)))
	case abi.Int16:
		printint(int64(*(*int16)(p)))
	case abi.Int32:
		printint(int64(*(*int32)(p)))
	case abi.Int, abi.Int64:
		printint(*(*int64)(p))
	case abi.Uint8:
		printuint(uint64(*(*uint8)(p)))
	case abi.Uint16:
		printuint(uint64(*(*uint16)(p)))
	case abi.Uint32:
		printuint(uint64(*(*uint32)(p)))
	case abi.Uint, abi.Uint64, abi.Uintptr:
		printuint(*(*uint64)(p))
	case abi.Float32:
		printfloat32(*(*float32)(p))
	case abi.Float64:
		printfloat64(*(*float64)(p))
	case abi.Complex64:
		printcomplex64(*(*complex64)(p))
	case abi.Complex128:
		printcomplex128(*(*complex128)(p))
	case abi.String:
		printIndented(*(*string)(p))
	}
}

// printIndented puts a tab after each newline, so that a message cannot pass for a line of the traceback.
func printIndented(s string) {
	start := 0
	for i := 0; i < len(s); i++ {
		if s[i] == '\n' {
			print(s[start:i], "\n\t")
			start = i + 1
		}
	}
	printstring(s[start:])
}
