// Type descriptors have the layout of internal/abi. This file decodes the 32-bit references between them.
//
// A positive reference counts from imageBase. Descriptors that package reflect builds live on the heap, out of reach of
// 32 bits, so they use negative indexes into a table.

package runtime

import (
	"internal/abi"
	"unsafe"
)

type _type = abi.Type

const (
	offsetNotLinked = -1
	firstHeapOffset = -2
)

// heapOffsets holds what the negative references stand for, and keeps it alive.
var heapOffsets struct {
	lock    mutex
	targets []unsafe.Pointer
}

// resolveOffset returns nil for a reference that is absent or whose target was not linked.
func resolveOffset(offset int32) unsafe.Pointer {
	if offset > 0 {
		return unsafe.Pointer(whole(uint32(offset)))
	}
	return resolveHeapOffset(offset)
}

func resolveHeapOffset(offset int32) unsafe.Pointer {
	if offset >= offsetNotLinked {
		return nil
	}
	lock(&heapOffsets.lock)
	target := heapOffsets.targets[firstHeapOffset-offset]
	unlock(&heapOffsets.lock)
	return target
}

//go:linkname newHeapOffset reflect.addReflectOff
func newHeapOffset(target unsafe.Pointer) int32 {
	var larger []unsafe.Pointer
	for {
		lock(&heapOffsets.lock)
		targets := heapOffsets.targets
		n := len(targets)
		if cap(larger) > cap(targets) {
			targets = append(larger, targets...)
		}
		if n < cap(targets) {
			heapOffsets.targets = append(targets, target)
			unlock(&heapOffsets.lock)
			return firstHeapOffset - int32(n)
		}
		// Allocating can start a collection, so it is done without the lock.
		unlock(&heapOffsets.lock)
		larger = make([]unsafe.Pointer, 0, 2*n+16)
	}
}

func nameAt(offset abi.NameOff) abi.Name {
	return abi.Name{Bytes: (*byte)(resolveOffset(int32(offset)))}
}

func typeAt(offset abi.TypeOff) *_type {
	return (*_type)(resolveOffset(int32(offset)))
}

func codeAt(offset abi.TextOff) unsafe.Pointer {
	if offset == offsetNotLinked {
		return unsafe.Pointer(abi.FuncPCABIInternal(unreachableMethod))
	}
	return resolveOffset(int32(offset))
}

func typeString(t *_type) string {
	s := nameAt(t.Str).Name()
	if t.TFlag&abi.TFlagExtraStar != 0 {
		return s[1:]
	}
	return s
}

// typePackage is the path of the package that declares t or its unexported members, or "".
func typePackage(t *_type) string {
	if uncommon := t.Uncommon(); uncommon != nil {
		return nameAt(uncommon.PkgPath).Name()
	}
	switch t.Kind() {
	case abi.Struct:
		return t.StructType().PkgPath.Name()
	case abi.Interface:
		return t.InterfaceType().PkgPath.Name()
	}
	return ""
}

// namePackage is the path of a member's package. A name records it only when it differs from that of its owner.
func namePackage(name, ownerPackage abi.Name) string {
	const hasPackage = 1 << 2
	if *name.Bytes&hasPackage == 0 {
		return ownerPackage.Name()
	}
	width, length := name.ReadVarint(1)
	end := 1 + width + length
	if name.HasTag() {
		width, length = name.ReadVarint(end)
		end += width + length
	}
	return nameAt(*(*abi.NameOff)(unsafe.Pointer(name.Data(end)))).Name()
}
