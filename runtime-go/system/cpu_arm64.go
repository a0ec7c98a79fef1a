// Finding the processor's features, which package internal/cpu publishes.

package runtime

import (
	"internal/cpu"
	_ "unsafe" // for go:linkname
)

//funcval:c fv_midr
func readMIDR() uint64

// initCPU runs before any package initialiser, once the heap works. hwcap is the kernel's AT_HWCAP.
func initCPU(hwcap uintptr) {
	cpu.HWCap = uint(hwcap)
	cpu.Initialize(getenv("GODEBUG"))
}

//go:linkname cpuMIDR internal/cpu.getMIDR
func cpuMIDR() uint64 {
	return readMIDR()
}
