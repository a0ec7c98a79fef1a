// cgo: many threads of C's that call Go at once, calls nested deeply, signals, ended threads, and the rules for pointers.
package main

/*
#include <signal.h>
#include <stdio.h>
int crowd(int threads);
int descend(int depth);
static void take(void *p) { (void)p; }
*/
import "C"

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

var visits atomic.Int64

//export visit
func visit(n C.int) C.int {
	kept := make([]int, 1000)
	kept[999] = int(n)
	if visits.Add(1)%50 == 0 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	return C.int(kept[999])
}

//export deeper
func deeper(depth C.int) C.int {
	var filler [2000]byte
	filler[depth] = 1
	if depth == 0 {
		runtime.GC()
		return 0
	}
	return C.descend(depth-1) + C.int(filler[depth])
}

type holder struct {
	count int
	inner *int
}

func refuses(call func()) (isRefused bool) {
	defer func() { isRefused = recover() != nil }()
	call()
	return
}

func main() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	fmt.Println(C.crowd(8), C.crowd(3), visits.Load(), <-signals)

	depth := make(chan C.int)
	for range 5 {
		go func() {
			runtime.LockOSThread()
			depth <- C.descend(500)
		}()
		fmt.Print(<-depth, " ")
	}
	// Threads end while libc is changing the credentials of all.
	for range 200 {
		go runtime.LockOSThread()
		syscall.Setgid(os.Getgid())
	}
	fmt.Println(C.stdout != nil, syscall.Setgid(os.Getgid()), runtime.NumCgoCall() > 2500)

	h := &holder{inner: new(int)}
	whole, field := func() { C.take(unsafe.Pointer(h)) }, func() { C.take(unsafe.Pointer(&h.count)) }
	fmt.Println(refuses(whole), refuses(field))
	var pinner runtime.Pinner
	pinner.Pin(h.inner)
	fmt.Println(refuses(whole))
	var second runtime.Pinner
	neighbour := &holder{inner: new(int)}
	second.Pin(h.inner)
	second.Pin(h.inner)
	pinner.Unpin()
	fmt.Println(refuses(whole), refuses(func() { C.take(unsafe.Pointer(neighbour)) }))
	second.Unpin()
	fmt.Println(refuses(whole))
}
