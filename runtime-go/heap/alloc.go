// Allocation. The usual case advances a pointer in one of the processor's runs of free objects; runtime-c/heap/heap.h
// describes what lies behind that.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

const (
	maxAlloc      = 1 << 48
	maxSmallSize  = 32 << 10
	maxMaskedSize = 512
	heapPageSize  = 8192
)

// See docs/runtime-interface.md. A handle is the offset of a run in a cache, and 0 names one that is always empty.
type layout struct {
	size, stride, ptrWords uintptr
	mask                   *byte
	handle                 uintptr     // for one object, unless it needs a layout of its own
	arrayHandles           *classTable // for arrays
}

// A classTable has the handles that have been asked for. The usual sizes need not find their class first.
type classTable struct {
	byWords [maxMaskedSize/8 + 1]uint32
	byClass [len(classSizes)]uint32
	forOne  uint32 // while the shape is too rare for the layout's own handle
}

type run struct {
	next, limit, size uintptr
}

// heapTotals is struct heap of runtime-c/heap/heap.h.
type heapTotals struct {
	mapped, inSpans, idleResident, residentGoal uintptr
	sticky                                      uint64
	epoch, spared                               uint32
	wantsPrepared                               uint32
	_                                           [12]byte
	allocatedBytes, allocatedObjects            uintptr
	freedBytes, freedObjects                    uintptr
	retaken, hollow, recentNeed                 uintptr
}

var heap *heapTotals

//funcval:c fv_heap_init
func initHeap() *heapTotals

//funcval:c fv_new_cache
func newCache() unsafe.Pointer

//funcval:c fv_class_handle
func findClass(size uintptr, l *layout, processors int) uintptr

func classHandle(size uintptr, l *layout) uintptr { return findClass(size, l, int(sched.count)) }

//funcval:c fv_usual_handle
func usualHandle(handle uintptr, processors int) uintptr

//funcval:c fv_refill
func refill(cache unsafe.Pointer, handle uintptr, samplingRate int) unsafe.Pointer

//funcval:c fv_alloc_described
func allocDescribed(cache unsafe.Pointer, handle uintptr, l *layout, samplingRate int) unsafe.Pointer

//funcval:c fv_alloc_large
func takeLarge(size uintptr, hasPointers, isSparse int32) unsafe.Pointer

//funcval:c fv_describe_large
func describeLarge(p unsafe.Pointer, l *layout)

//funcval:c fv_zero_pages
func zeroPages(p unsafe.Pointer, size uintptr)

//funcval:c fv_intern_layout
func internLayout(size, pointerWords uintptr, mask *byte) *layout

//funcval:c fv_object_start
func objectStart(address uintptr) uintptr

func inHeap(address uintptr) bool { return objectStart(address) != 0 }

// classSizes are gc's, which show in the capacities of slices.
var classSizes = [...]uint16{
	8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384, 416, 448, 480,
	512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688, 3072, 3200, 3456, 4096, 4864,
	5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288, 13568, 14336, 16384, 18432, 19072, 20480,
	21760, 24576, 27264, 28672, 32768,
}

// classesBySize is indexed by the size in words.
var classesBySize [maxSmallSize/8 + 1]uint8

func initClasses() {
	class := uint8(0)
	for words := range classesBySize {
		if 8*words > int(classSizes[class]) {
			class++
		}
		classesBySize[words] = class
	}
}

func classOf(size uintptr) uint8 { return classesBySize[(size+7)/8] }

// roundSize gives the room that gc would give. It keeps a word of its larger objects with pointers for itself.
func roundSize(size uintptr, hasPointers bool) uintptr {
	const header = 8
	switch {
	case size > maxSmallSize-header:
		return (size + heapPageSize - 1) &^ (heapPageSize - 1)
	case hasPointers && size > maxMaskedSize:
		return uintptr(classSizes[classOf(size+header)]) - header
	}
	return uintptr(classSizes[classOf(size)])
}

//go:nosplit
func runOf(handle uintptr) *run { return (*run)(unsafe.Add(getg().cache, handle)) }

// bump fails if the run is used up.
//
//go:nosplit
func bump(handle uintptr) (p unsafe.Pointer, ok bool) {
	r := runOf(handle)
	next := r.next
	if next == r.limit {
		return nil, false
	}
	r.next = next + r.size
	return raceNew(unsafe.Pointer(next), r.size), true
}

//funcval:inline
func (t *classTable) bump(size uintptr) (p unsafe.Pointer, ok bool) {
	if words := (size + 7) / 8; t != nil && words < uintptr(len(t.byWords)) {
		return bump(uintptr(t.byWords[words]))
	}
	return nil, false
}

// allocSlowly is called for a large object, and by alloc, which is in assembly, when a run is used up.
//
//go:noinline
func allocSlowly(l *layout) (p unsafe.Pointer) {
	if l.size > maxMaskedSize {
		p = allocArray(l, l.size)
	} else if l.handle != 0 {
		p = allocInClass(l.handle)
	} else {
		p = allocWithoutHandle(l)
	}
	// There may have been a pause since it was found.
	if l.ptrWords != 0 {
		markAsNew(p)
	}
	return p
}

func allocWithoutHandle(l *layout) unsafe.Pointer {
	var own uintptr
	if l.arrayHandles != nil {
		own = uintptr(l.arrayHandles.forOne)
	}
	if own == 0 {
		own = classHandle((l.size+7)&^7, l)
	}
	if usual := usualHandle(own, int(sched.count)); usual != own {
		l.table().forOne = uint32(own)
		return allocWithLayout(usual, l)
	}
	l.handle = own
	return allocInClass(own)
}

// table is for a layout with pointers.
func (l *layout) table() *classTable {
	if l.arrayHandles == nil {
		l.arrayHandles = (*classTable)(permanent(unsafe.Sizeof(classTable{})))
	}
	return l.arrayHandles
}

// allocWithLayout is for a class that describes each object.
func allocWithLayout(handle uintptr, l *layout) unsafe.Pointer {
	collectIfDue(0)
	preparePagesIfDue()
	rate := samplingRate()
	return raceNew(sampleIfMarked(allocDescribed(getg().cache, handle, l, rate)), runOf(handle).size)
}

//go:noinline
func allocInClass(handle uintptr) unsafe.Pointer {
	collectIfDue(0)
	if p, ok := bump(handle); ok {
		return p
	}
	preparePagesIfDue()
	rate := samplingRate()
	return sampleIfMarked(raceNew(refill(getg().cache, handle, rate), runOf(handle).size))
}

var byteHandles classTable

// allocBytes gives an object without pointers. A small one is always zeroed.
//
//funcval:inline
func allocBytes(size uintptr, zero bool) unsafe.Pointer {
	if p, ok := byteHandles.bump(size); ok {
		return p
	}
	return allocBytesSlowly(size, zero)
}

//go:noinline
func allocBytesSlowly(size uintptr, zero bool) unsafe.Pointer {
	if size <= maxSmallSize {
		return byteHandles.allocInClass(byteHandles.handle(size, nil), size)
	}
	return allocLarge(size, nil, zero)
}

// allocLarge has a layout only for an object with pointers.
func allocLarge(size uintptr, l *layout, zero bool) unsafe.Pointer {
	// A buffer that is made, and not copied to, may be hardly used. In a larger one a huge page wastes little.
	const largestSparse = 16 << 20
	var hasPointers, isSparse int32
	if l != nil {
		hasPointers = 1
	} else if zero && size <= largestSparse {
		isSparse = 1
	}
	collectIfDue(size)
	p := takeLarge(size, hasPointers, isSparse)
	preparePagesIfDue()
	if zero {
		zeroInSteps(p, size)
	}
	if l != nil {
		describeLarge(p, l)
	}
	return raceNew(sampleIfDue(p, size), size)
}

func zeroInSteps(p unsafe.Pointer, size uintptr) {
	for done := uintptr(0); done < size; done += copyStep {
		zeroPages(unsafe.Add(p, done), min(size-done, copyStep))
		yieldIfAsked()
	}
}

// allocLargeCopy gives an object with pointers that starts with n bytes from old, which it need not zero first. Nothing
// scans it until it is described, so old keeps what they point to alive until the cards are marked.
//
//go:noinline
func allocLargeCopy(size uintptr, l *layout, old unsafe.Pointer, n uintptr) unsafe.Pointer {
	collectIfDue(size)
	p := takeLarge(size, 1, 0)
	preparePagesIfDue()
	copied := n &^ (heapPageSize - 1)
	zeroInSteps(unsafe.Add(p, copied), size-copied)
	copyBytes(p, old, n)
	describeLarge(p, l)
	markCards(p, n)
	KeepAlive(old)
	return raceNew(sampleIfDue(p, size), size)
}

func (t *classTable) handle(size uintptr, l *layout) uintptr {
	class := classOf(size)
	if t.byClass[class] == 0 {
		t.byClass[class] = uint32(classHandle(uintptr(classSizes[class]), l))
	}
	return uintptr(t.byClass[class])
}

// allocInClass also opens the quick way for this size.
func (t *classTable) allocInClass(handle, size uintptr) unsafe.Pointer {
	if words := (size + 7) / 8; words < uintptr(len(t.byWords)) && t.byWords[words] == 0 {
		t.byWords[words] = uint32(handle)
	}
	return allocInClass(handle)
}

// allocArray gives size bytes, which repeat the layout.
//
//funcval:inline
func allocArray(l *layout, size uintptr) unsafe.Pointer {
	if p, ok := l.arrayHandles.bump(size); ok {
		return p
	}
	return allocArraySlowly(l, size)
}

//go:noinline
func allocArraySlowly(l *layout, size uintptr) unsafe.Pointer {
	if l.ptrWords == 0 {
		if l.arrayHandles == nil {
			l.arrayHandles = &byteHandles
		}
		return allocBytesSlowly(size, true)
	}
	if size > maxSmallSize {
		return allocLarge(size, l, true)
	}
	table := l.table()
	own := table.handle(size, l)
	if size > maxMaskedSize {
		return allocWithLayout(own, l)
	}
	if usual := usualHandle(own, int(sched.count)); usual != own {
		return allocWithLayout(usual, l)
	}
	return table.allocInClass(own, size)
}

type knownLayout struct {
	typ    *_type
	layout *layout
}

// knownLayouts remembers one type for each hash.
var knownLayouts [1024]atomic.Pointer[knownLayout]

func allocType(t *_type, count int) unsafe.Pointer {
	if !t.Pointers() {
		return allocBytes(t.Size_*uintptr(count), true)
	}
	slot := &knownLayouts[addressOf(t)*goldenRatio>>54]
	known := slot.Load()
	if known == nil || known.typ != t {
		known = &knownLayout{t, internLayout(t.Size_, t.PtrBytes/8, pointerMask(t))}
		slot.Store(known)
	}
	return allocArray(known.layout, t.Size_*uintptr(count))
}

// pointerMask builds the mask of a large type that package reflect made without one.
func pointerMask(t *_type) *byte {
	if t.TFlag&abi.TFlagGCMaskOnDemand == 0 {
		return t.GCData
	}
	mask := make([]byte, t.PtrBytes/64+1)
	addPointers(mask, t, 0)
	return &mask[0]
}

func addPointers(mask []byte, t *_type, first uintptr) {
	switch {
	case !t.Pointers():
	case t.TFlag&abi.TFlagGCMaskOnDemand == 0:
		for i := range t.PtrBytes / 8 {
			mask[(first+i)/8] |= *(*byte)(unsafe.Add(unsafe.Pointer(t.GCData), i/8)) >> (i % 8) & 1 << ((first + i) % 8)
		}
	case t.Kind() == abi.Array:
		for array, i := t.ArrayType(), uintptr(0); i < array.Len; i++ {
			addPointers(mask, array.Elem, first+i*array.Elem.Size_/8)
		}
	default:
		for _, field := range t.StructType().Fields {
			addPointers(mask, field.Typ, first+field.Offset/8)
		}
	}
}
