// Short strings are compared and hashed by reading beyond them, which must neither fault nor see what lies there.
package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"unsafe"
)

func main() {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Mprotect(memory[page:], syscall.PROT_NONE) != nil {
		panic("no memory")
	}
	for i := range page {
		memory[i] = byte(i*37 + 11)
	}
	found, equal, ordered := 0, 0, 0
	for gap := range 20 {
		for length := range 35 {
			edge := unsafe.String(&memory[page-gap-length], length)
			same := strings.Clone(edge + "beyond")[:length]
			if (map[string]bool{same: true, "other": false})[edge] && (map[any]bool{edge: true})[same] {
				found++
			}
			if edge == same && strings.Compare(edge, same) == 0 && edge < same+"\x00" {
				equal++
			}
			for at := range length {
				other := []byte(same)
				other[at] ^= 0x81
				if changed := string(other); changed != edge && (edge < changed) == (edge[at] < other[at]) {
					ordered++
				}
			}
		}
	}
	fmt.Println(found, equal, ordered)
}
