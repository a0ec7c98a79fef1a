// Random numbers. Each thread has two generators.
//
// rand is ChaCha8, so what it has given tells nothing of what it will give. It supplies the seeds of hashes, the ids of
// DNS queries, temporary names and the top-level functions of math/rand. cheaprand is a scrambled counter, for choices
// that need only be fair, such as select's.

package runtime

import (
	"internal/chacha8rand"
	"unsafe"
)

// generators is a thread's own. Its zero value is ready.
type generators struct {
	counter  uint64
	isSeeded bool
	strong   chacha8rand.State
}

// seeds gives each thread its key.
var seeds struct {
	lock  mutex
	state chacha8rand.State
}

// kernelRandom leaves the bytes alone if the kernel refuses.
//
//funcval:c fv_kernel_random
//go:noescape
func kernelRandom(bytes unsafe.Pointer, size uintptr)

// initRandom runs before anything is hashed. The bytes that the kernel passes at start-up are only a last resort, since
// libc and every other Go library in the process have the same.
func initRandom(passed *[2]uint64) {
	key := [4]uint64{passed[0], passed[1], uint64(heapBase())}
	kernelRandom(unsafe.Pointer(&key), unsafe.Sizeof(key))
	seeds.state.Init64(key)
	for i := range hashSecrets {
		hashSecrets[i] = rand()
	}
}

func draw(state *chacha8rand.State) uint64 {
	for {
		if number, ok := state.Next(); ok {
			return number
		}
		state.Refill()
	}
}

// rand must not yield between finding its thread and taking a number.
//
//go:nosplit
func rand() uint64 {
	if number, ok := getg().m.random.strong.Next(); ok {
		return number
	}
	return refillAndDraw()
}

//go:noinline
func refillAndDraw() uint64 {
	own := &pin().random
	if !own.isSeeded {
		var key [4]uint64
		lock(&seeds.lock)
		for i := range key {
			key[i] = draw(&seeds.state)
		}
		// What stays in memory must not give away the keys that have been handed out.
		seeds.state.Reseed()
		unlock(&seeds.lock)
		own.strong.Init64(key)
		own.isSeeded = true
	}
	number := draw(&own.strong)
	unpin()
	return number
}

// randn returns a number below n.
func randn(n uint32) uint32 { return scaled(uint32(rand()), n) }

// cheaprand may be moved to another thread midway, which at worst repeats a number.
//
//go:nosplit
func cheaprand() uint32 {
	own := &getg().m.random
	counter := own.counter
	if counter == 0 {
		counter = rand()
	}
	counter += goldenRatio
	own.counter = counter
	return uint32(foldedProduct(counter, counter^rootOfThree))
}

//go:linkname cheaprandn
func cheaprandn(n uint32) uint32 { return scaled(cheaprand(), n) }

// cheaprand64 is never negative.
//
//go:linkname cheaprand64
func cheaprand64() int64 { return int64(cheaprand())<<31 ^ int64(cheaprand()) }

func scaled(fraction, n uint32) uint32 { return uint32(uint64(fraction) * uint64(n) >> 32) }

//funcval:c fv_chacha8_blocks
//go:noescape
func chacha8Blocks(key *[4]uint64, blocks *[32]uint64, counter uint32)

//go:linkname chacha8Block internal/chacha8rand.block
func chacha8Block(key *[4]uint64, blocks *[32]uint64, counter uint32) {
	chacha8Blocks(key, blocks, counter)
}

// kernelRandomState is struct random_state of runtime-c/system/vdso.c.
type kernelRandomState struct{ address, size uintptr }

//funcval:c fv_vdso_random
func readVDSORandom(state *kernelRandomState, bytes unsafe.Pointer, size uintptr, flags uint32) int

// vgetrandom leaves long reads to the system call, during which the processor can be taken.
func vgetrandom(p []byte, flags uint32) (n int, supported bool) {
	const longest, declined = 64 << 10, -1 << 63
	if len(p) > longest {
		return -1, false
	}
	n = readVDSORandom(&pin().p.kernelRandom, sliceBytes(p), uintptr(len(p)), flags)
	unpin()
	return n, n != declined
}
