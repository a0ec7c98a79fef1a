// Each case of a switch in a loop goes on to the next turn, and a fault on the way has the right line.
package main

import "runtime"

//go:noinline
func double(x int) int { return 2 * x }

//go:noinline
func run(code []byte) (sum int) {
	for pc := 0; ; pc++ {
		switch code[pc] {
		case 0:
			sum++
		case 1:
			sum *= 3
		case 2:
			sum = double(sum)
		case 3:
			sum ^= 5
		case 4:
			pc++
		case 5:
			sum -= 7
		case 6:
			sum <<= 2
		case 7:
			continue
		case 8:
			return sum
		}
	}
}

func faultLine(code []byte) (line int) {
	defer func() {
		if recover() == nil {
			return
		}
		for skip := 1; line == 0; skip++ {
			if pc, _, at, _ := runtime.Caller(skip); runtime.FuncForPC(pc).Name() == "main.run" {
				line = at
			}
		}
	}()
	run(code)
	return 0
}

func main() {
	for first := range byte(10) {
		for second := range byte(10) {
			print(run([]byte{0, 1, first, second, 0, 1, 8}), " ")
		}
		println(faultLine([]byte{first}))
	}
}
