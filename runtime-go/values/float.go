// Floating-point operations that are too long to expand in line.

package runtime

import (
	"math/bits"
	"unsafe"
)

const (
	floatSignBit      = 1 << 63
	floatInfinityBits = 0x7ff << 52
)

func floatBits(f float64) uint64     { return *(*uint64)(unsafe.Pointer(&f)) }
func floatFromBits(b uint64) float64 { return *(*float64)(unsafe.Pointer(&b)) }

func magnitude(f float64) float64 { return floatFromBits(floatBits(f) &^ floatSignBit) }
func isInfinite(f float64) bool   { return floatBits(f)&^floatSignBit == floatInfinityBits }
func isFinite(f float64) bool     { return floatBits(f)&^floatSignBit < floatInfinityBits }

// withSignOf gives a positive number the sign of f.
func withSignOf(positive, f float64) float64 {
	return floatFromBits(floatBits(positive) | floatBits(f)&floatSignBit)
}

// complex128div uses Smith's method, which scales by the divisor's larger part to avoid overflow.
func complex128div(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	var re, im float64
	if magnitude(c) >= magnitude(d) {
		ratio := d / c
		scale := c + ratio*d
		re, im = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		re, im = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if re == re || im == im {
		return complex(re, im)
	}

	// Annex G of the C standard asks for an infinity or a zero in three cases where that gives two NaNs.
	infinity := floatFromBits(floatInfinityBits)
	switch {
	case y == 0 && (a == a || b == b):
		infinity = withSignOf(infinity, c)
		return complex(infinity*a, infinity*b)
	case (isInfinite(a) || isInfinite(b)) && isFinite(c) && isFinite(d):
		return scaledDirection(infinity, infiniteSign(a), infiniteSign(b), c, d)
	case (isInfinite(c) || isInfinite(d)) && isFinite(a) && isFinite(b):
		return scaledDirection(0, a, b, infiniteSign(c), infiniteSign(d))
	}
	return complex(re, im)
}

// infiniteSign is 1 for an infinity and 0 for anything else, with the sign of f.
func infiniteSign(f float64) float64 {
	if isInfinite(f) {
		return withSignOf(1, f)
	}
	return withSignOf(0, f)
}

// scaledDirection multiplies scale by a number that points the way (a+bi)/(c+di) does.
func scaledDirection(scale, a, b, c, d float64) complex128 {
	return complex(scale*(a*c+b*d), scale*(b*c-a*d))
}

// unpack gives a finite magnitude as a whole number times 2 to the power of exponent-1075.
func unpack(f float64) (whole uint64, exponent int) {
	whole, exponent = floatBits(f)&(1<<52-1), int(floatBits(f)>>52&0x7ff)
	if exponent == 0 {
		return whole, 1
	}
	return whole | 1<<52, exponent
}

// floatRemainder is math.Mod. The result is exact, so it can be found with whole numbers, many bits at a time.
func floatRemainder(x, y float64) float64 {
	switch {
	case y == 0 || y != y || !isFinite(x):
		return floatFromBits(floatInfinityBits | 1<<51 | 1)
	case magnitude(x) < magnitude(y):
		return x
	}
	dividend, high := unpack(x)
	divisor, low := unpack(y)
	spare := min(bits.TrailingZeros64(divisor), high-low)
	divisor, low = divisor>>spare, low+spare
	rest := dividend % divisor
	for left, room := high-low, bits.LeadingZeros64(divisor); left > 0; left -= room {
		rest = rest << min(left, room) % divisor
	}
	unit := uint64(1) << (low - 1)
	if low > 52 {
		unit = uint64(low-52) << 52
	}
	return withSignOf(float64(int64(rest))*floatFromBits(unit), x)
}
