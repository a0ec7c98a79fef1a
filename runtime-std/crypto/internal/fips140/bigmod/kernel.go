// The inner loop of Montgomery multiplication, in C where the processor has the instructions.

package bigmod

import (
	"crypto/internal/fips140deps/cpu"
	"unsafe"
)

var hasKernel = cpu.ARM64 || cpu.X86HasBMI2 && cpu.X86HasADX

func portableRow(z, y *uint, m uint, bits int) uint {
	return addMulVVW(unsafe.Slice(z, bits/_W), unsafe.Slice(y, bits/_W), m)
}

func addMulVVW1024(z, y *uint, m uint) uint {
	if hasKernel {
		return row1024(z, y, m)
	}
	return portableRow(z, y, m, 1024)
}

func addMulVVW1536(z, y *uint, m uint) uint {
	if hasKernel {
		return row1536(z, y, m)
	}
	return portableRow(z, y, m, 1536)
}

func addMulVVW2048(z, y *uint, m uint) uint {
	if hasKernel {
		return row2048(z, y, m)
	}
	return portableRow(z, y, m, 2048)
}

//funcval:c fv_bigmod_row1024
func row1024(z, y *uint, m uint) uint

//funcval:c fv_bigmod_row1536
func row1536(z, y *uint, m uint) uint

//funcval:c fv_bigmod_row2048
func row2048(z, y *uint, m uint) uint
