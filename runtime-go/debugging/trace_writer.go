// Writes an execution trace in the format of package internal/trace/tracev2. It allocates nothing from the heap, since the
// scheduler calls it. All of it needs tracer.lock.

package runtime

import (
	"internal/trace/tracev2"
	"unsafe"
)

const (
	traceBatchSize = 60 << 10
	// Room for the header, which is written last, and for the largest event or string.
	traceHeaderRoom  = 48
	longestTraceText = 1 << 10
	largestTraceItem = longestTraceText + deepestProfiledStack*2*4*10
	noTraceThread    = ^uint64(0)
)

type traceBatch struct {
	next       *traceBatch
	start, end int
	began      int64
	bytes      [traceBatchSize]byte
}

// A traceStream is the events of one processor, or the table of strings or of stacks.
type traceStream struct {
	batch  *traceBatch
	last   int64
	thread uint64
	table  tracev2.EventType
}

// A traceID remembers the number that a string or a stack has in the present generation.
type traceID struct {
	hash, generation, id uint64
}

type traceWriter struct {
	generation         uint64
	now                int64
	strings, stacks    traceStream
	lastID             uint64
	ids                *[1 << 14]traceID
	full, newest, free *traceBatch
}

func (b *traceBatch) put(numbers ...uint64) {
	for _, n := range numbers {
		for ; n >= 0x80; n >>= 7 {
			b.bytes[b.end] = byte(n) | 0x80
			b.end++
		}
		b.bytes[b.end] = byte(n)
		b.end++
	}
}

func (w *traceWriter) newBatch() *traceBatch {
	b := w.free
	if b == nil {
		b = (*traceBatch)(unsafe.Pointer(reserve(unsafe.Sizeof(*b))))
	}
	w.free = b.next
	b.next, b.start, b.end, b.began = nil, traceHeaderRoom, traceHeaderRoom, w.now
	return b
}

func (w *traceWriter) publish(b *traceBatch) {
	if w.full == nil {
		w.full = b
	} else {
		w.newest.next = b
	}
	w.newest = b
}

func (w *traceWriter) flush(s *traceStream) {
	b := s.batch
	if b == nil {
		return
	}
	end := b.end
	b.end = 0
	b.put(uint64(tracev2.EvEventBatch), w.generation, s.thread, uint64(b.began), uint64(end-b.start))
	b.start -= b.end
	copy(b.bytes[b.start:], b.bytes[:b.end])
	s.batch, b.end = nil, end
	w.publish(b)
}

// roomIn gives a batch that any one item fits in.
func (w *traceWriter) roomIn(s *traceStream) *traceBatch {
	if s.batch != nil && s.batch.end > traceBatchSize-largestTraceItem {
		w.flush(s)
	}
	if s.batch == nil {
		if s.batch, s.last = w.newBatch(), w.now; s.table != tracev2.EvNone {
			s.batch.put(uint64(s.table))
		}
	}
	return s.batch
}

// event gives each a later time than the last, so that a reader has one order for all of them.
func (w *traceWriter) event(s *traceStream, kind tracev2.EventType, arguments ...uint64) {
	w.now = max(nanotime(), w.now+1)
	b := w.roomIn(s)
	b.put(uint64(kind), uint64(w.now-s.last))
	b.put(arguments...)
	s.last = w.now
}

// idOf tells whether the item is new. One that has been pushed out of the table is merely written twice.
func (w *traceWriter) idOf(p unsafe.Pointer, size, seed uintptr) (id uint64, isNew bool) {
	hash := uint64(memhash(p, seed, size))
	known := &w.ids[hash%uint64(len(w.ids))]
	if isNew = known.hash != hash || known.generation != w.generation; isNew {
		w.lastID++
		*known = traceID{hash, w.generation, w.lastID}
	}
	return known.id, isNew
}

func (w *traceWriter) text(s string) uint64 {
	if s = s[:min(len(s), longestTraceText)]; s == "" {
		return 0
	}
	id, isNew := w.idOf(stringBytes(s), uintptr(len(s)), 0)
	if isNew {
		b := w.roomIn(&w.strings)
		b.put(uint64(tracev2.EvString), id, uint64(len(s)))
		b.end += copy(b.bytes[b.end:], s)
	}
	return id
}

// stack leaves out the runtime's own frames at its inner end.
func (w *traceWriter) stack(raw *rawStack) uint64 {
	if raw.depth == 0 {
		return 0
	}
	id, isNew := w.idOf(unsafe.Pointer(&raw.pcs), 8*uintptr(raw.depth), 1)
	if !isNew {
		return id
	}
	var frames [tracev2.MaxFramesPerStack][4]uint64
	count := 0
	for _, pc := range raw.pcs[:raw.depth] {
		for calls := (callStack{pc: pc}); calls.pc != 0 && count < len(frames); {
			next := calls.next()
			if s, line := findScope(next - 1); next != 0 && s.isShown() {
				// A reader takes equal addresses for equal frames.
				frames[count] = [4]uint64{uint64(next), w.text(s.symbol()), w.text(cString(whole(s.file))), uint64(line)}
				count++
			}
		}
	}
	b := w.roomIn(&w.stacks)
	b.put(uint64(tracev2.EvStack), id, uint64(count))
	for i := range count {
		b.put(frames[i][:]...)
	}
	return id
}

func (w *traceWriter) beginGeneration() {
	if w.generation++; w.ids == nil {
		w.ids = (*[1 << 14]traceID)(permanent(unsafe.Sizeof(*w.ids)))
	}
	w.lastID, w.now = 0, max(nanotime(), w.now+1)
	w.strings = traceStream{thread: noTraceThread, table: tracev2.EvStrings}
	w.stacks = traceStream{thread: noTraceThread, table: tracev2.EvStacks}
	clocks := traceStream{thread: noTraceThread, table: tracev2.EvSync}
	w.roomIn(&clocks).put(uint64(tracev2.EvFrequency), 1e9)
	wall := uint64(readClock(clockRealtime))
	w.event(&clocks, tracev2.EvClockSnapshot, uint64(nanotime()), wall/1e9, wall%1e9)
	w.flush(&clocks)
}

func (w *traceWriter) endGeneration() {
	w.flush(&w.strings)
	w.flush(&w.stacks)
	b := w.newBatch()
	b.put(uint64(tracev2.EvEndOfGeneration))
	w.publish(b)
}
