package main

import "os"

type shape interface{ area() int }

type square struct{ side int }

func (s *square) area() int { return s.side * s.side }

type blob struct{ size int }

//go:noinline
func (b *blob) area() int { return b.size }

func double(s shape) int { return 2 * s.area() }

//go:noinline
func ofSquare(n int) int { return double(&square{n}) }

//go:noinline
func ofBlob(n int) int { return double(&blob{n}) }

func main() {
	println(ofSquare(len(os.Args)), ofBlob(len(os.Args)))
}
