// Random numbers for hash seeds, map iteration, select and the top-level functions of math/rand.
//
// Each thread steps a counter of its own and scrambles it with secrets from the kernel. That is statistically sound but
// not cryptographic; crypto/rand does not use it.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

var (
	randSecrets [2]uint64
	randStreams uint64 // how many threads have drawn a number
)

// initRandom takes the bytes that the kernel passes at start-up. It runs before anything is hashed.
func initRandom(seed *[16]byte) {
	a, b := read64(unsafe.Pointer(seed), 0), read64(unsafe.Pointer(seed), 8)
	next := func() uint64 {
		a += goldenRatio
		return uint64(hashWord(uint64(hashWord(a, 0)), uintptr(b)))
	}
	for i := range hashSecrets {
		hashSecrets[i] = next()
	}
	for i := range randSecrets {
		randSecrets[i] = next()
	}
}

// rand must not yield between finding its thread and updating the counter.
//
//go:nosplit
func rand() uint64 {
	state := &getg().m.randState
	counter := *state
	if counter == 0 {
		// Threads start far enough apart that their sequences never meet in practice.
		counter = atomic.AddUint64(&randStreams, 1) * rootOfThree
	}
	counter += goldenRatio
	*state = counter
	return foldedProduct(foldedProduct(counter^randSecrets[0], rootOfThree)^randSecrets[1], goldenRatio)
}

func cheaprand() uint32 {
	return uint32(rand())
}

// randn returns a number below n.
func randn(n uint32) uint32 {
	return uint32(uint64(cheaprand()) * uint64(n) >> 32)
}

//go:linkname chacha8Block internal/chacha8rand.block
func chacha8Block(seed *[4]uint64, blocks *[32]uint64, counter uint32) {
	chacha8PortableBlock(seed, blocks, counter)
}

//go:linkname chacha8PortableBlock internal/chacha8rand.block_generic
//go:noescape
func chacha8PortableBlock(seed *[4]uint64, blocks *[32]uint64, counter uint32)
