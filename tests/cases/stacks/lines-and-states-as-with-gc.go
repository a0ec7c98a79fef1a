// With a defer in a loop, or with many returns and defers, gc makes the deferred calls at the closing brace. A select of
// one case waits as that case's operation would.
package main

import (
	"runtime"
	"strings"
)

func where(label string) {
	_, _, line, _ := runtime.Caller(1)
	println(label, line)
}

func inLoop(n int) int {
	for range n {
		defer where("loop")
	}
	return 1
}

func fifteen(n int) int {
	defer where("fifteen")
	defer where("fifteen")
	defer where("fifteen")
	switch n {
	case 0:
		return 0
	case 1:
		return 1
	case 2:
		return 2
	case 3:
		return 3
	}
	return 4
}

func sixteen(n int) int {
	defer where("sixteen")
	defer where("sixteen")
	defer where("sixteen")
	defer where("sixteen")
	switch n {
	case 0:
		return 0
	case 1:
		return 1
	case 2:
		return 2
	}
	return 3
}

func fromRange() int {
	defer where("range")
	for range strings.Lines("a\nb") {
		return 1
	}
	return 2
}

func literalInLoop() {
	for range 1 {
		func() int {
			defer where("literal")
			return 1
		}()
	}
}

func main() {
	inLoop(1)
	fifteen(1)
	sixteen(1)
	fromRange()
	literalInLoop()

	c := make(chan int)
	go func() {
		select {
		case n, ok := <-c:
			println(n, ok)
		}
		select {
		case c <- 2:
		}
	}()
	awaitState("[chan receive]")
	c <- 1
	awaitState("[chan send]")
	println(<-c)
}

func awaitState(state string) {
	for dump := make([]byte, 1<<16); ; runtime.Gosched() {
		text := string(dump[:runtime.Stack(dump, true)])
		if strings.Contains(text, "[select]") {
			panic(text)
		}
		if strings.Contains(text, state) {
			return
		}
	}
}
