// debug.WriteHeapDump, in the format of Go 1.7 and later. It has the objects in reach, the globals and the goroutines.
// A stack has no frames here: each of its words that points into the heap is a root of its own.

package runtime

import "unsafe"

const (
	dumpEnd       = 0
	dumpObject    = 1
	dumpRoot      = 2
	dumpGoroutine = 4
	dumpSettings  = 6
	dumpData      = 12
)

type dumpWriter struct {
	descriptor uintptr
	length     int
	buffer     [4096]byte
}

func (d *dumpWriter) flush() {
	writeAll(d.descriptor, unsafe.Pointer(&d.buffer), d.length)
	d.length = 0
}

func (d *dumpWriter) bytes(text string) {
	for text != "" {
		count := copy(d.buffer[d.length:], text)
		if text, d.length = text[count:], d.length+count; d.length == len(d.buffer) {
			d.flush()
		}
	}
}

func (d *dumpWriter) numbers(values ...uintptr) {
	for _, value := range values {
		for ; value >= 0x80; value >>= 7 {
			d.bytes(string([]byte{byte(value) | 0x80}))
		}
		d.bytes(string([]byte{byte(value)}))
	}
}

func (d *dumpWriter) text(text string) {
	d.numbers(uintptr(len(text)))
	d.bytes(text)
}

// memory is followed by the offsets of its pointers, and a zero.
func (d *dumpWriter) memory(kind, address, size uintptr) {
	d.numbers(kind, address)
	d.text(stringAt(unsafe.Pointer(address), int(size)))
}

func (d *dumpWriter) pointer(offset uintptr) { d.numbers(1, offset) }

func (d *dumpWriter) goroutine(gp *g) {
	status := uintptr(gp.status)
	var isSystem uintptr
	if gp.isSystem {
		isSystem = 1
	}
	d.numbers(dumpGoroutine, addressOf(gp), gp.sp, uintptr(gp.id), gp.createdAt%inlineLevel, status, isSystem, 0, uintptr(gp.waitingSince))
	d.text(gp.waitReason)
	// Its closure, thread, deferred calls and panics.
	d.numbers(0, 0, 0, 0)
}

//go:linkname writeHeapDump runtime/debug.WriteHeapDump
func writeHeapDump(descriptor uintptr) {
	walkHeap(func(w *heapWalk) {
		const isBigEndian, wordSize = 0, 8
		d := dumpWriter{descriptor: descriptor}
		d.bytes("go1.7 heap dump\n")
		d.numbers(dumpSettings, isBigEndian, wordSize, heapBase(), heapBase()+heap.mapped)
		d.text(GOARCH)
		d.text(buildVersion)
		d.numbers(uintptr(cpuCount))
		for _, gp := range goroutines.all {
			if gp.status == gDead {
				continue
			}
			d.goroutine(gp)
			w.eachStackWord(gp, func(word uintptr) {
				if w.reach(word); usedObject(word) != 0 {
					d.numbers(dumpRoot)
					d.text("stack")
					d.numbers(word)
				}
			})
		}
		for _, global := range globalRoots() {
			d.memory(dumpData, uintptr(global.address), global.layout.size)
			global.eachPointerOffset(d.pointer)
			d.numbers(0)
		}
		w.reachFromGlobals()
		w.follow()
		for _, object := range w.reached {
			d.memory(dumpObject, object, spanOf(object).size)
			eachPointerOffset(object, d.pointer)
			d.numbers(0)
		}
		d.numbers(dumpEnd)
		d.flush()
	})
}
