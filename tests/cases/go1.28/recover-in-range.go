// A recover in the body of a range over a function acts as one in the function around it.
package main

import "fmt"

func twice(yield func() bool) { _ = yield() && yield() }

func direct() {
	for range twice {
		for range twice {
			fmt.Println("direct", recover())
		}
	}
}

func deferredInBody() {
	for range twice {
		defer recover()
	}
}

func recursive(depth int) {
	for range twice {
		if depth > 0 {
			recursive(depth - 1)
		}
		fmt.Println("depth", depth, recover())
		break
	}
}

func try(deferred func()) {
	defer func() { fmt.Println("left", recover()) }()
	defer deferred()
	panic("trouble")
}

func main() {
	try(direct)
	try(func() { direct() })
	try(deferredInBody)
	func() {
		defer recursive(1)
		panic("deep")
	}()
	direct()
	shift := 2
	var x int = (1.0 << shift) << 1
	fmt.Println(x, int(complex(1, 0)<<shift))
}
