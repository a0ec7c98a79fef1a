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

//funcval:c fv_read_dit
func readDIT() uint64

//funcval:c fv_write_dit
func writeDIT(value uint64)

const ditBit = 1 << 24

//go:nosplit
func isDITSet() bool { return readDIT()&ditBit != 0 }

//go:nosplit
func setDIT(isOn bool) {
	if value := readDIT(); (value&ditBit != 0) != isOn {
		writeDIT(value ^ ditBit)
	}
}

//go:linkname sysDITEnabled internal/runtime/sys.DITEnabled
func sysDITEnabled() bool { return isDITSet() }
