// The metrics agree with each other and with MemStats, and follow what the program does.
package main

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

type reading map[string]metrics.Value

func read() reading {
	var samples []metrics.Sample
	for _, description := range metrics.All() {
		samples = append(samples, metrics.Sample{Name: description.Name})
	}
	metrics.Read(samples)
	r := reading{}
	for _, sample := range samples {
		r[sample.Name] = sample.Value
	}
	return r
}

// number gives a histogram's total count.
func (r reading) number(name string) (n float64) {
	switch value := r[name]; value.Kind() {
	case metrics.KindUint64:
		return float64(value.Uint64())
	case metrics.KindFloat64:
		return value.Float64()
	}
	for _, count := range r[name].Float64Histogram().Counts {
		n += float64(count)
	}
	return n
}

func (r reading) sumsUp(prefix, total string) bool {
	sum := 0.0
	for name := range r {
		if strings.HasPrefix(name, prefix) && !strings.Contains(name, "/total:") {
			sum += r.number(name)
		}
	}
	return sum > 0 && math.Abs(sum/r.number(total)-1) < 1e-9
}

func (r reading) ofSize(name string, size float64) uint64 {
	h := r[name].Float64Histogram()
	return h.Counts[slices.IndexFunc(h.Buckets, func(bound float64) bool { return bound > size })-1]
}

var held []any

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func main() {
	debug.SetGCPercent(-1)
	before := read()
	var now reading
	grew := func(name string) float64 { return now.number(name) - before.number(name) }

	for range 1000 {
		held = append(held, new([6900]byte))
	}
	held = append(held, new([1 << 17]*int))
	now = read()
	const allocs, frees = "/gc/heap/allocs-by-size:bytes", "/gc/heap/frees-by-size:bytes"
	fmt.Println("allocated", now.ofSize(allocs, 6900)-before.ofSize(allocs, 6900) >= 900, now.ofSize(allocs, 1<<20) > before.ofSize(allocs, 1<<20))
	runtime.GC()
	withPointers := read().number("/gc/scan/heap:bytes")
	held = nil
	runtime.GC()
	now = read()
	fmt.Println("freed", now.ofSize(frees, 6900) >= 900, withPointers-now.number("/gc/scan/heap:bytes") > 1<<19)
	fmt.Println("counts", now.number(allocs) == now.number("/gc/heap/allocs:objects"), now.number(frees) == now.number("/gc/heap/frees:objects"))
	fmt.Println("sums", now.sumsUp("/memory/classes/", "/memory/classes/total:bytes"), now.sumsUp("/cpu/classes/", "/cpu/classes/total:cpu-seconds"),
		now.sumsUp("/gc/scan/", "/gc/scan/total:bytes"))
	fmt.Println("pauses", grew("/gc/cycles/forced:gc-cycles"), grew("/sched/pauses/total/gc:seconds") >= 2,
		grew("/gc/pauses:seconds") == grew("/sched/pauses/stopping/gc:seconds"), grew("/cpu/classes/gc/pause:cpu-seconds") > 0)
	for _, name := range []string{allocs, "/sched/latencies:seconds"} {
		h := now[name].Float64Histogram()
		fmt.Println(len(h.Counts), slices.IsSorted(h.Buckets), h.Buckets[:12], h.Buckets[len(h.Buckets)-3:])
	}

	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	fmt.Println("stats", m.Sys == m.HeapSys+m.StackSys+m.MSpanSys+m.MCacheSys+m.BuckHashSys+m.GCSys+m.OtherSys,
		m.StackInuse > 0, m.MSpanInuse > 0, m.MCacheInuse > 0, m.BySize[0].Size, m.BySize[50].Size, m.BySize[50].Mallocs >= 900)

	before = read()
	var mutex sync.Mutex
	var group sync.WaitGroup
	var pipe [2]int
	syscall.Pipe(pipe[:])
	mutex.Lock()
	for range 200 {
		group.Go(func() { mutex.Lock(); mutex.Unlock() })
	}
	group.Go(func() { syscall.Read(pipe[0], make([]byte, 1)) })
	for now = read(); grew("/sched/goroutines/waiting:goroutines") < 200 || now.number("/sched/goroutines/not-in-go:goroutines") < 1; now = read() {
		time.Sleep(time.Millisecond)
	}
	fmt.Println("goroutines", grew("/sched/goroutines-created:goroutines") >= 201, grew("/sched/goroutines-created:goroutines") < 220,
		now.number("/sched/goroutines/running:goroutines") >= 1, now.number("/sched/threads/total:threads") >= 2)
	time.Sleep(20 * time.Millisecond)
	mutex.Unlock()
	syscall.Write(pipe[1], []byte{1})
	group.Wait()
	runtime.ReadMemStats(&m)
	runtime.GC()
	now = read()
	fmt.Println("waits", grew("/sync/mutex/wait/total:seconds") > 1, grew("/sched/latencies:seconds") > 0,
		grew("/sched/pauses/total/other:seconds") > 0, grew("/cpu/classes/idle:cpu-seconds") > 0, now.number("/cpu/classes/user:cpu-seconds") > 0)

	group.Go(func() {
		for range 3 {
			runtime.SetFinalizer(new([64]byte), func(*[64]byte) {})
			runtime.AddCleanup(new([64]byte), func(int) {}, 0)
		}
	})
	group.Wait()
	for ; grew("/gc/finalizers/executed:finalizers") < 3 || grew("/gc/cleanups/executed:cleanups") < 3; now = read() {
		runtime.GC()
	}
	fmt.Println("due", grew("/gc/finalizers/queued:finalizers"), grew("/gc/cleanups/queued:cleanups"))

	unknown := []metrics.Sample{{Name: "/godebug/non-default-behavior/none:events"}, {Name: "/gc/none:bytes"}, {}}
	metrics.Read(unknown)
	fmt.Println("unknown", unknown[0].Value.Kind(), unknown[1].Value.Kind(), unknown[2].Value.Kind())

	var pinner runtime.Pinner
	fmt.Println(recovered(func() { pinner.Pin(nil) }))
	fmt.Println(recovered(func() { pinner.Pin(1) }))
}
