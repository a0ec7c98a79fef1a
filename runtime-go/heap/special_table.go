// The table that finds a special by its object's address, or by a cleanup's id. It is outside the heap, so its size does
// not raise the heap's goal, and the lists of examine.go keep its entries alive. It grows by linear hashing: one bucket
// is split at a time, so no insertion takes long. specials.lock guards it.

package runtime

import (
	"internal/runtime/sys"
	"unsafe"
)

// Segment n has the buckets whose indexes have n bits more than this.
const firstSegmentBits = 8

type specialTable struct {
	segments       [64 - firstSegmentBits]uintptr
	buckets, count uintptr
}

func specialAt(address uintptr) *special { return (*special)(unsafe.Pointer(address)) }

func (s *special) key() uintptr {
	if s.kind == specialIsCleanup {
		return uintptr(s.id)
	}
	return s.address
}

// highestBit gives the largest power of two that is no more than n.
func highestBit(n uintptr) uintptr { return 1 << sys.Len64(uint64(n)) >> 1 }

func (t *specialTable) bucket(index uintptr) *uintptr {
	segment := sys.Len64(uint64(index >> firstSegmentBits))
	size := uintptr(1) << (firstSegmentBits + max(segment-1, 0))
	if t.segments[segment] == 0 {
		t.segments[segment] = reserve(8 * size)
	}
	return (*uintptr)(unsafe.Pointer(t.segments[segment] + 8*(index&(size-1))))
}

// chain gives the bucket of a key. Neighbouring objects get neighbouring buckets, which spares misses of the cache.
func (t *specialTable) chain(key uintptr) *uintptr {
	const neighbourhood = 9
	hash := key>>neighbourhood*goldenRatio>>32 + key>>3&63 + key&7<<6
	high := highestBit(t.buckets)
	if index := hash & (2*high - 1); index < t.buckets {
		return t.bucket(index)
	}
	return t.bucket(hash & (high - 1))
}

func (t *specialTable) link(s *special) {
	chain := t.chain(s.key())
	s.collision, *chain = *chain, addressOf(s)
}

// find passes over a weak pointer that has been cleared.
func (t *specialTable) find(kind int, key uintptr) *special {
	if t.count == 0 {
		return nil
	}
	s := specialAt(*t.chain(key))
	for s != nil && (s.kind != kind || s.key() != key || s.target == 0) {
		s = specialAt(s.collision)
	}
	return s
}

func (t *specialTable) add(s *special) {
	if t.count++; t.buckets == 0 {
		t.buckets = 1 << firstSegmentBits
	} else if t.count > t.buckets {
		split := t.bucket(t.buckets - highestBit(t.buckets))
		next := *split
		for *split, t.buckets = 0, t.buckets+1; next != 0; {
			moved := specialAt(next)
			next = moved.collision
			t.link(moved)
		}
	}
	t.link(s)
}

func (t *specialTable) remove(s *special) {
	place := t.chain(s.key())
	for *place != addressOf(s) {
		place = &specialAt(*place).collision
	}
	*place = s.collision
	t.count--
}
