// Functions that allocate where it is easy to miss, and some that only look as if they might.
package main

type sizer interface{ size() int }

var (
	kept  *int
	text  string
	items []int
	table = map[int]int{}
)

//go:noinline
func leak() { kept = new(int) }

//go:noinline
func middle() { leak() }

func allocatesDeep()             { middle() }
func allocatesByAppend()         { items = append(items, 1) }
func allocatesByConcat(s string) { text = s + text }
func allocatesByMap(n int)       { table[n] = n }
func allocatesByChannel() any    { return make(chan int) }
func allocatesByGo()             { go leak() }
func allocatesByDefer()          { defer leak() }
func allocatesByBox(n int) any   { return n }
func allocatesPerhaps(f func())  { f() }
func allocatesByMethod(s sizer)  { s.size() }

func allocatesWhilePanicking(i int) {
	defer middle()
	for ; ; i++ {
		items[i]++
	}
}

func allocatesByRecovering(i int) {
	defer func() { recover() }()
	items[i]++
}

func cleanIndex(i int) int         { return items[i] / i }
func cleanCompare(s string) bool   { return s < text }
func cleanCopy(to, from []int) int { return copy(to, from) }
func cleanDefer(n int) (r int)     { defer func() { r += n }(); return 1 }

func cleanRecursion(n int) int {
	if n < 2 {
		return n
	}
	return cleanRecursion(n-1) + cleanRecursion(n-2)
}

func main() {}
