// Allocates in a heap of an awkward kind, and prints the median of the collector's pauses in seconds.
// Usage: pauses mapped|shapes
package main

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"
)

var kept any

// inMappedHeap has 8 GB of arrays of pointers, which are hardly touched.
func inMappedHeap() {
	debug.SetGCPercent(-1)
	arrays := make([][]*[8]int, 512)
	for i := range arrays {
		arrays[i] = make([]*[8]int, 2<<20)
	}
	debug.SetGCPercent(1)
	for i := range 40_000_000 {
		if object := new([8]int); i%64 == 0 {
			arrays[i/64%len(arrays)][0] = object
		} else {
			kept = object
		}
	}
	kept = arrays
}

// withShapes allocates objects of 3,000 different layouts on 64 processors.
func withShapes() {
	const processors = 64
	runtime.GOMAXPROCS(processors)
	shapes := make([]reflect.Type, 3000)
	for i := range shapes {
		fields := make([]reflect.StructField, 12)
		for bit := range fields {
			fields[bit] = reflect.StructField{Name: "F" + strconv.Itoa(bit), Type: reflect.TypeFor[int]()}
			if i>>bit&1 != 0 {
				fields[bit].Type = reflect.TypeFor[*int]()
			}
		}
		shapes[i] = reflect.StructOf(fields)
	}
	var workers sync.WaitGroup
	for range processors {
		workers.Go(func() {
			for i := range 300_000 {
				reflect.New(shapes[i%len(shapes)])
			}
		})
	}
	workers.Wait()
}

func main() {
	map[string]func(){"mapped": inMappedHeap, "shapes": withShapes}[os.Args[1]]()
	samples := []metrics.Sample{{Name: "/sched/pauses/total/gc:seconds"}}
	metrics.Read(samples)
	pauses := samples[0].Value.Float64Histogram()
	var total, seen uint64
	for _, count := range pauses.Counts {
		total += count
	}
	for i, count := range pauses.Counts {
		if seen += count; 2*seen > total {
			fmt.Println(pauses.Buckets[i+1])
			return
		}
	}
}
