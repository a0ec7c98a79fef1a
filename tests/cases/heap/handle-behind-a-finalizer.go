// A handle that only a dead object with a finalizer still holds must stay the one handle of its value.
package main

import (
	"fmt"
	"runtime"
	"strconv"
	"sync/atomic"
	"unique"
)

type link struct {
	next   *link
	handle unique.Handle[string]
}

type owner struct{ head *link }

//go:noinline
func drop(name string, result chan<- bool) {
	head := &link{handle: unique.Make(name)}
	for range 200_000 {
		head = &link{next: head}
	}
	runtime.SetFinalizer(&owner{head}, func(o *owner) {
		last := o.head
		for last.next != nil {
			last = last.next
		}
		result <- last.handle == unique.Make(name)
	})
}

//go:noinline
func look(name string) { unique.Make(name) }

func main() {
	same := 0
	for round := range 10 {
		name, result := strconv.Itoa(round), make(chan bool, 1)
		drop(name, result)
		var isOver atomic.Bool
		go func() {
			for ; !isOver.Load(); runtime.Gosched() {
				look(name)
			}
		}()
		for len(result) == 0 {
			runtime.GC()
		}
		if isOver.Store(true); <-result {
			same++
		}
	}
	fmt.Println(same)
}
