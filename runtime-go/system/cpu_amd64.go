// Finding the processor's features, which package internal/cpu publishes.

package runtime

import (
	"internal/cpu"
	"unsafe"
)

//funcval:c fv_cpuid
func readCPUID(leaf, subleaf uint32, out *[4]uint32)

//funcval:c fv_xcr0
func readXCR0() uint64

//funcval:c fv_enable_avx2
func enableAVX2()

// initCPU runs before any package initialiser, once the heap works. On amd64 the processor is asked directly.
func initCPU(hwcap uintptr) {
	cpu.Initialize(getenv("GODEBUG"))
	hasOnesCount, hasRounding, hasFMA = cpu.X86.HasPOPCNT, cpu.X86.HasSSE41, cpu.X86.HasFMA
	if cpu.X86.HasAVX2 {
		enableAVX2()
	}
	wideStateSize = measureWideState()
	if cpu.X86.HasAVX2 {
		vectorBytes = 32
	}
	// Earlier processors with AVX-512 slow down for it.
	if cpu.X86.HasAVX2 && cpu.X86.HasAVX512 && cpu.X86.HasAVX512VBMI2 {
		vectorBytes = 64
	}
}

// vectorBytes is the most that a vectorised loop may do at once.
var vectorBytes uint8

func measureWideState() uint32 {
	const hasXGETBV, stateLeaf, upper128, upper256 = 1 << 27, 13, 2, 6
	if _, _, features, _ := cpuCPUID(1, 0); features&hasXGETBV == 0 {
		return 0
	}
	for _, part := range [...]uint32{upper256, upper128} {
		if readXCR0()&(1<<part) != 0 {
			size, offset, _, _ := cpuCPUID(stateLeaf, part)
			return offset + size
		}
	}
	return 0
}

// Compiled code tests these, and calls the functions below or the library's on a processor that lacks an instruction.
var hasOnesCount, hasRounding, hasFMA bool

//go:noinline
func onesCountSlowly(x uint64) (count int) {
	for ; x != 0; x &= x - 1 {
		count++
	}
	return count
}

//go:noinline
func truncSlowly(x float64) float64 {
	const sign, wholeFrom = 1 << 63, 1 << 52
	if !(-wholeFrom < x && x < wholeFrom) {
		return x
	}
	bits := floatBits(float64(int64(x))) | floatBits(x)&sign
	return *(*float64)(unsafe.Pointer(&bits))
}

//go:noinline
func floorSlowly(x float64) float64 {
	whole := truncSlowly(x)
	if whole > x {
		return whole - 1
	}
	return whole
}

//go:noinline
func ceilSlowly(x float64) float64 { return -floorSlowly(-x) }

//go:linkname cpuCPUID internal/cpu.cpuid
func cpuCPUID(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32) {
	var out [4]uint32
	readCPUID(leaf, subleaf, &out)
	return out[0], out[1], out[2], out[3]
}

//go:linkname cpuXGETBV internal/cpu.xgetbv
func cpuXGETBV() (eax, edx uint32) {
	value := readXCR0()
	return uint32(value), uint32(value >> 32)
}

// cpuRequiredLevel is the GOAMD64 level that compiled code relies on.
//
//go:linkname cpuRequiredLevel internal/cpu.getGOAMD64level
func cpuRequiredLevel() int32 {
	return 1
}

// Only arm64 has a bit for data-independent timing, so hasDIT guards every use of these.

func isDITSet() bool { return false }
func setDIT(bool)    {}
