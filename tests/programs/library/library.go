// A library for caller/main.c, which calls it from several threads.
package main

// #include <stdio.h>
// #include <stdlib.h>
import "C"

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

var greeting string

func init() {
	time.Sleep(20 * time.Millisecond)
	greeting = "hello from " + os.Args[1]
}

//export Greet
func Greet() {
	_, file, _, _ := runtime.Caller(0)
	encoded, _ := json.Marshal(struct{ Text, File string }{greeting, filepath.Base(file)})
	text := C.CString(string(encoded) + "\n")
	C.fputs(text, C.stdout)
	C.free(unsafe.Pointer(text))
}

// SumOfSquares makes garbage and goroutines on the way.
//
//export SumOfSquares
func SumOfSquares(n int) int {
	squares := make([]*int, n)
	var group sync.WaitGroup
	for i := range squares {
		group.Go(func() { squares[i] = new(i * i) })
	}
	group.Wait()
	runtime.GC()
	sum := 0
	for _, square := range squares {
		sum += *square
	}
	return sum
}

//export Survive
func Survive(p *C.int) (text *C.char) {
	defer func() { text = C.CString(fmt.Sprint(recover())) }()
	*p = 1
	return nil
}

//export BorrowSignal
func BorrowSignal() {
	arrived := make(chan os.Signal, 1)
	signal.Notify(arrived, syscall.SIGUSR1)
	syscall.Kill(os.Getpid(), syscall.SIGUSR1)
	<-arrived
	signal.Reset(syscall.SIGUSR1)
}

func main() { panic("a library's main must not run") }
