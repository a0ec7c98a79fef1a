// A call of runtime.GC frees what its caller has just done with, even while another goroutine drives the collection too.
package main

import (
	"fmt"
	"runtime"
	"weak"
)

type node struct {
	next *node
	a, b int
}

var ballast *node

//go:noinline
func survives() bool {
	strong := new(node)
	w := weak.Make(strong)
	runtime.GC()
	if w.Value() != strong {
		panic("freed while in use")
	}
	runtime.GC()
	return w.Value() != nil
}

func main() {
	for range 20_000 {
		ballast = &node{next: ballast}
	}
	go func() {
		for {
			runtime.GC()
		}
	}()
	survivors := 0
	for range 200 {
		if survives() {
			survivors++
		}
	}
	fmt.Println("survivors:", survivors)
}
