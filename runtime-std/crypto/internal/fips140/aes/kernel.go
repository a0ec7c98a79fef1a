// AES with the processor's instructions, where it has them. The two kinds of round keys differ in byte order, so a
// cipher stays with the kind of code that expanded its key.

package aes

import (
	"crypto/internal/fips140deps/cpu"
	"crypto/internal/impl"
)

var hasKernel = cpu.X86HasAES && cpu.X86HasSSSE3 || cpu.ARM64HasAES

func init() { impl.Register("aes", "funcval", &hasKernel) }

type block struct {
	blockExpanded
	usesKernel bool
}

// The portable code calls this hook. usesKernel already keeps it away from the kernel's keys.
func checkGenericIsExpected() {}

func newBlock(b *Block, key []byte) *Block {
	if b.usesKernel = hasKernel; b.usesKernel {
		b.rounds = len(key)/4 + 6
		expandInC(&b.enc, &b.dec, b.rounds, &key[0])
	} else {
		newBlockExpanded(&b.blockExpanded, key)
	}
	return b
}

// KernelKeys gives GCM's kernel the round keys, or nil if they are the portable code's.
func KernelKeys(b *Block) (keys *[60]uint32, rounds int) {
	if !b.usesKernel {
		return nil, 0
	}
	return &b.enc, b.rounds
}

func encryptBlock(b *Block, to, from []byte) {
	if b.usesKernel {
		encryptInC(&b.enc, b.rounds, (*[BlockSize]byte)(to), (*[BlockSize]byte)(from))
	} else {
		encryptBlockGeneric(&b.blockExpanded, to, from)
	}
}

func decryptBlock(b *Block, to, from []byte) {
	if b.usesKernel {
		decryptInC(&b.dec, b.rounds, (*[BlockSize]byte)(to), (*[BlockSize]byte)(from))
	} else {
		decryptBlockGeneric(&b.blockExpanded, to, from)
	}
}

func ctrBlocks1(b *Block, to, from *[1 * BlockSize]byte, low, high uint64) {
	if b.usesKernel {
		counter1(&b.enc, b.rounds, &to[0], &from[0], low, high)
	} else {
		ctrBlocks(b, to[:], from[:], low, high)
	}
}

func ctrBlocks2(b *Block, to, from *[2 * BlockSize]byte, low, high uint64) {
	if b.usesKernel {
		counter2(&b.enc, b.rounds, &to[0], &from[0], low, high)
	} else {
		ctrBlocks(b, to[:], from[:], low, high)
	}
}

func ctrBlocks4(b *Block, to, from *[4 * BlockSize]byte, low, high uint64) {
	if b.usesKernel {
		counter4(&b.enc, b.rounds, &to[0], &from[0], low, high)
	} else {
		ctrBlocks(b, to[:], from[:], low, high)
	}
}

// A long stream is a loop around this function, whose stack check lets the goroutine be preempted.
//
//go:noinline
func ctrBlocks8(b *Block, to, from *[8 * BlockSize]byte, low, high uint64) {
	if b.usesKernel {
		counter8(&b.enc, b.rounds, &to[0], &from[0], low, high)
	} else {
		ctrBlocks(b, to[:], from[:], low, high)
	}
}

//funcval:c fv_aes_expand
func expandInC(keys, inverseKeys *[60]uint32, rounds int, key *byte)

//funcval:c fv_aes_encrypt
func encryptInC(keys *[60]uint32, rounds int, to, from *[BlockSize]byte)

//funcval:c fv_aes_decrypt
func decryptInC(keys *[60]uint32, rounds int, to, from *[BlockSize]byte)

//funcval:c fv_aes_counter1
func counter1(keys *[60]uint32, rounds int, to, from *byte, low, high uint64)

//funcval:c fv_aes_counter2
func counter2(keys *[60]uint32, rounds int, to, from *byte, low, high uint64)

//funcval:c fv_aes_counter4
func counter4(keys *[60]uint32, rounds int, to, from *byte, low, high uint64)

//funcval:c fv_aes_counter8
func counter8(keys *[60]uint32, rounds int, to, from *byte, low, high uint64)
