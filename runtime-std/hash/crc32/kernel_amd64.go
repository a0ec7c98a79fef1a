// The features that crc32_amd64.c needs.

package crc32

import "internal/cpu"

func archAvailableIEEE() bool       { return cpu.X86.HasPCLMULQDQ }
func archAvailableCastagnoli() bool { return cpu.X86.HasPCLMULQDQ && cpu.X86.HasSSE42 }

func advanceIEEE(remainder uint32, p *byte, n int) uint32 {
	if n >= 256 && cpu.X86.HasAVX512 && cpu.X86.HasAVX512VPCLMULQDQ {
		return foldWide(remainder, p, n)
	}
	return fold(remainder, p, n)
}

//funcval:c fv_crc32_ieee
func fold(remainder uint32, p *byte, n int) uint32

//funcval:c fv_crc32_ieee_avx512
func foldWide(remainder uint32, p *byte, n int) uint32
