// A few survivors keep no more than their own pages, stay whole, and the kernel may not fill in what lies between them.
package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"unsafe"
)

// mapping gives the flags of the one that holds the address, and the resident KiB of all the process.
func mapping(address uintptr) (flags string, resident int) {
	text, _ := os.ReadFile("/proc/self/smaps")
	isInside := false
	for line := range strings.Lines(string(text)) {
		var low, high uintptr
		var size int
		if n, _ := fmt.Sscanf(line, "%x-%x", &low, &high); n == 2 {
			isInside = low <= address && address < high
		} else if n, _ := fmt.Sscanf(line, "Rss: %d", &size); n == 1 {
			resident += size
		} else if isInside && strings.HasPrefix(line, "VmFlags:") {
			flags = line
		}
	}
	return flags, resident
}

func main() {
	all := make([][]byte, 100_000)
	for i := range all {
		all[i] = bytes.Repeat([]byte{byte(i)}, 1000)
	}
	var kept [][]byte
	for i := 0; i < len(all); i += 32 {
		kept = append(kept, all[i])
	}
	all = nil
	debug.FreeOSMemory()
	flags, resident := mapping(uintptr(unsafe.Pointer(&kept[len(kept)/2][0])))
	fmt.Println("under 40 MiB:", resident < 40<<10, "huge pages:", strings.Contains(flags, " hg"))
	for range 100_000 {
		all = append(all, bytes.Repeat([]byte{1}, 1000))
	}
	isWhole := true
	for i, b := range kept {
		isWhole = isWhole && bytes.Count(b, []byte{byte(32 * i)}) == 1000
	}
	fmt.Println("whole:", isWhole, len(all))
}
