// Hashing for maps and hash/maphash.
//
// The one step is a 64-by-64-bit multiplication whose halves are folded together, as in the wyhash family. It is as fast
// on short keys as AES rounds are, needs no processor feature, and can be inlined. Every input passes through two steps,
// because maps use both the top and the bottom bits. An operand of zero would erase the other, so data is always masked
// with a secret first.

package runtime

import (
	"internal/abi"
	"math/bits"
	"unsafe"
)

// Odd multipliers with well-spread bits: the fractions of the golden ratio and of the square root of 3.
const (
	goldenRatio = 0x9e3779b97f4a7c15
	rootOfThree = 0xbb67ae8584caa73b
)

// hashSecrets is set once, by initRandom.
var hashSecrets [4]uint64

func foldedProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func hashWord(word uint64, seed uintptr) uintptr {
	return uintptr(foldedProduct(foldedProduct(word^uint64(seed), goldenRatio), rootOfThree))
}

// Both targets allow unaligned loads.
func read32(p unsafe.Pointer, offset uintptr) uint64 {
	return uint64(*(*uint32)(unsafe.Add(p, offset)))
}
func read64(p unsafe.Pointer, offset uintptr) uint64 { return *(*uint64)(unsafe.Add(p, offset)) }
func read8(p unsafe.Pointer, offset uintptr) uint64  { return uint64(*(*byte)(unsafe.Add(p, offset))) }

func memhash32(p unsafe.Pointer, seed uintptr) uintptr {
	return hashWord(read32(p, 0), seed)
}

func memhash64(p unsafe.Pointer, seed uintptr) uintptr {
	return hashWord(read64(p, 0), seed)
}

func strhash(p unsafe.Pointer, seed uintptr) uintptr {
	s := *(*string)(p)
	return memhash(unsafe.Pointer(unsafe.StringData(s)), seed, uintptr(len(s)))
}

// hashPair mixes the two words at an offset into a state.
func hashPair(p unsafe.Pointer, offset uintptr, secret, state uint64) uint64 {
	return foldedProduct(read64(p, offset)^secret, read64(p, offset+8)^state)
}

// byteMasks has 16 bytes of ones, and then as many of zeros.
var byteMasks = [4]uint64{1<<64 - 1, 1<<64 - 1}

// wordsOf gives at most 16 bytes, padded with zeros. The length of a key is hard to predict, so it reads beyond them
// where that stays within their page.
//
//funcval:inline
func wordsOf(p unsafe.Pointer, size uintptr) (a, b uint64) {
	const smallestPage = 4096
	if size == 0 {
		return 0, 0
	}
	if uintptr(p)%smallestPage > smallestPage-16 {
		for ; size > 0; size-- {
			a, b = a<<8|read8(p, size-1), b<<8|a>>56
		}
		return a, b
	}
	masks := unsafe.Pointer(&byteMasks)
	return read64(p, 0) & read64(masks, 16-size), read64(p, 8) & read64(masks, 24-size)
}

func hashWords(a, b, state uint64, size uintptr) uintptr {
	high, low := bits.Mul64(a^hashSecrets[0], b^state^hashSecrets[2])
	return uintptr(foldedProduct(low^goldenRatio, high^rootOfThree^uint64(size)))
}

func memhash(p unsafe.Pointer, seed, size uintptr) uintptr {
	switch {
	case size > 32:
		return hashLong(p, seed, size)
	case size > 16:
		return hashWords(read64(p, size-16), read64(p, size-8), hashPair(p, 0, hashSecrets[1], uint64(seed)), size)
	}
	a, b := wordsOf(p, size)
	return hashWords(a, b, uint64(seed), size)
}

// hashLong hashes more than 32 bytes. Four independent chains keep the multiplier busy, and the way from the seed to
// the result short: maphash feeds the hash of each 128 bytes to the next as its seed. It stays out of line so that short
// keys do not pay for the registers that it needs.
//
//go:noinline
func hashLong(p unsafe.Pointer, seed, size uintptr) uintptr {
	first, second, third, fourth := uint64(seed), uint64(seed), uint64(seed), uint64(seed)
	// The last round may read bytes a second time.
	last := unsafe.Add(p, max(size, 64)-64)
	end := unsafe.Add(p, size-32)
	for ; uintptr(p) < uintptr(last); p = unsafe.Add(p, 64) {
		first = hashPair(p, 0, hashSecrets[0], first)
		second = hashPair(p, 16, hashSecrets[1], second)
		third = hashPair(p, 32, hashSecrets[2], third)
		fourth = hashPair(p, 48, hashSecrets[3], fourth)
	}
	a := hashPair(last, 0, hashSecrets[0], first) ^ hashPair(last, 16, hashSecrets[1], second)
	b := hashPair(end, 0, hashSecrets[2], third) ^ hashPair(end, 16, hashSecrets[3], fourth)
	return uintptr(foldedProduct(a^goldenRatio, b^rootOfThree^uint64(size)))
}

// typehash hashes the value of type t at p, so that equal values hash alike.
func typehash(t *_type, p unsafe.Pointer, seed uintptr) uintptr {
	if t.TFlag&abi.TFlagRegularMemory != 0 {
		switch t.Size_ {
		case 4:
			return memhash32(p, seed)
		case 8:
			return memhash64(p, seed)
		}
		return memhash(p, seed, t.Size_)
	}
	switch t.Kind() {
	case abi.String:
		return strhash(p, seed)
	case abi.Float32:
		return hashFloat(float64(*(*float32)(p)), seed)
	case abi.Float64:
		return hashFloat(*(*float64)(p), seed)
	case abi.Complex64:
		parts := (*[2]float32)(p)
		return hashFloat(float64(parts[1]), hashFloat(float64(parts[0]), seed))
	case abi.Complex128:
		parts := (*[2]float64)(p)
		return hashFloat(parts[1], hashFloat(parts[0], seed))
	case abi.Interface:
		return hashInterface((*abi.InterfaceType)(unsafe.Pointer(t)), p, seed)
	case abi.Array:
		array := (*abi.ArrayType)(unsafe.Pointer(t))
		for i := uintptr(0); i < array.Len; i++ {
			seed = typehash(array.Elem, unsafe.Add(p, i*array.Elem.Size_), seed)
		}
	case abi.Struct:
		for _, field := range (*abi.StructType)(unsafe.Pointer(t)).Fields {
			if !field.Name.IsBlank() {
				seed = typehash(field.Typ, unsafe.Add(p, field.Offset), seed)
			}
		}
	default:
		panicUnhashable(t)
	}
	return seed
}

func hashFloat(f float64, seed uintptr) uintptr {
	switch {
	case f == 0: // of either sign
		return hashWord(0, seed)
	case f != f: // every NaN is a new key, and they must not pile up in one place
		return hashWord(rand(), seed)
	}
	return hashWord(floatBits(f), seed)
}

func hashInterface(static *abi.InterfaceType, p unsafe.Pointer, seed uintptr) uintptr {
	value := (*abi.EmptyInterface)(p)
	t := value.Type
	if t == nil {
		return hashWord(0, seed)
	}
	if len(static.Methods) > 0 {
		t = (*abi.NonEmptyInterface)(p).ITab.Type
	}
	if t.Equal == nil {
		panicUnhashable(t)
	}
	seed += uintptr(t.Hash) * goldenRatio
	switch {
	case !t.IsDirectIface():
		return typehash(t, value.Data, seed)
	case t.TFlag&abi.TFlagRegularMemory == 0:
		return typehash(t, unsafe.Pointer(&value.Data), seed)
	}
	return hashWord(uint64(uintptr(value.Data)), seed)
}

func panicUnhashable(t *_type) {
	panicAboutType("hash of unhashable type ", t)
}
