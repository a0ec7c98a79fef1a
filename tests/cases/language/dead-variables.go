// What a frame has done with can be collected, and what it still needs cannot.
package main

import (
	"runtime"
	"time"
	"weak"
)

type big struct{ words [8]*int }

type holder struct {
	items [2]*big
	next  *holder
}

//go:noinline
func fresh() (*big, weak.Pointer[big]) {
	b := new(big)
	return b, weak.Make(b)
}

//go:noinline
func isAlive(w weak.Pointer[big]) bool {
	runtime.GC()
	return w.Value() != nil
}

//go:noinline
func use(b *big) { runtime.KeepAlive(b) }

func inRegister() {
	b, w := fresh()
	before := isAlive(w)
	use(b)
	println("register", before, isAlive(w))
}

//go:noinline
func follow(h *holder, w weak.Pointer[big]) {
	before := isAlive(w)
	use(h.next.items[1])
	println("through a pointer", before, isAlive(w))
}

func inCallersLocal() {
	b, w := fresh()
	inner := holder{items: [2]*big{1: b}}
	follow(&holder{next: &inner}, w)
}

func inBlockedGoroutine() {
	work, done := make(chan *big), make(chan bool)
	go func() {
		for b := range work {
			use(b)
			done <- true
		}
	}()
	b, w := fresh()
	work <- b
	<-done
	for isAlive(w) {
		runtime.Gosched()
	}
	println("blocked goroutine lets go")
}

func inResultAfterPanic() (result [2]*big, w weak.Pointer[big]) {
	defer func() { recover() }()
	result[0], w = fresh()
	panic(isAlive(w))
}

func inSmallMap() {
	b, w := fresh()
	m := map[int]*big{1: b}
	before := isAlive(w)
	for i := range 20 {
		m[i+2] = nil
	}
	grown := isAlive(w)
	use(m[1])
	println("map", before, grown, isAlive(w))
}

func inTimers() {
	kept, lost := time.NewTicker(time.Millisecond).C, weak.Make(time.NewTicker(time.Hour))
	runtime.GC()
	<-kept
	<-kept
	println("ticker", lost.Value() != nil)
}

func main() {
	inRegister()
	inCallersLocal()
	inBlockedGoroutine()
	result, w := inResultAfterPanic()
	println("result", isAlive(w))
	runtime.KeepAlive(result)
	inSmallMap()
	inTimers()
}
