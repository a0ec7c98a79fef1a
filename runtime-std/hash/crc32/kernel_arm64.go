// The feature that crc32_arm64.c needs.

package crc32

import "internal/cpu"

func archAvailableIEEE() bool       { return cpu.ARM64.HasCRC32 }
func archAvailableCastagnoli() bool { return cpu.ARM64.HasCRC32 }

//funcval:c fv_crc32_ieee
func advanceIEEE(remainder uint32, p *byte, n int) uint32
