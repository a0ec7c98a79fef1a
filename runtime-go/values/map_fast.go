// Lookups and most assignments for maps whose keys are strings or up to 16 plain bytes, with the hash inlined. They work
// on the tables of internal/runtime/maps, and leave growth and every unusual case to that package.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"math/bits"
	"unsafe"
)

// mapHeader and mapTable have the layouts of maps.Map and its table.
type mapHeader struct {
	used      uint64
	seed      uintptr
	directory unsafe.Pointer // the only group, when there are no tables
	tables    int
	_, shift  uint8
	writing   uint8
	_         uint64
}

type mapTable struct {
	used, _, growthLeft uint16
	_                   int
	groups              unsafe.Pointer
	groupMask           uintptr
}

var _ [unsafe.Sizeof(maps.Map{})]byte = [unsafe.Sizeof(mapHeader{})]byte{}

// A group starts with a control byte for each slot: the low 7 bits of its key's hash, or else 0x80 for an empty slot
// and 0xfe for a deleted one.
const (
	eachByte   = 0x0101010101010101
	eachTopBit = 0x80 * eachByte
)

func mapassign_fast32(t *abi.MapType, m *mapHeader, key uint32) unsafe.Pointer
func mapassign_fast64(t *abi.MapType, m *mapHeader, key uint64) unsafe.Pointer
func mapassign_fast64ptr(t *abi.MapType, m *mapHeader, key unsafe.Pointer) unsafe.Pointer

func firstIndex(marks uint64) uintptr { return uintptr(bits.TrailingZeros64(marks) / 8) }

// A matcher is a key, as one kind of map compares and stores it.
type matcher interface {
	size() uintptr
	isIn(slot unsafe.Pointer) bool
	putIn(t *abi.MapType, slot unsafe.Pointer)
}

type (
	halfKey   uint32
	wordKey   uint64
	stringKey string
	// A shortKey is compared without a call.
	shortKey struct {
		stringKey
		a, b uint64
	}
	// A pairKey has the bytes of any other key that fits, padded with zeros.
	pairKey struct {
		a, b   uint64
		length uintptr
	}
)

const longestShortKey = 16

func (k halfKey) size() uintptr   { return unsafe.Sizeof(k) }
func (k wordKey) size() uintptr   { return unsafe.Sizeof(k) }
func (k stringKey) size() uintptr { return unsafe.Sizeof(k) }
func (k pairKey) size() uintptr   { return k.length }

func (k halfKey) isIn(slot unsafe.Pointer) bool   { return *(*halfKey)(slot) == k }
func (k wordKey) isIn(slot unsafe.Pointer) bool   { return *(*wordKey)(slot) == k }
func (k stringKey) isIn(slot unsafe.Pointer) bool { return *(*stringKey)(slot) == k }

//funcval:inline
func (k shortKey) isIn(slot unsafe.Pointer) bool {
	other := *(*string)(slot)
	if len(other) != len(k.stringKey) {
		return false
	}
	if stringBytes(other) == stringBytes(string(k.stringKey)) {
		return true
	}
	a, b := wordsOf(stringBytes(other), uintptr(len(k.stringKey)))
	return (a^k.a)|(b^k.b) == 0
}

//funcval:inline
func (k pairKey) isIn(slot unsafe.Pointer) bool {
	a, b := wordsOf(slot, k.length)
	return (a^k.a)|(b^k.b) == 0
}

func (k pairKey) hash(m *mapHeader) uintptr { return hashWords(k.a, k.b, uint64(m.seed), k.length) }

// words may be pointers.
func (k pairKey) words() [2]unsafe.Pointer {
	return [2]unsafe.Pointer{unsafe.Pointer(uintptr(k.a)), unsafe.Pointer(uintptr(k.b))}
}

func (k pairKey) putIn(t *abi.MapType, slot unsafe.Pointer) {
	words := k.words()
	if memmove(slot, unsafe.Pointer(onStack(&words)), k.length); t.Key.Pointers() {
		markCard(slot)
	}
}

func (k halfKey) putIn(_ *abi.MapType, slot unsafe.Pointer)   { *(*halfKey)(slot) = k }
func (k stringKey) putIn(_ *abi.MapType, slot unsafe.Pointer) { *(*stringKey)(slot) = k }

func (k wordKey) putIn(t *abi.MapType, slot unsafe.Pointer) {
	if *(*wordKey)(slot) = k; t.Key.Pointers() {
		markCard(slot)
	}
}

//funcval:inline
func (m *mapHeader) shortKey(s string) (key shortKey, hash uintptr) {
	a, b := wordsOf(stringBytes(s), uintptr(len(s)))
	return shortKey{stringKey(s), a, b}, hashWords(a, b, uint64(m.seed), uintptr(len(s)))
}

// probe gives where the key and its element are, or nil with the last group that it searched and the empty slots there.
//
//funcval:inline
func probe[K matcher](t *abi.MapType, m *mapHeader, key K, hash uintptr) (slot, elem unsafe.Pointer, table *mapTable, group unsafe.Pointer, empty uint64) {
	groups, mask := m.directory, uintptr(0)
	if m.tables != 0 {
		index := hash >> (m.shift & 63) & uintptr(m.tables-1)
		table = *(**mapTable)(unsafe.Add(m.directory, 8*index))
		groups, mask = table.groups, table.groupMask
	}
	wanted := uint64(hash&0x7f) * eachByte
	for at, step := hash>>7, uintptr(1); ; at, step = at+step, step+1 {
		group = unsafe.Add(groups, at&mask*t.GroupSize)
		controls := *(*uint64)(group)
		differences := controls ^ wanted
		for marks := (differences - eachByte) &^ differences & eachTopBit; marks != 0; marks &= marks - 1 {
			if slot, elem = entryAt(t, group, firstIndex(marks), key.size()); key.isIn(slot) {
				return slot, elem, nil, nil, 0
			}
		}
		if empty = controls &^ (controls << 6) & eachTopBit; empty != 0 || table == nil {
			return nil, nil, table, group, empty
		}
	}
}

//funcval:inline
func findEntry[K matcher](t *abi.MapType, m *mapHeader, key K, hash uintptr) (unsafe.Pointer, bool) {
	if slot, elem, _, _, _ := probe(t, m, key, hash); slot != nil {
		return elem, true
	}
	return unsafe.Pointer(&zeroVal), false
}

// takeSlot prefers a deleted slot in a group that the search has passed to an empty one in the last. Otherwise a map whose
// keys come and go would fill up with those, and grow. It gives no slots if the table is full.
//
//funcval:inline
func (table *mapTable) takeSlot(t *abi.MapType, hash uintptr, last unsafe.Pointer, empty uint64) (group unsafe.Pointer, slots uint64) {
	for at, step := hash>>7, uintptr(1); ; at, step = at+step, step+1 {
		if group = unsafe.Add(table.groups, at&table.groupMask*t.GroupSize); group == last {
			break
		}
		if deleted := *(*uint64)(group) & eachTopBit; deleted != 0 {
			table.used++
			return group, deleted
		}
	}
	if table.growthLeft == 0 {
		return nil, 0
	}
	table.used++
	table.growthLeft--
	return last, empty
}

// placeEntry gives nil if the map must grow first.
//
//funcval:inline
func placeEntry[K matcher](t *abi.MapType, m *mapHeader, key K, hash uintptr) unsafe.Pointer {
	m.writing = 1
	slot, elem, table, group, empty := probe(t, m, key, hash)
	if slot == nil && table != nil {
		group, empty = table.takeSlot(t, hash, group, empty)
	}
	if slot == nil && empty != 0 {
		m.used++
		*(*uint8)(unsafe.Add(group, firstIndex(empty))) = uint8(hash & 0x7f)
		slot, elem = entryAt(t, group, firstIndex(empty), key.size())
	}
	m.writing = 0
	if slot == nil {
		return nil
	}
	key.putIn(t, slot)
	return elem
}

func (m *mapHeader) isReadable() bool { return m != nil && m.used != 0 && m.writing == 0 }

//go:noinline
func (m *mapHeader) findNothing() (unsafe.Pointer, bool) {
	if m != nil && m.used != 0 {
		fatal("concurrent map read and map write")
	}
	return unsafe.Pointer(&zeroVal), false
}

func hashString(s string, seed uintptr) uintptr {
	return memhash(stringBytes(s), seed, uintptr(len(s)))
}

func mapFindHalf(t *abi.MapType, m *mapHeader, key uint32) (unsafe.Pointer, bool) {
	if !m.isReadable() {
		return m.findNothing()
	}
	return findEntry(t, m, halfKey(key), hashWord(uint64(key), m.seed))
}

func mapFindWord(t *abi.MapType, m *mapHeader, key uint64) (unsafe.Pointer, bool) {
	if !m.isReadable() {
		return m.findNothing()
	}
	return findEntry(t, m, wordKey(key), hashWord(key, m.seed))
}

func mapFindPair(t *abi.MapType, m *mapHeader, a, b uint64) (unsafe.Pointer, bool) {
	if !m.isReadable() {
		return m.findNothing()
	}
	key := pairKey{a, b, t.Key.Size_}
	return findEntry(t, m, key, key.hash(m))
}

func mapFindString(t *abi.MapType, m *mapHeader, key string) (unsafe.Pointer, bool) {
	if !m.isReadable() {
		return m.findNothing()
	}
	if len(key) > longestShortKey {
		return findLongString(t, m, key)
	}
	short, hash := m.shortKey(key)
	return findEntry(t, m, short, hash)
}

//go:noinline
func findLongString(t *abi.MapType, m *mapHeader, key string) (unsafe.Pointer, bool) {
	return findEntry(t, m, stringKey(key), hashString(key, m.seed))
}

func mapPlaceHalf(t *abi.MapType, m *mapHeader, key uint32) unsafe.Pointer {
	if m.isReadable() {
		if elem := placeEntry(t, m, halfKey(key), hashWord(uint64(key), m.seed)); elem != nil {
			return elem
		}
	}
	return mapassign_fast32(t, m, key)
}

func mapPlaceWord(t *abi.MapType, m *mapHeader, key uint64) unsafe.Pointer {
	if m.isReadable() {
		if elem := placeEntry(t, m, wordKey(key), hashWord(key, m.seed)); elem != nil {
			return elem
		}
	}
	if t.Key.Pointers() {
		return mapassign_fast64ptr(t, m, unsafe.Pointer(uintptr(key)))
	}
	return mapassign_fast64(t, m, key)
}

func mapPlacePair(t *abi.MapType, m *mapHeader, a, b uint64) unsafe.Pointer {
	key := pairKey{a, b, t.Key.Size_}
	if m.isReadable() {
		if elem := placeEntry(t, m, key, key.hash(m)); elem != nil {
			return elem
		}
	}
	words := key.words()
	return mapassign(t, (*maps.Map)(unsafe.Pointer(m)), unsafe.Pointer(onStack(&words)))
}

func mapPlaceString(t *abi.MapType, m *mapHeader, key string) unsafe.Pointer {
	if m.isReadable() {
		var elem unsafe.Pointer
		if len(key) > longestShortKey {
			elem = placeLongString(t, m, key)
		} else {
			short, hash := m.shortKey(key)
			elem = placeEntry(t, m, short, hash)
		}
		if elem != nil {
			return elem
		}
	}
	return mapassign_faststr(t, (*maps.Map)(unsafe.Pointer(m)), key)
}

//go:noinline
func placeLongString(t *abi.MapType, m *mapHeader, key string) unsafe.Pointer {
	return placeEntry(t, m, stringKey(key), hashString(key, m.seed))
}
