// Thousands of semaphores and timers at once, in seeded orders. Each wakes its own waiters, and a timer that was put off
// fires at its new time.
package main

import (
	"math/rand"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func semaphores(random *rand.Rand) (wrong int32) {
	type future struct {
		sync.WaitGroup
		isDone atomic.Bool
	}
	futures := make([]future, 5000)
	var all sync.WaitGroup
	for i := range futures {
		futures[i].Add(1)
		for range 1 + random.Intn(3) {
			all.Go(func() {
				if futures[i].Wait(); !futures[i].isDone.Load() {
					atomic.AddInt32(&wrong, 1)
				}
			})
		}
	}
	runtime.Gosched()
	for _, i := range random.Perm(len(futures)) {
		futures[i].isDone.Store(true)
		futures[i].Done()
	}
	all.Wait()
	return wrong
}

func timers(random *rand.Rand) (early int) {
	timers, due := make([]*time.Timer, 2000), make([]time.Time, 2000)
	for i := range timers {
		timers[i] = time.NewTimer(time.Hour)
	}
	for range 5 {
		for _, i := range random.Perm(len(timers)) {
			delay := time.Duration(random.Intn(30_000)) * time.Microsecond
			due[i] = time.Now().Add(delay)
			timers[i].Reset(delay)
		}
	}
	for i, timer := range timers {
		if <-timer.C; time.Now().Before(due[i]) {
			early++
		}
	}
	return early
}

// turnsDuringSleeps counts how many of the busy goroutines get their first turn meanwhile.
func turnsDuringSleeps() int32 {
	runtime.GOMAXPROCS(1)
	var turns atomic.Int32
	for range 1000 {
		go func() {
			for turns.Add(1); ; {
			}
		}()
	}
	for range 5 {
		time.Sleep(time.Millisecond)
	}
	return turns.Load()
}

func main() {
	random := rand.New(rand.NewSource(1))
	println("woken for another semaphore:", semaphores(random))
	println("early timers:", timers(random))
	println("a sleeper waits for all the busy goroutines:", turnsDuringSleeps() > 500)
}
