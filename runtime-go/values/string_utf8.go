// UTF-8, as conversions and range loops need it.

package runtime

import "unsafe"

const (
	replacementRune = 0xfffd
	largestRune     = 0x10ffff
)

func isSurrogate(r rune) bool {
	return r&^0x7ff == 0xd800
}

// validRune replaces a value that has no encoding.
func validRune(v int64) rune {
	if uint64(v) > largestRune || isSurrogate(rune(v)) {
		return replacementRune
	}
	return rune(v)
}

func encodedWidth(r rune) int {
	switch {
	case r < 0x80:
		return 1
	case r < 0x800:
		return 2
	case r < 0x10000:
		return 3
	}
	return 4
}

// encodeRune writes a valid rune, whose encodedWidth is width.
func encodeRune(p unsafe.Pointer, r rune, width int) {
	if width > 1 {
		for i := width - 1; i > 0; i-- {
			*(*byte)(unsafe.Add(p, i)) = 0x80 | byte(r)&0x3f
			r >>= 6
		}
		r |= 0xff00 >> (width & 7) // as many leading ones as there are bytes
	}
	*(*byte)(p) = byte(r)
}

// decoderune decodes the rune at s[at]. A malformed sequence gives U+FFFD and uses up one byte.
func decoderune(s string, at int) (r rune, next int) {
	s = s[at:]
	lead := rune(s[0])
	// Flipping the top bit of a continuation byte leaves its payload; any other byte comes out at 0x40 or above.
	switch {
	case lead < 0x80:
		return lead, at + 1
	case lead < 0xe0:
		if len(s) >= 2 && lead >= 0xc2 {
			if a := rune(s[1] ^ 0x80); a < 0x40 {
				return lead&0x1f<<6 | a, at + 2
			}
		}
	case lead < 0xf0:
		if len(s) >= 3 {
			a, b := rune(s[1]^0x80), rune(s[2]^0x80)
			if r = lead&0x0f<<12 | a<<6 | b; a|b < 0x40 && r >= 0x800 && !isSurrogate(r) {
				return r, at + 3
			}
		}
	case len(s) >= 4:
		a, b, c := rune(s[1]^0x80), rune(s[2]^0x80), rune(s[3]^0x80)
		if r = lead&0x0f<<18 | a<<12 | b<<6 | c; a|b|c < 0x40 && r >= 0x10000 && r <= largestRune {
			return r, at + 4
		}
	}
	return replacementRune, at + 1
}
