// What the runtime needs from Go 1.28's library, or gives it, in a way that no other release shares.

package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"sync/atomic"
	"unsafe"
)

func newMap(t *abi.MapType, hint uintptr, room *maps.Map) *maps.Map {
	return maps.NewMap(t, hint, room)
}

// entryAt finds a key of a group and its element. All keys come before all elements.
func entryAt(t *abi.MapType, group unsafe.Pointer, index, keySize uintptr) (key, elem unsafe.Pointer) {
	return unsafe.Add(group, 8+index*keySize), unsafe.Add(group, t.ElemsOff+index*t.ElemStride)
}

// compiledTypes is `typelinks` with whole addresses. It is made when reflect first looks a type up.
var compiledTypes atomic.Pointer[[]*_type]

//go:linkname reflectCompiledTypelinks reflect.compiledTypelinks
func reflectCompiledTypelinks() (program []*_type, plugins [][]*_type) {
	if known := compiledTypes.Load(); known != nil {
		return *known, nil
	}
	types := make([]*_type, len(typelinks))
	for i, address := range typelinks {
		types[i] = typeAt(abi.TypeOff(address))
	}
	compiledTypes.Store(&types)
	return types, nil
}

//go:linkname fipsMonotonicTime crypto/internal/fips140deps/time.monoTime
func fipsMonotonicTime() int64 { return nanotime() }

// Package synctest calls isInBubble only while this is not zero.
//
//go:linkname mayHaveBubbles internal/synctest.activeBubbles
var mayHaveBubbles atomic.Int32

func announceBubbles() { mayHaveBubbles.Store(1) }

//go:linkname synctestIsInBubble internal/synctest.isInBubble
func synctestIsInBubble() bool { return getg().bubble != nil }

//go:linkname mapsGrow maps.grow
func mapsGrow(m any, more int) {
	if more == 0 {
		return
	}
	value := (*abi.EmptyInterface)(unsafe.Pointer(&m))
	if value.Data == nil {
		panic(plainError("assignment to entry in nil map"))
	}
	(*maps.Map)(value.Data).Grow(value.Type.MapType(), uintptr(more))
}

// pollWaitWriteTimeout also ends after the duration, as if the file were ready.
//
//go:linkname pollWaitWriteTimeout internal/poll.runtime_pollWaitWriteTimeout
func pollWaitWriteTimeout(pd *pollDesc, duration int64) int {
	retry := &timer{heap: ownTimers(), fn: func(any, uintptr, int64) { pd.change(&pd.write, &pd.write.isReady, true) }}
	retry.set(nanotime()+duration, 0)
	state := pollWait(pd, 'w')
	retry.set(0, 0)
	return state
}

//funcval:c fv_last_index_byte
func findLastByte(p unsafe.Pointer, n int, c int32) int

//go:linkname bytealgLastIndexByte internal/bytealg.LastIndexByte
//funcval:preemptible
func bytealgLastIndexByte(b []byte, c byte) int {
	return findLastByte(sliceBytes(b), len(b), int32(c))
}

//go:linkname bytealgLastIndexByteString internal/bytealg.LastIndexByteString
//funcval:preemptible
func bytealgLastIndexByteString(s string, c byte) int {
	return findLastByte(stringBytes(s), len(s), int32(c))
}

// A timer holds its own address, so that a copy shows.
func proofOfTimer(t *timeTimer) uintptr { return addressOf(t) }
