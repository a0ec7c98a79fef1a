// The values of package runtime/metrics. Any other name reads as unsupported.

package runtime

import "unsafe"

type metricSample struct {
	name    string
	kind    int
	scalar  uint64
	pointer unsafe.Pointer
}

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

func readMetric(name string, stats *MemStats) (value uint64, ok bool) {
	if group, _ := cut(name[min(len(name), 1):], '/'); group == "godebug" {
		lock(&godebugMetrics.lock)
		read := godebugMetrics.readers[name]
		unlock(&godebugMetrics.lock)
		if read == nil {
			return 0, true
		}
		return read(), true
	}
	value, ok = map[string]uint64{
		"/gc/cycles/automatic:gc-cycles":      uint64(stats.NumGC - stats.NumForcedGC),
		"/gc/cycles/forced:gc-cycles":         uint64(stats.NumForcedGC),
		"/gc/cycles/total:gc-cycles":          uint64(stats.NumGC),
		"/gc/gogc:percent":                    uint64(collector.percent),
		"/gc/gomemlimit:bytes":                uint64(collector.memoryLimit),
		"/gc/heap/allocs:bytes":               stats.TotalAlloc,
		"/gc/heap/allocs:objects":             stats.Mallocs,
		"/gc/heap/frees:bytes":                stats.TotalAlloc - stats.Alloc,
		"/gc/heap/frees:objects":              stats.Frees,
		"/gc/heap/goal:bytes":                 stats.NextGC,
		"/gc/heap/live:bytes":                 uint64(collector.live),
		"/gc/heap/objects:objects":            stats.HeapObjects,
		"/memory/classes/heap/objects:bytes":  stats.HeapAlloc,
		"/memory/classes/heap/released:bytes": stats.HeapReleased,
		"/memory/classes/total:bytes":         stats.Sys,
		"/sched/gomaxprocs:threads":           uint64(sched.count),
		"/sched/goroutines:goroutines":        uint64(NumGoroutine()),
	}[name]
	return value, ok
}

//go:linkname readMetrics runtime/metrics.runtime_readMetrics
func readMetrics(first *metricSample, count, _ int) {
	const kindUint64 = 1
	var stats MemStats
	ReadMemStats(&stats)
	samples := unsafe.Slice(first, count)
	for i, sample := range samples {
		samples[i] = metricSample{name: sample.name}
		if value, ok := readMetric(sample.name, &stats); ok {
			samples[i].kind, samples[i].scalar = kindUint64, value
		}
	}
}
