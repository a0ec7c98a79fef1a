// Tests and switches that the optimiser rewrites, small arrays, slices with empty tails, and remainders.
package main

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

type integer interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64
}

var digest uint64

func note(x uint64) { digest = (digest ^ x) * 0x100000001b3 }

func report(name string) {
	fmt.Printf("%s %016x\n", name, digest)
	digest = 0
}

func isDigit[T integer](x T) bool  { return '0' <= x && x <= '9' }
func isLetter[T integer](x T) bool { return x >= 'a' && x < 'z'+1 || x > 'A'-1 && 'Z' >= x }

//go:noinline
func classify[T integer](x T) (marks uint64) {
	if isDigit(x) || isLetter(x) {
		marks |= 1
	}
	if x < 3 || x > 100 {
		note(2)
	}
	if x > 10 && x < 5 {
		note(3)
	}
	if x > 10 && x > 20 {
		note(4)
	}
	if x <= 127 && x >= 0 {
		note(5)
	}
	switch x {
	case ' ', '\t', '\n', '\r', '!':
		marks |= 8
	case '0', '2', '4', '6':
		marks |= 16
	}
	switch x {
	case 0, 1, 2, 3, 4, 5, 6:
		marks |= 32
	case 125, 126, 127:
		marks |= 64
	}
	switch x {
	case 1, 9, 17, 33, 64:
		marks |= 128
	}
	switch x {
	case 2, 3:
		marks += 256
	case 20:
		marks += 512
	case 40, 41:
		marks += 768
	case 60:
		marks += 1024
	case 90:
		marks += 1280
	case 110, 111, 112:
		marks += 1536
	}
	note(uint64(x/2) + 3*uint64(x%2) + 5*uint64(x/64) + 7*uint64(x%64))
	return marks
}

var table [256]uint64

//go:noinline
func index(b byte, x uint32) uint64 {
	return table[b/32] + table[(b&15)*16+b>>4] + table[x&7<<5|x>>27] + table[uint8(x%100)+b/2] + table[(x&15)^uint32(b)]
}

func overEdges[T integer](name string) {
	for shift := range 64 {
		for near := -140; near <= 140; near++ {
			note(classify(T(uint64(1)<<shift) + T(near)))
		}
	}
	report(name)
}

type shape interface{ area() float64 }
type square float64
type box [2]float64

func (s square) area() float64 { return float64(s * s) }
func (b box) area() float64    { return b[0] * b[1] }

//go:noinline
func describe(s shape, x any) string {
	b, isBox := s.(box)
	p, isPair := x.([2]*int)
	switch s.(type) {
	case nil:
		return fmt.Sprint("nil ", b, isBox, isPair)
	case square:
		return fmt.Sprint("square ", b[1], isBox, isPair && *p[1] == 7)
	}
	b[0], b[1] = b[1], b[0]+1
	swapped := b
	return fmt.Sprint(swapped, swapped.area(), isBox, isPair)
}

//go:noinline
func tail(b []byte, n int) (sum int, moved uintptr) {
	for rest := b[n:]; len(rest) > 0; rest = rest[1:] {
		sum += int(rest[0])
	}
	return sum, uintptr(unsafe.Pointer(unsafe.SliceData(b[n:]))) - uintptr(unsafe.Pointer(&b[0]))
}

type key struct {
	name  string
	_     int
	ratio float64
	inner struct {
		any
		n int8
	}
}

// A map that reflect makes hashes in the runtime, and compiled code must find its keys all the same.
func maps() {
	const text = "abcdefghijklmnopqrstuvwxyz0123456789"
	words, halves := map[string]int{}, map[int32]int{}
	for round := range 2 {
		for length := range len(text) {
			for at := range length + 1 {
				word := []byte(text[:length])
				if at < length {
					word[at] = '-'
				}
				words[string(word)] += round + length
				halves[int32(at-length)<<(round*20)]++
			}
		}
	}
	fmt.Println(len(words), words[""], words["a-c"], words[text[:16]], words[text[:17]], words["-b-"], len(halves), halves[-3])

	keys := []key{{name: "a"}, {ratio: math.Copysign(0, -1)}, {name: "a", ratio: 2}, {}, {}}
	keys[3].inner.any, keys[4].inner.any = &digest, struct{ _ *int }{}
	made := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[key](), reflect.TypeFor[uint16]()))
	for i := range 40 {
		k := keys[i%len(keys)]
		k.inner.n = int8(i / 10)
		made.SetMapIndex(reflect.ValueOf(k), reflect.ValueOf(uint16(i)))
	}
	type named map[key]uint16
	converted := made.Convert(reflect.TypeFor[named]()).Interface().(named)
	fmt.Println(len(converted), converted[keys[0]], converted[key{}], converted[keys[3]], converted[keys[4]])
}

func remainders() {
	edges := []float64{0, 5e-324, 3e-310, 2.2250738585072014e-308, 0.1, 1, 3, 7, 1 << 53, 1<<53 - 1, 1e300, math.MaxFloat64, math.Inf(1), math.NaN()}
	for seed := uint64(1); len(edges) < 150; {
		seed = seed*6364136223846793005 + 1442695040888963407
		edges = append(edges, math.Float64frombits(seed>>1), float64(seed>>(seed>>58)))
	}
	for _, x := range edges {
		for _, y := range edges {
			note(math.Float64bits(math.Mod(x, y)))
			note(math.Float64bits(math.Mod(-x, -y)))
		}
	}
	report("remainders")
}

func main() {
	overEdges[int8]("int8")
	overEdges[uint8]("uint8")
	overEdges[int16]("int16")
	overEdges[uint16]("uint16")
	overEdges[int32]("int32")
	overEdges[uint32]("uint32")
	overEdges[int64]("int64")
	overEdges[uint64]("uint64")
	for i := range table {
		table[i] = uint64(i * i)
	}
	for i := range 1 << 16 {
		note(index(byte(i), uint32(i)*2654435761))
	}
	report("indexes")
	seven := 7
	fmt.Println(describe(nil, nil), describe(square(2), [2]*int{nil, &seven}), describe(box{2, 3}, 1))
	fmt.Println(tail([]byte{1, 2, 3}, 1))
	fmt.Println(tail([]byte{1, 2, 3}, 3))
	maps()
	remainders()
}
