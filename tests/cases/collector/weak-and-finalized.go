// Weak pointers, cleanups, finalizers and tickers while collections run beside the program.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"
)

type item struct {
	id    int
	child *int
}

func newItem(id int) *item { return &item{id, &id} }

func settle(done func() bool) bool {
	for range 100 {
		if runtime.GC(); done() {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}

func main() {
	const workers, each = 4, 5000
	var wrong, cleaned, finalized, tickersFreed atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			var pointers [256]weak.Pointer[item]
			var kept [16]*item
			for id := range each {
				p := newItem(id)
				pointers[id%len(pointers)] = weak.Make(p)
				runtime.AddCleanup(p, func(int) { cleaned.Add(1) }, 0)
				runtime.SetFinalizer(newItem(id), func(p *item) {
					if finalized.Add(1); *p.child != p.id {
						wrong.Add(1)
					}
				})
				// What a weak pointer gives back must stay whole, and keep its identity.
				older := pointers[id*7%len(pointers)]
				if revived := older.Value(); revived != nil {
					if kept[id%len(kept)] = revived; weak.Make(revived) != older {
						wrong.Add(1)
					}
				}
				for _, k := range kept {
					if k != nil && *k.child != k.id {
						wrong.Add(1)
					}
				}
			}
		})
	}
	for range 200 {
		runtime.AddCleanup(time.NewTicker(time.Hour), func(int) { tickersFreed.Add(1) }, 0)
	}
	// Nothing but the waiting goroutine knows of this timer.
	group.Go(func() { <-time.After(50 * time.Millisecond) })
	group.Wait()
	const nearlyAll = workers*each - 50
	fmt.Println("cleaned:", settle(func() bool { return cleaned.Load() >= nearlyAll }))
	fmt.Println("finalized:", settle(func() bool { return finalized.Load() >= nearlyAll }))
	fmt.Println("tickers freed:", settle(func() bool { return tickersFreed.Load() >= 195 }))
	fmt.Println("wrong:", wrong.Load())
}
