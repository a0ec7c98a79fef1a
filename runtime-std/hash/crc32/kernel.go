// CRC-32 with the processor's instructions. The package falls back to its tables where they are missing.

package crc32

import "unsafe"

// longestCall bounds the time in C, where a goroutine cannot be preempted.
const longestCall = 256 << 10

func archInitIEEE()       {}
func archInitCastagnoli() {}

func archUpdateIEEE(crc uint32, p []byte) uint32 {
	for ; len(p) > longestCall; p = p[longestCall:] {
		crc = archUpdateIEEE(crc, p[:longestCall])
	}
	return ^advanceIEEE(^crc, unsafe.SliceData(p), len(p))
}

func archUpdateCastagnoli(crc uint32, p []byte) uint32 {
	for ; len(p) > longestCall; p = p[longestCall:] {
		crc = archUpdateCastagnoli(crc, p[:longestCall])
	}
	return ^advanceCastagnoli(^crc, unsafe.SliceData(p), len(p))
}

//funcval:c fv_crc32_castagnoli
func advanceCastagnoli(remainder uint32, p *byte, n int) uint32
