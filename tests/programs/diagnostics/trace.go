// Takes a trace of goroutines, coroutines, system calls and collections, over several generations.
package main

import (
	"context"
	"iter"
	"os"
	"runtime"
	"runtime/trace"
	"slices"
	"sync"
	"syscall"
	"time"
)

var kept [][]*int

func work(ctx context.Context, jobs <-chan int) {
	for n := range jobs {
		trace.WithRegion(ctx, "job", func() {
			row := make([]*int, 2000)
			for i := range row {
				row[i] = new(n)
			}
			kept[n%len(kept)] = row
			next, stop := iter.Pull(slices.Values(row))
			next()
			stop()
			if n%500 == 0 {
				syscall.Nanosleep(&syscall.Timespec{Nsec: 20e6}, nil)
				trace.Logf(ctx, "progress", "job %d", n)
			}
		})
	}
}

func main() {
	kept = make([][]*int, 400)
	go func() { select {} }()
	for _, name := range os.Args[1:] {
		file, _ := os.Create(name)
		trace.Start(file)
		ctx, task := trace.NewTask(context.Background(), "batch")
		jobs := make(chan int)
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(func() { work(ctx, jobs) })
		}
		for n, start := 0, time.Now(); time.Since(start) < 1200*time.Millisecond; n++ {
			if jobs <- n; n == 100 {
				runtime.GOMAXPROCS(3)
			}
		}
		close(jobs)
		workers.Wait()
		runtime.GC()
		task.End()
		trace.Stop()
	}
}
