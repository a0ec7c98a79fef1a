// A copy of an array keeps its values when the original changes, however the two are passed and returned.
package main

import "fmt"

type set [8]uint32

func (s set) at(i int) uint32 { return s[i] }

func build(n int) (s set, ok bool) {
	for i := range n {
		if i == 8 {
			return s, false
		}
		s[i] = uint32(i + n)
	}
	return s, true
}

//go:noinline
func changedInLoop(n int) (sum uint32) {
	original, _ := build(n)
	var copied set
	for i := range n {
		if i%2 == 0 {
			copied = original
		}
		original[(i+1)%8] += 100
		sum = sum*3 + copied.at((i+1)%8) + original.at(i%8)
	}
	return sum
}

//go:noinline
func shifted(n int) (bytes [8]byte) {
	var own [8]byte
	for i := range n {
		own[i] = byte(i + 1)
	}
	head := *(*[6]byte)(own[:])
	*(*[6]byte)(own[n-7:]) = head
	for i := range n {
		bytes[i] = own[i]
	}
	return bytes
}

//go:noinline
func ofParameter(s set, i int) uint32 {
	before := s
	s[i]++
	return before[i]*1000 + s[i]
}

func main() {
	s, ok := build(9)
	fmt.Println(s, ok, changedInLoop(5), changedInLoop(9), shifted(8), ofParameter(s, 3), s[3])
}
