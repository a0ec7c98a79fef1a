// Arithmetic on vectors of words, in C. A long vector goes in pieces, because a goroutine cannot be preempted in C: each
// piece is a call of a function that is not inlined, and so passes a stack check.

package big

import (
	"internal/cpu"
	"internal/goarch"
	"unsafe"
)

const longestCall = 32 << 10 // words

// hasADX says whether the C can multiply, which it always can on arm64. The library's tests turn it off by this name.
var hasADX = goarch.IsArm64 == 1 || cpu.X86.HasBMI2 && cpu.X86.HasADX

// firstOf panics if x is shorter than n, since C will not.
func firstOf(x []Word, n int) *Word { return unsafe.SliceData(x[:n]) }

func addVV(z, x, y []Word) Word { return addWithCarry(z, x, y, 0) }
func subVV(z, x, y []Word) Word { return subtractWithBorrow(z, x, y, 0) }

func addWithCarry(z, x, y []Word, carry Word) Word {
	for ; len(z) > longestCall; z, x, y = z[longestCall:], x[longestCall:], y[longestCall:] {
		carry = addWithCarry(z[:longestCall], x, y, carry)
	}
	n := len(z)
	return addInC(firstOf(z, n), firstOf(x, n), firstOf(y, n), n, carry)
}

func subtractWithBorrow(z, x, y []Word, borrow Word) Word {
	for ; len(z) > longestCall; z, x, y = z[longestCall:], x[longestCall:], y[longestCall:] {
		borrow = subtractWithBorrow(z[:longestCall], x, y, borrow)
	}
	n := len(z)
	return subtractInC(firstOf(z, n), firstOf(x, n), firstOf(y, n), n, borrow)
}

func mulAddVWW(z, y []Word, m, carry Word) Word {
	if !hasADX {
		return mulAddVWW_g(z, y, m, carry)
	}
	for ; len(z) > longestCall; z, y = z[longestCall:], y[longestCall:] {
		carry = mulAddVWW(z[:longestCall], y, m, carry)
	}
	n := len(z)
	return multiplyInC(firstOf(z, n), firstOf(y, n), n, m, carry)
}

func addMulVVWW(z, x, y []Word, m, carry Word) Word {
	if !hasADX {
		return addMulVVWW_g(z, x, y, m, carry)
	}
	for ; len(z) > longestCall; z, x, y = z[longestCall:], x[longestCall:], y[longestCall:] {
		carry = addMulVVWW(z[:longestCall], x, y, m, carry)
	}
	n := len(z)
	return addProductInC(firstOf(z, n), firstOf(x, n), firstOf(y, n), n, m, carry)
}

func lshVU(z, x []Word, s uint) Word {
	n := len(z)
	if n == 0 || s == 0 {
		return lshVU_g(z, x, s)
	}
	if n > longestCall {
		half := n / 2
		out := lshVU(z[half:], x[half:n], s)
		between := lshVU(z[:half], x[:half], s)
		z[half] |= between
		return out
	}
	return shiftLeftInC(firstOf(z, n), firstOf(x, n), n, s)
}

func rshVU(z, x []Word, s uint) Word {
	n := len(z)
	if n == 0 || s == 0 {
		return rshVU_g(z, x, s)
	}
	if n > longestCall {
		half := n / 2
		out := rshVU(z[:half], x[:half], s)
		between := rshVU(z[half:], x[half:n], s)
		z[half-1] |= between
		return out
	}
	return shiftRightInC(firstOf(z, n), firstOf(x, n), n, s)
}

//funcval:c fv_big_add
func addInC(z, x, y *Word, n int, carry Word) Word

//funcval:c fv_big_subtract
func subtractInC(z, x, y *Word, n int, borrow Word) Word

//funcval:c fv_big_multiply
func multiplyInC(z, y *Word, n int, m, carry Word) Word

//funcval:c fv_big_add_product
func addProductInC(z, x, y *Word, n int, m, carry Word) Word

//funcval:c fv_big_shift_left
func shiftLeftInC(z, x *Word, n int, s uint) Word

//funcval:c fv_big_shift_right
func shiftRightInC(z, x *Word, n int, s uint) Word
