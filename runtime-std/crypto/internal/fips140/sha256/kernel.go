// SHA-256 with the processor's instructions, where it has them.

package sha256

import (
	"crypto/internal/fips140deps/cpu"
	"crypto/internal/impl"
	"unsafe"
)

var hasKernel = cpu.X86HasSHA && cpu.X86HasSSSE3 || cpu.ARM64HasSHA2

func init() { impl.Register("sha256", "funcval", &hasKernel) }

//funcval:c fv_sha256
func compress(state *[8]uint32, p *byte, blocks int, constants *[64]uint32)

// Its caller passes at most 64 KiB at a time, and its stack check lets the goroutine be preempted in between.
//
//go:noinline
func block(d *Digest, p []byte) {
	if !hasKernel {
		blockFallback(d, p)
		return
	}
	compress(&d.h, unsafe.SliceData(p), len(p)/chunk, &_K)
}
