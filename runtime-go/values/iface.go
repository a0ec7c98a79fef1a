// Method tables for conversions and assertions to interface types that the compiler could not resolve.
//
// Each answer, a failure too, is remembered in a hash table of lists that only grow at the front, so neither reading nor
// adding takes a lock. Two threads may add the same pair; that is harmless, as itabs need not be unique.

package runtime

import (
	"internal/abi"
	"internal/goarch"
	"sync/atomic"
	"unsafe"
)

type itabEntry struct {
	inter   *abi.InterfaceType
	typ     *_type
	tab     *abi.ITab // nil if typ does not implement inter
	next    *itabEntry
	missing string // then, the first method that it lacks
}

const itabBucketCount = 4096

// Compiled code looks at the first entry of a bucket for itself.
var itabBuckets [itabBucketCount]unsafe.Pointer // *itabEntry

// itabBucket hashes addresses, which needs no load: descriptors never move.
func itabBucket(inter *abi.InterfaceType, t *_type) *unsafe.Pointer {
	return &itabBuckets[(addressOf(t)+8*addressOf(inter))/8%itabBucketCount]
}

func getitab(inter *abi.InterfaceType, t *_type, canFail bool) *abi.ITab {
	for entry := (*itabEntry)(atomic.LoadPointer(itabBucket(inter, t))); entry != nil; entry = entry.next {
		if entry.typ == t && entry.inter == inter {
			if entry.tab == nil && !canFail {
				panicMissingMethod(entry)
			}
			return entry.tab
		}
	}
	return addItab(inter, t, canFail)
}

//go:noinline
func addItab(inter *abi.InterfaceType, t *_type, canFail bool) *abi.ITab {
	entry := &itabEntry{inter: inter, typ: t}
	if t != nil {
		entry.tab, entry.missing = buildItab(inter, t)
	}
	bucket := itabBucket(inter, t)
	for {
		first := atomic.LoadPointer(bucket)
		entry.next = (*itabEntry)(first)
		if atomic.CompareAndSwapPointer(bucket, first, unsafe.Pointer(entry)) {
			break
		}
	}
	if entry.tab == nil && !canFail {
		panicMissingMethod(entry)
	}
	return entry.tab
}

// buildItab returns the table, or the name of a method that t lacks. The table itself is not scanned: its entry keeps
// both descriptors alive.
func buildItab(inter *abi.InterfaceType, t *_type) (tab *abi.ITab, missing string) {
	var methods []abi.Method
	var typePath abi.Name
	if uncommon := t.Uncommon(); uncommon != nil {
		methods, typePath = uncommon.Methods(), nameAt(uncommon.PkgPath)
	}
	for i, wanted := range inter.Methods {
		// Both lists have the same order, so each search starts where the last one ended.
		for len(methods) > 0 && !satisfies(methods[0], typePath, wanted, inter.PkgPath) {
			methods = methods[1:]
		}
		if len(methods) == 0 {
			return nil, nameAt(wanted.Name).Name()
		}
		if tab == nil {
			tab = newItab(inter, t)
		}
		unsafe.Slice(&tab.Fun[0], len(inter.Methods))[i] = uintptr(codeAt(methods[0].Ifn))
	}
	if tab == nil {
		tab = newItab(inter, t)
	}
	return tab, ""
}

func newItab(inter *abi.InterfaceType, t *_type) *abi.ITab {
	size := unsafe.Sizeof(abi.ITab{}) + uintptr(len(inter.Methods))*goarch.PtrSize
	var tab *abi.ITab
	if raceEnabled {
		// Other goroutines find it in a way that the detector does not see.
		tab = (*abi.ITab)(permanent(size))
	} else {
		tab = (*abi.ITab)(allocBytes(size, true))
	}
	tab.Inter, tab.Type, tab.Hash = inter, t, t.Hash
	return tab
}

func satisfies(method abi.Method, typePath abi.Name, wanted abi.Imethod, interfacePath abi.Name) bool {
	if typeAt(method.Mtyp) != typeAt(wanted.Typ) {
		return false
	}
	name, wantedName := nameAt(method.Name), nameAt(wanted.Name)
	if name.Name() != wantedName.Name() {
		return false
	}
	return name.IsExported() || namePackage(name, typePath) == namePackage(wantedName, interfacePath)
}

//go:noinline
func panicMissingMethod(entry *itabEntry) {
	panic(&TypeAssertionError{have: entry.typ, want: &entry.inter.Type, missing: entry.missing})
}

func panicdottype(have, want, static *_type) {
	if want.Kind() == abi.Interface {
		static = nil // gc does not name it in an assertion to an interface
	}
	panic(&TypeAssertionError{static: static, have: have, want: want})
}

// unreachableMethod stands in for a method that the link step found no way to call.
func unreachableMethod() {
	throw("unreachable method called. linker bug?")
}
