// Distributions of durations and sizes, with the buckets of gc's, since exporters choose their own from among them.

package runtime

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// histogram is Float64Histogram of package runtime/metrics. It has one more bound than counts.
type histogram struct {
	counts []uint64
	bounds []float64
}

// Up to 256 ns, and from each later power of two to the next, there are four equal steps.
const (
	shortestStep  = 6 // as a power of two
	stepsPerRange = 4
	durationSteps = 40 * stepsPerRange
)

// durations counts what is too long for any step in its last element.
type durations [durationSteps + 1]atomic.Uint64

func (d *durations) add(nanoseconds int64) {
	units := uint64(max(nanoseconds, 0)) >> shortestStep
	doublings := max(bits.Len64(units)-3, 0)
	d[min(doublings*stepsPerRange+int(units>>doublings), durationSteps)].Add(1)
}

func stepStart(step int) uint64 {
	doublings := max(step/stepsPerRange-1, 0)
	return uint64(step-doublings*stepsPerRange) << doublings << shortestStep
}

func infinity() float64 {
	bits := uint64(0x7ff) << 52
	return *(*float64)(unsafe.Pointer(&bits))
}

// readInto starts with a bucket for negative durations, which stays empty.
func (d *durations) readInto(h *histogram) {
	if h.resize(1 + len(d)) {
		for step := range d {
			h.bounds[1+step] = float64(stepStart(step)) / 1e9
		}
		h.bounds[0] = -infinity()
	}
	h.counts[0] = 0
	for step := range d {
		h.counts[1+step] = d[step].Load()
	}
}

// sizeCounts has a count for each of classSizes, and then one for larger objects.
type sizeCounts [len(classSizes) + 1]uint64

func (s *sizeCounts) readInto(h *histogram) {
	if h.resize(len(s)) {
		h.bounds[0] = 1
		for class, size := range classSizes {
			h.bounds[1+class] = float64(size) + 1
		}
	}
	copy(h.counts, s[:])
}

// resize keeps the room of an earlier reading of the same kind. Otherwise the caller must set all but the last bound.
func (h *histogram) resize(buckets int) (isNew bool) {
	if len(h.counts) == buckets && len(h.bounds) == buckets+1 {
		return false
	}
	*h = histogram{make([]uint64, buckets), make([]float64, buckets+1)}
	h.bounds[buckets] = infinity()
	return true
}
