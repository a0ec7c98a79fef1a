// A map whose keys come and go uses its deleted slots again, and so keeps its size.
package main

import (
	"fmt"
	"runtime"
	"strconv"
)

func heap() uint64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m.HeapAlloc
}

func churn[K comparable](key func(int) K) {
	const size = 19_000
	keys := make([]K, 40*size)
	for i := range keys {
		keys[i] = key(i)
	}
	m, empty := map[K]int{}, heap()
	for i := range size {
		m[keys[i]] = i
	}
	full := heap()
	for i := size; i < len(keys); i++ {
		delete(m, keys[i-size])
		m[keys[i]] = i
	}
	right := 0
	for i, k := range keys {
		if value, ok := m[k]; ok && value == i {
			right++
		}
	}
	fmt.Println(len(m), right, "grew by half:", heap()-empty > (full-empty)/2*3)
	runtime.KeepAlive(m)
	runtime.KeepAlive(keys)
}

func main() {
	churn(func(i int) int32 { return int32(i) })
	churn(func(i int) int { return i })
	churn(strconv.Itoa)
	churn(func(i int) string { return "a key of more than sixteen bytes " + strconv.Itoa(i) })
}
