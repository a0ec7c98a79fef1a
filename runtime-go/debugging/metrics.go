// The values of package runtime/metrics. docs/linknames.md says where their meanings differ from gc's.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// The kinds, metricSample and metricDescription are those of the package.
const (
	metricIsUnknown = iota
	metricIsCount
	metricIsFloat
	metricIsHistogram
)

type metricSample struct {
	name      string
	kind      int
	scalar    uint64
	histogram *histogram
}

type metricDescription struct {
	name, text   string
	kind         int
	isCumulative bool
}

//go:linkname describedMetrics runtime/metrics.All
func describedMetrics() []metricDescription

var godebugMetrics struct {
	lock    mutex
	readers map[string]func() uint64
}

//go:linkname registerMetric internal/godebug.registerMetric
func registerMetric(name string, read func() uint64) {
	lock(&godebugMetrics.lock)
	if godebugMetrics.readers == nil {
		godebugMetrics.readers = map[string]func() uint64{}
	}
	godebugMetrics.readers[name] = read
	unlock(&godebugMetrics.lock)
}

// readGodebugMetric counts the uses of a setting. One that was never used has not registered.
func readGodebugMetric(name string) (count uint64, ok bool) {
	lock(&godebugMetrics.lock)
	read := godebugMetrics.readers[name]
	unlock(&godebugMetrics.lock)
	if read != nil {
		return read(), true
	}
	if group, _ := cut(name[min(len(name), 1):], '/'); group == "godebug" {
		for _, description := range describedMetrics() {
			ok = ok || description.name == name
		}
	}
	return 0, ok
}

// A metricReading takes each group of figures once, and only if it is asked for, so that the figures agree.
type metricReading struct {
	hasMemory, hasCPU, hasStates bool
	memoryFigures                memoryFigures
	cpuClasses                   cpuClasses
	goroutineStates              [gDead + 1]uint64
}

func (r *metricReading) memory() *memoryFigures {
	if !r.hasMemory {
		r.hasMemory = true
		r.memoryFigures.read()
	}
	return &r.memoryFigures
}

func (r *metricReading) cpu() cpuClasses {
	if !r.hasCPU {
		r.hasCPU, r.cpuClasses = true, readCPUClasses()
	}
	return r.cpuClasses
}

func (r *metricReading) goroutinesThatAre(status uint32) uint64 {
	if !r.hasStates {
		r.hasStates = true
		lock(&goroutines.lock)
		all := goroutines.all
		unlock(&goroutines.lock)
		for _, gp := range all {
			if !gp.isSystem {
				r.goroutineStates[atomic.LoadUint32(&gp.status)]++
			}
		}
	}
	return r.goroutineStates[status]
}

func (r *metricReading) count(name string) (value uint64, ok bool) {
	switch name {
	case "/cgo/go-to-c-calls:calls":
		value = uint64(NumCgoCall())
	case "/gc/cleanups/executed:cleanups":
		value = dueCleanups.executed.Load()
	case "/gc/cleanups/queued:cleanups":
		value = dueCleanups.queued.Load()
	case "/gc/finalizers/executed:finalizers":
		value = dueFinalizers.executed.Load()
	case "/gc/finalizers/queued:finalizers":
		value = dueFinalizers.queued.Load()
	case "/gc/cycles/automatic:gc-cycles":
		value = r.memory().cycles - r.memory().forcedCycles
	case "/gc/cycles/forced:gc-cycles":
		value = r.memory().forcedCycles
	case "/gc/cycles/total:gc-cycles":
		value = r.memory().cycles
	case "/gc/gogc:percent":
		value = uint64(pacer.percent)
	case "/gc/gomemlimit:bytes":
		value = uint64(pacer.memoryLimit)
	case "/gc/heap/allocs:bytes":
		value = r.memory().objectBytes + r.memory().freedBytes
	case "/gc/heap/allocs:objects":
		value = r.memory().objects + r.memory().freedObjects
	case "/gc/heap/frees:bytes":
		value = r.memory().freedBytes
	case "/gc/heap/frees:objects":
		value = r.memory().freedObjects
	case "/gc/heap/goal:bytes":
		value = uint64(pacer.goal)
	case "/gc/heap/live:bytes":
		value = uint64(pacer.old)
	case "/gc/heap/objects:objects":
		value = r.memory().objects
	case "/gc/limiter/last-enabled:gc-cycle":
		value = uint64(history.lastOverLimit)
	case "/gc/scan/globals:bytes":
		value = r.memory().scannedGlobals
	case "/gc/scan/heap:bytes":
		value = r.memory().scannable
	case "/gc/scan/stack:bytes":
		value = r.memory().scannedStacks
	case "/gc/scan/total:bytes":
		value = r.memory().scannedGlobals + r.memory().scannable + r.memory().scannedStacks
	case "/gc/stack/starting-size:bytes":
		value = firstReach
	case "/memory/classes/heap/free:bytes":
		value = r.memory().free
	case "/memory/classes/heap/objects:bytes":
		value = r.memory().objectBytes
	case "/memory/classes/heap/released:bytes":
		value = r.memory().released
	case "/memory/classes/heap/stacks:bytes":
		value = r.memory().stacks
	case "/memory/classes/heap/unused:bytes":
		value = r.memory().unused
	case "/memory/classes/metadata/mcache/inuse:bytes":
		value = r.memory().caches
	case "/memory/classes/metadata/mspan/free:bytes":
		value = r.memory().spareSpanRecords
	case "/memory/classes/metadata/mspan/inuse:bytes":
		value = r.memory().spanRecords
	case "/memory/classes/metadata/other:bytes":
		value = r.memory().otherRecords
	case "/memory/classes/total:bytes":
		value = r.memory().total()
	case "/sched/gomaxprocs:threads":
		value = uint64(sched.count)
	case "/sched/goroutines-created:goroutines":
		value = goroutinesCreated()
	case "/sched/goroutines/not-in-go:goroutines":
		value = r.goroutinesThatAre(gInSyscall)
	case "/sched/goroutines/runnable:goroutines":
		value = r.goroutinesThatAre(gRunnable)
	case "/sched/goroutines/running:goroutines":
		value = min(r.goroutinesThatAre(gRunning), uint64(sched.count))
	case "/sched/goroutines/waiting:goroutines":
		value = r.goroutinesThatAre(gWaiting)
	case "/sched/goroutines:goroutines":
		value = uint64(NumGoroutine())
	case "/sched/threads/total:threads":
		value = uint64(sched.threadCount)
	case "/gc/heap/tiny/allocs:objects", "/memory/classes/metadata/mcache/free:bytes", "/memory/classes/os-stacks:bytes",
		"/memory/classes/other:bytes", "/memory/classes/profiling/buckets:bytes":
		// This runtime has no such memory.
	default:
		return readGodebugMetric(name)
	}
	return value, true
}

func (r *metricReading) nanoseconds(name string) (value int64, ok bool) {
	switch name {
	case "/cpu/classes/gc/pause:cpu-seconds":
		value = r.cpu().paused
	case "/cpu/classes/gc/mark/assist:cpu-seconds":
		value = r.cpu().assisting
	case "/cpu/classes/gc/mark/idle:cpu-seconds":
		value = r.cpu().background
	case "/cpu/classes/gc/total:cpu-seconds":
		value = r.cpu().collecting()
	case "/cpu/classes/scavenge/background:cpu-seconds", "/cpu/classes/scavenge/total:cpu-seconds":
		value = r.cpu().releasing
	case "/cpu/classes/idle:cpu-seconds":
		value = r.cpu().idle
	case "/cpu/classes/user:cpu-seconds":
		value = r.cpu().user
	case "/cpu/classes/total:cpu-seconds":
		value = r.cpu().collecting() + r.cpu().releasing + r.cpu().idle + r.cpu().user
	case "/sync/mutex/wait/total:seconds":
		value = timeWaitedForLocks()
	case "/cpu/classes/gc/mark/dedicated:cpu-seconds", "/cpu/classes/scavenge/assist:cpu-seconds":
		// No processor is set aside for marking, and giving memory back is counted as one class.
	default:
		return 0, false
	}
	return value, true
}

func (r *metricReading) distribution(name string) interface{ readInto(*histogram) } {
	switch name {
	case "/gc/heap/allocs-by-size:bytes":
		return &r.memory().allocatedBySize
	case "/gc/heap/frees-by-size:bytes":
		return &r.memory().freedBySize
	case "/sched/latencies:seconds":
		return &queueTimes
	case "/sched/pauses/stopping/gc:seconds":
		return &collectorPauses.stopping
	case "/sched/pauses/total/gc:seconds", "/gc/pauses:seconds":
		return &collectorPauses.total
	case "/sched/pauses/stopping/other:seconds":
		return &otherPauses.stopping
	case "/sched/pauses/total/other:seconds":
		return &otherPauses.total
	}
	return nil
}

func (r *metricReading) fill(sample *metricSample) {
	if count, ok := r.count(sample.name); ok {
		sample.kind, sample.scalar = metricIsCount, count
	} else if nanoseconds, ok := r.nanoseconds(sample.name); ok {
		sample.kind, sample.scalar = metricIsFloat, floatBits(float64(nanoseconds)/1e9)
	} else if distribution := r.distribution(sample.name); distribution != nil {
		if sample.kind = metricIsHistogram; sample.histogram == nil {
			sample.histogram = new(histogram)
		}
		distribution.readInto(sample.histogram)
	} else {
		sample.kind = metricIsUnknown
	}
}

//go:linkname readMetrics runtime/metrics.runtime_readMetrics
func readMetrics(first *metricSample, count, _ int) {
	reading := onStack(&metricReading{})
	samples := unsafe.Slice(first, count)
	for i := range samples {
		reading.fill(&samples[i])
	}
}

// metricNames is for the package's tests.
//
//go:linkname metricNames runtime/metrics_test.runtime_readMetricNames
func metricNames() (names []string) {
	var reading metricReading
	for _, description := range describedMetrics() {
		sample := metricSample{name: description.name}
		if reading.fill(&sample); sample.kind != metricIsUnknown {
			names = append(names, sample.name)
		}
	}
	return names
}
