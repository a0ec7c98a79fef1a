// Loops that become vector loops, at every length and overlap, and byte accesses that become wide ones.
package main

import (
	"encoding/binary"
	"fmt"
	"math"
)

type integer interface {
	int8 | uint16 | int32 | uint32 | int64 | uint64
}

var digest uint64

func note[T integer | float32 | float64](values ...T) {
	for _, v := range values {
		digest = digest*1000003 + math.Float64bits(float64(v))>>7
	}
}

//go:noinline
func mix[T integer](out, a, b []T, k T) {
	for i := range a {
		out[i] = (a[i]+k)<<3 ^ b[i] - a[i]&b[i]
	}
}

//go:noinline
func shifted[T integer](a []T, from, by int) {
	for i := from; i < len(a); i++ {
		a[i] = a[i+by]>>1 | a[i]
	}
}

//go:noinline
func reduce[T integer](a []T) (sum, parity T) {
	sum = 5
	for _, v := range a {
		sum += v
	}
	for _, v := range a {
		parity ^= v + 1
	}
	return sum, parity
}

//go:noinline
func fill[T any](a []T, v T, n int) {
	for i := range a {
		a[i] = v
	}
	var zero T
	for i := 0; i < n; i++ {
		a[i] = zero
	}
}

//go:noinline
func axpy[T float32 | float64](y, x []T, a T) {
	for i, v := range x {
		y[i] += a * v / 3
	}
}

//go:noinline
func increment(p *[100]int32) {
	for i := 0; i < 100; i++ {
		p[i]++
	}
}

func try(f func()) {
	defer func() {
		for _, c := range []byte(fmt.Sprint(recover())) {
			note(int8(c))
		}
	}()
	f()
}

func numbers[T integer | float32 | float64](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(int8(i*37 + 11&i))
	}
	return s
}

func integers[T integer]() {
	for n := 0; n < 140; n++ {
		for gap := -18; gap <= 18; gap++ {
			s := numbers[T](200)
			mix(s[20+gap:], s[20:20+n], s[30:], 7)
			try(func() { shifted(s[:n], n/9, gap) })
			note(s...)
		}
		s := numbers[T](n)
		sum, parity := reduce(s)
		note(sum, parity)
		try(func() { mix(s[:n*2/3], s, s, 1) })
		note(s...)
		try(func() { fill(s, 9, 100) })
		note(s...)
	}
	fmt.Printf("%T %x\n", T(0), digest)
}

func floats[T float32 | float64]() {
	for n := 0; n < 70; n++ {
		for gap := 0; gap < 12; gap++ {
			s := numbers[T](90)
			try(func() { axpy(s[gap:60], s[5:5+n], 1.5) })
			note(s...)
		}
	}
	fmt.Printf("%T %x\n", T(0), digest)
}

//go:noinline
func read(b []byte, i int) (uint64, uint64, uint32, uint16, int) {
	return binary.LittleEndian.Uint64(b), binary.BigEndian.Uint64(b[i:]),
		uint32(b[i+3])<<24 | uint32(b[i+2])<<16 | uint32(b[i])<<0 | uint32(b[i+1])<<8,
		binary.BigEndian.Uint16(b[1:]), int(b[i])<<16 | int(b[i+1])<<8
}

//go:noinline
func write(b []byte, v uint64) []byte {
	binary.BigEndian.PutUint64(b, v)
	binary.LittleEndian.PutUint32(b[8:], uint32(v>>12))
	binary.BigEndian.PutUint16(b[12:], uint16(v))
	b = append(b, 0xff, 2, 0x83, 4, 5)
	return binary.LittleEndian.AppendUint64(b, uint64(int64(v)>>3))
}

func main() {
	integers[int8]()
	integers[uint16]()
	integers[int32]()
	integers[uint32]()
	integers[int64]()
	integers[uint64]()
	floats[float32]()
	floats[float64]()
	pointers := make([]*int, 40)
	fill(pointers, new(int), 37)
	array := new([100]int32)
	increment(array)
	try(func() { increment(nil) })
	fmt.Println(pointers[36] == nil, pointers[37] == nil, array[0], array[99], digest)
	b := write(make([]byte, 14), 0x8877665544332211)
	fmt.Printf("%x\n", b)
	fmt.Println(read(b, 11))
}
