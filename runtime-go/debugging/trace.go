// Starting, reading and stopping an execution trace, for package runtime/trace. A trace is a series of generations, each
// of which stands by itself and begins with the world stopped.

package runtime

import (
	"internal/trace/tracev2"
	"sync/atomic"
	"unsafe"
)

const (
	traceHeader          = "go 1.26 trace\x00\x00\x00"
	traceGenerationTime  = 1e9
	traceReadingInterval = 5e6
)

var traceReader struct {
	isActive, owesHeader bool // under tracer.lock
	batch                *traceBatch
	generationBegan      int64
	finished             atomic.Uint64 // the last generation that it has passed on
	reading              uint64
}

// StartTrace has the scheduler's and the collector's events kept for ReadTrace. Most programs use package runtime/trace.
func StartTrace() (err error) {
	pauseWorld(func() {
		lock(&tracer.lock)
		defer unlock(&tracer.lock)
		if traceReader.isActive {
			err = errorString("tracing is already enabled")
			return
		}
		if tracer.processors == nil {
			tracer.processors = (*[maxProcessors + 1]tracedProcessor)(permanent(unsafe.Sizeof(*tracer.processors)))
		}
		for i := range tracer.processors {
			tracer.processors[i] = tracedProcessor{traceStream: traceStream{thread: uint64(i + 1)}}
		}
		tracer.session++
		traceReader.isActive, traceReader.owesHeader, traceReader.reading = true, true, tracer.generation
		beginTraceGeneration()
		tracer.isOn, traceHook = true, recordTraceEvent
	})
	return err
}

func beginTraceGeneration() {
	tracer.beginGeneration()
	traceReader.generationBegan = tracer.now
	recordStatuses()
}

// endTraceGeneration gives the number of the one that it ended, or 0.
func endTraceGeneration(stops bool) (ended uint64) {
	pauseWorld(func() {
		lock(&tracer.lock)
		defer unlock(&tracer.lock)
		if !tracer.isOn {
			return
		}
		own := ownTracedProcessor()
		for i := range tracer.processors {
			if tp := &tracer.processors[i]; tp != own {
				tp.stopInSyscall()
			}
			tracer.flush(&tracer.processors[i].traceStream)
		}
		tracer.endGeneration()
		if ended = tracer.generation; stops {
			tracer.isOn, traceHook = false, nil
		} else {
			beginTraceGeneration()
		}
	})
	return ended
}

// traceAdvance returns when the reader has had all that came before.
func traceAdvance(stops bool) {
	for ended := endTraceGeneration(stops); traceReader.finished.Load() < ended; {
		sleepOutsideBubble(traceReadingInterval / 5)
	}
}

func sleepOutsideBubble(duration int64) {
	self := getg()
	bubble := self.bubble
	self.bubble = nil
	timeSleep(duration)
	self.bubble = bubble
}

// StopTrace returns when all of the trace has been read.
func StopTrace() { traceAdvance(true) }

// ReadTrace waits for the next part of the trace, which is valid until the next call. It gives nil at the end.
func ReadTrace() []byte {
	r := &traceReader
	for {
		lock(&tracer.lock)
		if b := r.batch; b != nil {
			if b.end-b.start == 1 {
				r.reading++
			}
			r.batch, b.next, tracer.free = nil, tracer.free, b
		}
		if r.batch = tracer.full; r.batch != nil && !r.owesHeader {
			tracer.full = r.batch.next
		}
		r.isActive = tracer.isOn || r.batch != nil
		isActive, owesHeader, batch := r.isActive, r.owesHeader, r.batch
		if r.owesHeader = false; owesHeader {
			r.batch = nil
		}
		r.finished.Store(r.reading)
		unlock(&tracer.lock)
		switch {
		case owesHeader:
			return []byte(traceHeader)
		case batch != nil:
			return batch.bytes[batch.start:batch.end]
		case !isActive:
			return nil
		case nanotime()-r.generationBegan >= traceGenerationTime:
			endTraceGeneration(false)
		default:
			sleepOutsideBubble(traceReadingInterval)
		}
	}
}

func traceClockNow() uint64 { return uint64(nanotime()) }

//go:linkname traceTaskCreate runtime/trace.userTaskCreate
func traceTaskCreate(id, parent uint64, name string) {
	recordUserEvent(tracev2.EvUserTaskBegin, []uint64{id, parent}, name)
}

//go:linkname traceTaskEnd runtime/trace.userTaskEnd
func traceTaskEnd(id uint64) { recordUserEvent(tracev2.EvUserTaskEnd, []uint64{id}) }

//go:linkname traceRegion runtime/trace.userRegion
func traceRegion(task, isEnd uint64, name string) {
	if isEnd == 0 {
		recordUserEvent(tracev2.EvUserRegionBegin, []uint64{task}, name)
	} else {
		recordUserEvent(tracev2.EvUserRegionEnd, []uint64{task}, name)
	}
}

//go:linkname traceLog runtime/trace.userLog
func traceLog(task uint64, category, message string) {
	recordUserEvent(tracev2.EvUserLog, []uint64{task}, category, message)
}

//go:linkname traceClockRate runtime/trace.runtime_traceClockUnitsPerSecond
func traceClockRate() uint64 { return 1e9 }

//go:linkname traceRead runtime/trace.runtime_readTrace
func traceRead() []byte { return ReadTrace() }
