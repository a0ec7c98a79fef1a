// The rules of cgo for pointers: memory that C is given may hold pointers into the heap only if they are pinned.
// Objects never move, so pinning only counts, and a Pinner keeps them alive.

package runtime

import (
	"internal/abi"
	"unsafe"
)

// nextPointerWord gives the first word of the object, from this one on, that may hold a pointer, or -1.
//
//funcval:c fv_next_pointer_word
func nextPointerWord(object uintptr, word int) int

var pins struct {
	lock mutex
	// Objects that are pinned together often lie together. So one entry has a bit for each of 64 words, where an object
	// may start, and only an object that is pinned more than once has a count.
	bits    map[uintptr]uint64
	further map[uintptr]int

	// C may have stored a pinned pointer anywhere, without a barrier. So its object lives until it has been marked, and is
	// old, or else until a major collection begins, which finds every pointer.
	unpinned []unsafe.Pointer
}

// forgetUnpinned runs with the world stopped.
func forgetUnpinned() { pins.unpinned = nil }

// A Pinner holds objects whose addresses C may keep.
type Pinner struct {
	pinned []unsafe.Pointer
}

// Pin keeps what the pointer points at until Unpin.
func (p *Pinner) Pin(pointer any) {
	t := abi.TypeOf(pointer)
	if t == nil {
		panic(errorString("runtime.Pinner: argument is nil"))
	}
	if t.Kind() != abi.Pointer && t.Kind() != abi.UnsafePointer {
		panicAboutType("runtime.Pinner: argument is not a pointer: ", t)
	}
	address := dataOf(&pointer)
	p.pinned = append(p.pinned, address)
	withPin(address, addPin)
}

// Unpin lets go of every object.
func (p *Pinner) Unpin() {
	for _, address := range p.pinned {
		withPin(address, removePin)
	}
	lock(&pins.lock)
	pins.unpinned = append(pins.unpinned, p.pinned...)
	unlock(&pins.lock)
	p.pinned = nil
}

func dataOf(value *any) unsafe.Pointer { return (*abi.EmptyInterface)(unsafe.Pointer(value)).Data }

// withPin calls fn with the lock held, unless the address is outside the heap.
func withPin(address unsafe.Pointer, fn func(object, entry uintptr, bit uint64)) {
	if object := objectStart(uintptr(address)); object != 0 {
		lock(&pins.lock)
		fn(object, object/8/64, 1<<(object/8%64))
		unlock(&pins.lock)
	}
}

func addPin(object, entry uintptr, bit uint64) {
	if pins.bits == nil {
		pins.bits, pins.further = map[uintptr]uint64{}, map[uintptr]int{}
	}
	if bits := pins.bits[entry]; bits&bit == 0 {
		pins.bits[entry] = bits | bit
	} else {
		pins.further[object]++
	}
}

func removePin(object, entry uintptr, bit uint64) {
	switch further, bits := pins.further[object], pins.bits[entry]&^bit; {
	case further > 1:
		pins.further[object]--
	case further == 1:
		delete(pins.further, object)
	case bits == 0:
		delete(pins.bits, entry)
	default:
		pins.bits[entry] = bits
	}
}

func lacksPin(address unsafe.Pointer) (lacks bool) {
	withPin(address, func(_, entry uintptr, bit uint64) { lacks = pins.bits[entry]&bit == 0 })
	return lacks
}

// A pointerCheck is the start of the message for a pointer that breaks the rules.
type pointerCheck string

func (check pointerCheck) require(address unsafe.Pointer, kind abi.Kind) {
	if !lacksPin(address) || debugSetting("cgocheck") == "0" {
		return
	}
	name := "pointer"
	if kind != abi.Pointer && kind != abi.UnsafePointer {
		name = kind.String()
	}
	panic(errorString(string(check) + name))
}

// object looks at all of the one that the address is in, whose type C does not know.
func (check pointerCheck) object(address unsafe.Pointer) {
	object := objectStart(uintptr(address))
	if object == 0 {
		return
	}
	for word := nextPointerWord(object, 0); word >= 0; word = nextPointerWord(object, word+1) {
		check.require(*(*unsafe.Pointer)(unsafe.Pointer(object + 8*uintptr(word))), abi.Pointer)
	}
}

// value looks at the one at the address. The pointers in an argument itself need no pin.
func (check pointerCheck) value(t *_type, address unsafe.Pointer, isArgument bool) {
	if t.PtrBytes == 0 {
		return
	}
	first := *(*unsafe.Pointer)(address)
	switch kind := t.Kind(); kind {
	case abi.Array:
		check.elements(t.Elem(), address, t.Len(), isArgument)
	case abi.Struct:
		for _, field := range t.StructType().Fields {
			check.value(field.Typ, unsafe.Add(address, field.Offset), isArgument)
		}
	case abi.Chan, abi.Map, abi.Func:
		check.require(first, kind)
	default:
		if kind == abi.Interface {
			first = *(*unsafe.Pointer)(unsafe.Add(address, 8))
		}
		if !isArgument {
			check.require(first, kind)
		}
		if kind != abi.Slice {
			check.object(first)
		} else if objectStart(uintptr(first)) != 0 {
			check.elements(t.Elem(), first, cap(*(*[]byte)(address)), false)
		}
	}
}

func (check pointerCheck) elements(t *_type, first unsafe.Pointer, count int, isArgument bool) {
	for i := 0; i < count && t.PtrBytes != 0; i++ {
		check.value(t, unsafe.Add(first, uintptr(i)*t.Size_), isArgument)
	}
}

func (check pointerCheck) boxed(value any, isArgument bool) {
	if t, data := abi.TypeOf(value), dataOf(&value); t != nil && t.IsDirectIface() {
		check.value(t, unsafe.Pointer(onStack(&data)), isArgument)
	} else if t != nil {
		check.value(t, data, isArgument)
	}
}

// cgoCheckPointer takes as the extent true for the address of a field, the slice or array for that of an element, or nil.
//
//go:linkname cgoCheckPointer
func cgoCheckPointer(argument, extent any) {
	const check pointerCheck = "argument of cgo function has Go pointer to unpinned Go "
	t, whole := abi.TypeOf(argument), abi.TypeOf(extent)
	if whole == nil || t == nil || t.Kind() != abi.Pointer && t.Kind() != abi.UnsafePointer {
		check.boxed(argument, true)
		return
	}
	switch address := dataOf(&argument); {
	case objectStart(uintptr(address)) == 0:
	case whole.Kind() == abi.Slice:
		check.boxed(extent, true)
	case whole.Kind() == abi.Array:
		check.boxed(extent, false)
	case whole.Kind() == abi.Pointer:
		check.value(whole.Elem(), dataOf(&extent), false)
	case t.Kind() == abi.Pointer:
		check.value(t.Elem(), address, false)
	default:
		check.object(address)
	}
}

//go:linkname cgoCheckResult
func cgoCheckResult(result any) {
	pointerCheck("result of Go function called from cgo is or points to an unpinned Go ").boxed(result, false)
}
