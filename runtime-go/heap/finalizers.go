// Finalizers, cleanups and weak pointers. Their records name objects by address, which keeps nothing alive.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

const (
	specialIsFinalizer = iota
	specialIsCleanup
	specialIsWeak
	specialIsCancelled
)

// A special is a finalizer, a cleanup or the handle of weak pointers. examine.go decides its fate.
type special struct {
	target  uintptr // the address, until a weak pointer is cleared
	address uintptr
	kind    int
	id      uint64
	run     func(object unsafe.Pointer)
	object  unsafe.Pointer // for a finalizer that is due
	next    *special

	collision uintptr // the next in its bucket of the table
}

var specials struct {
	lock       mutex
	table      specialTable
	young, old specialLists
	lastID     uint64
}

// addSpecial gives the one that is in the table afterwards.
func addSpecial(s *special) *special {
	lock(&specials.lock)
	if known := specials.table.find(s.kind, s.key()); known != nil {
		s = known
	} else {
		s.target = s.address
		specials.young.add(s)
		specials.table.add(s)
	}
	unlock(&specials.lock)
	return s
}

func removeSpecial(kind int, key uintptr) {
	lock(&specials.lock)
	if s := specials.table.find(kind, key); s != nil {
		specials.table.remove(s)
		s.kind, s.run = specialIsCancelled, nil
	}
	unlock(&specials.lock)
}

// forceToHeap is never set, but the compiler cannot know that.
var forceToHeap struct {
	isOn    bool
	pointer unsafe.Pointer
}

func escape(p unsafe.Pointer) uintptr {
	if forceToHeap.isOn {
		forceToHeap.pointer = p
	}
	return uintptr(p)
}

// SetFinalizer has finalizer(obj) called some time after obj becomes unreachable. A nil finalizer removes it.
func SetFinalizer(obj any, finalizer any) {
	object, fn := *(*abi.EmptyInterface)(unsafe.Pointer(&obj)), *(*abi.EmptyInterface)(unsafe.Pointer(&finalizer))
	if object.Type == nil {
		throw("runtime.SetFinalizer: first argument is nil")
	}
	if object.Type.Kind() != abi.Pointer {
		throw("runtime.SetFinalizer: first argument is " + typeString(object.Type) + ", not pointer")
	}
	address := escape(object.Data)
	if !inHeap(address) {
		return
	}
	if elem := object.Type.Elem(); objectStart(address) != address && (elem.Pointers() || elem.Size_ >= 16) {
		throw("runtime.SetFinalizer: pointer not at beginning of allocated block")
	}
	if fn.Type == nil {
		removeSpecial(specialIsFinalizer, address)
	} else if s := (&special{address: address, run: finalizerCall(object.Type, fn)}); addSpecial(s) != s {
		throw("runtime.SetFinalizer: finalizer already set")
	}
	KeepAlive(obj)
}

func reflectcall(_ *_type, fn, stackArgs unsafe.Pointer, size, resultOffset, _ uint32, registers *abi.RegArgs)

// finalizerCall adapts a function that takes the pointer, perhaps as an interface, and may have any results.
func finalizerCall(pointer *_type, fn abi.EmptyInterface) func(unsafe.Pointer) {
	signature := fn.Type.FuncType()
	if signature == nil {
		throw("runtime.SetFinalizer: second argument is " + typeString(fn.Type) + ", not a function")
	}
	var typeWord unsafe.Pointer
	fits := signature.InCount == 1 && !signature.IsVariadic()
	if fits {
		param := signature.In(0)
		if inter := param.InterfaceType(); inter == nil {
			fits = param.Kind() == abi.Pointer && param.Elem() == pointer.Elem()
		} else if len(inter.Methods) == 0 {
			typeWord = unsafe.Pointer(pointer)
		} else {
			typeWord = unsafe.Pointer(getitab(inter, pointer, true))
			fits = typeWord != nil
		}
	}
	if !fits {
		throw("runtime.SetFinalizer: cannot pass " + typeString(pointer) + " to finalizer " + typeString(fn.Type))
	}
	var size uint32
	for _, result := range signature.OutSlice() {
		size += uint32(result.Size_+7) &^ 7
	}
	code := fn.Data
	return func(object unsafe.Pointer) {
		var registers abi.RegArgs
		if registers.Ints[0] = uintptr(object); typeWord != nil {
			registers.Ints[0], registers.Ints[1] = uintptr(typeWord), uintptr(object)
		}
		reflectcall(nil, code, sliceBytes(make([]byte, size)), size, size, size, onStack(&registers))
	}
}

// A Cleanup can cancel a call that AddCleanup arranged.
type Cleanup struct {
	id uint64
}

// AddCleanup has cleanup(arg) called some time after ptr becomes unreachable.
func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {
	if ptr == nil {
		panic("runtime.AddCleanup: ptr is nil")
	}
	address := escape(unsafe.Pointer(ptr))
	var argument uintptr
	if kind := abi.TypeFor[S]().Kind(); kind == abi.Pointer || kind == abi.UnsafePointer {
		argument = *(*uintptr)(unsafe.Pointer(&arg))
	}
	refuseFutileCleanup(address, *(*uintptr)(unsafe.Pointer(&cleanup)), argument)
	result := addCleanup(address, func(unsafe.Pointer) { cleanup(arg) })
	KeepAlive(ptr)
	return result
}

//funcval:c fv_points_to
func pointsTo(from, object uintptr) int32

// refuseFutileCleanup catches the plain ways in which a cleanup keeps its own object alive.
func refuseFutileCleanup(address, closure, argument uintptr) {
	var mistake string
	switch object := objectStart(address); {
	case argument == address:
		mistake = "ptr is equal to arg"
	case object == 0:
		return
	case objectStart(argument) == object:
		mistake = "ptr is within arg"
	case pointsTo(closure, object) != 0:
		mistake = "cleanup function closes over ptr"
	default:
		return
	}
	panic("runtime.AddCleanup: " + mistake + ", cleanup will never run")
}

func addCleanup(address uintptr, run func(unsafe.Pointer)) Cleanup {
	if !inHeap(address) {
		return Cleanup{}
	}
	id := atomic.AddUint64(&specials.lastID, 1)
	addSpecial(&special{address: address, kind: specialIsCleanup, id: id, run: run})
	return Cleanup{id}
}

// Stop cancels the call, unless it is already due.
func (c Cleanup) Stop() { removeSpecial(specialIsCleanup, uintptr(c.id)) }

//go:linkname registerWeakPointer weak.runtime_registerWeakPointer
func registerWeakPointer(p unsafe.Pointer) unsafe.Pointer {
	address := escape(p)
	lock(&specials.lock)
	handle := specials.table.find(specialIsWeak, address)
	unlock(&specials.lock)
	if handle == nil || handle.target == 0 {
		handle = addSpecial(&special{address: address, kind: specialIsWeak})
	}
	KeepAlive(p)
	return unsafe.Pointer(handle)
}

// While marking goes on, the pointer is safe on the caller's stack. After that it is too late to keep the object.
//
//go:linkname makeStrongFromWeak weak.runtime_makeStrongFromWeak
func makeStrongFromWeak(handle unsafe.Pointer) unsafe.Pointer {
	s := (*special)(handle)
	for pin(); !s.isReadable(); pin() {
		unpin()
		workOnSlice()
	}
	perturb()
	p := unsafe.Pointer(atomic.LoadUintptr(&s.target))
	unpin()
	return p
}
