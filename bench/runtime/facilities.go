// Uses one facility of the runtime some number of times at once, and prints how many nanoseconds that took.
// Usage: facilities NAME FACTOR, where the count is the factor times the usual one. Without arguments it lists the names.
package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"maps"
	"os"
	"reflect"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unique"
	"weak"
)

type facility struct {
	usual int
	use   func(n int)
}

var facilities = map[string]facility{
	"channel-waiters":   {10_000, channelWaiters},
	"cleanups":          {50_000, cleanups},
	"cond-waiters":      {10_000, condWaiters},
	"coroutines":        {10_000, coroutines},
	"deadlines":         {20_000, deadlines},
	"deferred-calls":    {200_000, deferredCalls},
	"finalizers":        {50_000, finalizers},
	"goroutine-profile": {5_000, func(n int) { whileParked(n, writeProfile) }},
	"goroutine-stacks":  {5_000, func(n int) { whileParked(n, func() { runtime.Stack(make([]byte, 400*n), true) }) }},
	"goroutine-trees":   {20_000, goroutineTree},
	"large-objects":     {500, largeObjects},
	"live-objects":      {500_000, liveObjects},
	"locked-threads":    {100, lockedThreads},
	"metrics":           {10_000, func(n int) { whileParked(n, readMetrics) }},
	"mutex-waiters":     {10_000, mutexWaiters},
	"pinned-objects":    {50_000, pinnedObjects},
	"pipes":             {400, pipes},
	"pooled-objects":    {200_000, pooledObjects},
	"scattered-stores":  {200_000, scatteredStores},
	"select-cases":      {2_000, selectCases},
	"select-waiters":    {10_000, selectWaiters},
	"short-calls":       {1_000, shortCalls},
	"sleepers":          {10_000, func(n int) { together(n, func(int) { time.Sleep(time.Millisecond) }, func() {}) }},
	"stack-depth":       {200_000, func(n int) { descend(n) }},
	"system-calls":      {100, systemCalls},
	"timers":            {50_000, timers},
	"types":             {2_000, types},
	"unique-values":     {50_000, uniqueValues},
	"wait-groups":       {10_000, waitGroups},
	"weak-pointers":     {50_000, weakPointers},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// together starts n goroutines, calls release once all have begun, and waits for their end.
func together(n int, wait func(i int), release func()) {
	var started, ended sync.WaitGroup
	started.Add(n)
	for i := range n {
		ended.Go(func() { started.Done(); wait(i) })
	}
	started.Wait()
	release()
	ended.Wait()
}

func whileParked(n int, do func()) {
	gate := make(chan bool)
	together(n, func(int) { <-gate }, func() { do(); close(gate) })
}

func writeProfile() { must(0, pprof.Lookup("goroutine").WriteTo(io.Discard, 0)) }

func readMetrics() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/sched/goroutines:goroutines"}}
	for range 1000 {
		metrics.Read(samples)
	}
}

func channelWaiters(n int) {
	values := make(chan int)
	together(n, func(int) { <-values }, func() {
		for i := range n {
			values <- i
		}
	})
}

func selectWaiters(n int) {
	never, own := make(chan bool), make([]chan bool, n)
	for i := range own {
		own[i] = make(chan bool)
	}
	together(n, func(i int) {
		select {
		case <-never:
		case <-own[i]:
		}
	}, func() {
		for _, c := range slices.Backward(own) {
			close(c)
		}
	})
}

func selectCases(n int) {
	cases := make([]reflect.SelectCase, n)
	for i := range cases {
		cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(make(chan int))}
	}
	for i := range 20 {
		go cases[i].Chan.Send(reflect.ValueOf(i))
		reflect.Select(cases)
	}
}

func mutexWaiters(n int) {
	var mutex sync.Mutex
	mutex.Lock()
	together(n, func(int) { mutex.Lock(); mutex.Unlock() }, mutex.Unlock)
}

func condWaiters(n int) {
	cond, tokens := sync.NewCond(new(sync.Mutex)), 0
	together(n, func(int) {
		for cond.L.Lock(); tokens == 0; {
			cond.Wait()
		}
		tokens--
		cond.L.Unlock()
	}, func() {
		for range n {
			cond.L.Lock()
			tokens++
			cond.L.Unlock()
			cond.Signal()
		}
	})
}

func waitGroups(n int) {
	groups := make([]sync.WaitGroup, n)
	for i := range groups {
		groups[i].Add(1)
	}
	together(n, func(i int) { groups[i].Wait() }, func() {
		for i := range groups {
			groups[n-1-i].Done()
		}
	})
}

func coroutines(n int) {
	for range n {
		next, stop := iter.Pull(slices.Values([]int{1, 2, 3}))
		next()
		defer stop()
	}
}

func lockedThreads(n int) {
	gate := make(chan bool)
	together(n, func(int) { runtime.LockOSThread(); <-gate }, func() { close(gate) })
}

func systemCalls(n int) {
	var ends [2]int
	must(0, syscall.Pipe(ends[:]))
	together(n, func(int) { must(syscall.Read(ends[0], make([]byte, 1))) }, func() { must(syscall.Write(ends[1], make([]byte, n))) })
}

// shortCalls each block for a moment.
func shortCalls(n int) {
	together(100, func(int) {
		for range n / 100 {
			syscall.Nanosleep(&syscall.Timespec{Nsec: 200_000}, nil)
		}
	}, func() {})
}

func goroutineTree(n int) {
	if n > 1 {
		var children sync.WaitGroup
		children.Go(func() { goroutineTree(n / 2) })
		children.Go(func() { goroutineTree(n - n/2) })
		children.Wait()
	}
}

func pipes(n int) {
	readers, writers := make([]*os.File, n), make([]*os.File, n)
	for i := range n {
		var err error
		readers[i], writers[i], err = os.Pipe()
		must(0, err)
	}
	together(n, func(i int) { must(io.ReadAll(readers[i])) }, func() {
		for _, w := range writers {
			must(0, w.Close())
		}
	})
}

func timers(n int) {
	var fired sync.WaitGroup
	fired.Add(n)
	all := make([]*time.Timer, n)
	for i := range all {
		all[i] = time.AfterFunc(time.Hour+time.Duration(i*7919%n), fired.Done)
	}
	for _, t := range all {
		t.Reset(time.Millisecond)
	}
	fired.Wait()
}

func deadlines(n int) {
	for range n {
		_, cancel := context.WithTimeout(context.Background(), time.Hour)
		defer cancel()
	}
}

type object struct {
	next  *object
	value [3]int
}

// withObjects keeps n objects through one collection, and drops them before a second.
func withObjects(n int, each func(*object)) {
	all := make([]*object, n)
	for i := range all {
		all[i] = new(object)
		each(all[i])
	}
	runtime.GC()
	clear(all)
	runtime.GC()
}

func liveObjects(n int) { withObjects(n, func(*object) {}) }

func finalizers(n int) { withObjects(n, func(o *object) { runtime.SetFinalizer(o, func(*object) {}) }) }

func cleanups(n int) { withObjects(n, func(o *object) { runtime.AddCleanup(o, func(int) {}, 0) }) }

func weakPointers(n int) {
	var all []weak.Pointer[object]
	withObjects(n, func(o *object) { all = append(all, weak.Make(o)) })
	runtime.KeepAlive(all)
}

func uniqueValues(n int) {
	var all []unique.Handle[int]
	withObjects(n, func(*object) { all = append(all, unique.Make(len(all))) })
	runtime.KeepAlive(all)
}

func pinnedObjects(n int) {
	var pinner runtime.Pinner
	withObjects(n, func(o *object) { pinner.Pin(o) })
	pinner.Unpin()
}

func pooledObjects(n int) {
	var pool sync.Pool
	withObjects(n, func(o *object) { pool.Put(o) })
}

func scatteredStores(n int) {
	all := make([]*object, n)
	for i := range 5 * n {
		all[i*7919%n] = new(object)
	}
}

// largeObjects leaves holes that are too small for what comes next.
func largeObjects(n int) {
	all := make([][]byte, 2*n)
	for i := range all {
		all[i] = make([]byte, 40<<10)
	}
	for i := range n {
		all[2*i] = nil
	}
	runtime.GC()
	for i := range n {
		all[2*i] = make([]byte, 200<<10)
	}
}

func types(n int) {
	for i := range n {
		reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F" + strconv.Itoa(i), Type: reflect.TypeFor[*int]()}}))
	}
}

func deferredCalls(n int) {
	for i := range n {
		defer func() { n -= i }()
	}
}

func descend(depth int) int {
	if depth == 0 {
		runtime.GC()
		return 0
	}
	return descend(depth-1) ^ depth
}

func main() {
	if len(os.Args) == 1 {
		for _, name := range slices.Sorted(maps.Keys(facilities)) {
			fmt.Println(name, facilities[name].usual)
		}
		return
	}
	chosen, start := facilities[os.Args[1]], time.Now()
	chosen.use(chosen.usual * must(strconv.Atoi(os.Args[2])))
	fmt.Println(time.Since(start).Nanoseconds())
}
