package main

func counter(step int) func() int {
	n := 0
	return func() int {
		n += step
		return n
	}
}

func main() {
	next := counter(2)
	println(next(), next())
}
