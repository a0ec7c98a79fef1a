// SHA-256 where the processor lacks the instructions for it.

package sha256

import (
	"crypto/internal/fips140deps/cpu"
	"unsafe"
)

//funcval:c fv_sha256_avx2
func compressAVX2(state *[8]uint32, p *byte, blocks int, constants *[64]uint32)

func blockFallback(d *Digest, p []byte) {
	if !cpu.X86HasAVX2 || !cpu.X86HasBMI2 {
		blockGeneric(d, p)
		return
	}
	compressAVX2(&d.h, unsafe.SliceData(p), len(p)/chunk, &_K)
}
