// Vector loops with narrow lanes, conditions, records and early exits, at lengths round those of the vectors.
package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"syscall"
	"unsafe"
)

var random = rand.New(rand.NewPCG(3, 4))

func numbers[T uint8 | int16 | uint16 | int32 | float32](count int) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = T(int16(random.Uint32()))
	}
	return list
}

//go:noinline
func blend(out, in []uint8, alpha uint32) {
	for i, x := range in {
		out[i] = uint8((uint32(x)*alpha + uint32(out[i])*(255-alpha)) / 255)
	}
}

//go:noinline
func invertColours(pixels []uint8) {
	for i := 0; i+4 <= len(pixels); i += 4 {
		pixels[i], pixels[i+1], pixels[i+2] = 255-pixels[i+2], 255-pixels[i+1], 255-pixels[i]
	}
}

//go:noinline
func mix(out, a, b []int16) {
	for i := range out {
		out[i] = int16(min(max(int32(a[i])+int32(b[i]), -32768), 32767))
	}
}

//go:noinline
func quantise(out []int16, in []float32) {
	for i, x := range in {
		out[i] = int16(int32(x / 3))
	}
}

//go:noinline
func clearNegatives(list []int32) {
	for i, x := range list {
		if x < 0 {
			list[i] = 0
		}
	}
}

//go:noinline
func statistics(text []uint8) (digits int, sum uint32, top uint8) {
	for _, c := range text {
		if '0' <= c && c <= '9' {
			digits++
		}
		sum += uint32(c)
		top = max(top, c)
	}
	return
}

//go:noinline
func firstControl(text []uint8) int {
	for i, c := range text {
		if c < ' ' && c != '\t' {
			return i
		}
	}
	return -1
}

func report(name string, try func(count int) any) {
	hash := crc32.NewIEEE()
	for count := range 300 {
		fmt.Fprint(hash, try(count))
	}
	fmt.Printf("%s %08x\n", name, hash.Sum32())
}

func letters(text []uint8) []uint8 {
	for i := range text {
		text[i] = "ab\t"[i%3]
	}
	return text
}

func main() {
	report("blend", func(n int) any { out := numbers[uint8](n); blend(out, numbers[uint8](n), 77); return out })
	report("overlap", func(n int) any { all := numbers[uint8](200 + n); blend(all[n%70:], all[:130], 200); return all })
	report("short", func(n int) (result any) {
		out := numbers[uint8](n)
		defer func() { result = fmt.Sprint(recover(), out) }()
		blend(out, numbers[uint8](200), 9)
		return nil
	})
	report("invert", func(n int) any { pixels := numbers[uint8](n); invertColours(pixels); return pixels })
	report("mix", func(n int) any { out := make([]int16, n); mix(out, numbers[int16](n), numbers[int16](n)); return out })
	report("quantise", func(n int) any { out := make([]int16, n); quantise(out, numbers[float32](n)); return out })
	report("clear", func(n int) any { list := numbers[int32](n); clearNegatives(list); return list })
	report("statistics", func(n int) any { return fmt.Sprint(statistics(numbers[uint8](n * 40))) })
	report("search", func(n int) any {
		text := letters(make([]uint8, 300))
		text[n] = 0
		return [2]int{firstControl(text), firstControl(text[:n])}
	})

	// A search may not read past its match into a page that is not there, nor a loop write what it would not have.
	size := os.Getpagesize()
	pages, _ := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	letters(pages)[size-1] = 0
	syscall.Mprotect(pages[size:], syscall.PROT_NONE)
	report("page", func(n int) any { return firstControl(pages[size-1-n:]) })
	syscall.Mprotect(pages[:size], syscall.PROT_READ)
	clearNegatives(unsafe.Slice((*int32)(unsafe.Pointer(&pages[0])), size/4))
}
