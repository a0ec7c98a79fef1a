// Keys of up to 16 bytes, in every way that a map is reached: by index, by deletion, by reflect, and after growth.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"
)

func try[K comparable](count int, key func(int) K) {
	m := map[K]int{}
	mirror := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[K](), reflect.TypeFor[int]()))
	for i := range count {
		m[key(i)] += i
		m[key(i)]++
		mirror.SetMapIndex(reflect.ValueOf(key(i)), reflect.ValueOf(i+1))
	}
	runtime.GC()
	agree := 0
	for k, value := range mirror.Interface().(map[K]int) {
		if m[k] == value && int(reflect.ValueOf(m).MapIndex(reflect.ValueOf(k)).Int()) == value {
			agree++
		}
	}
	for i := 0; i < count; i += 2 {
		delete(m, key(i))
	}
	found, last := 0, key(count-1)
	for i := range count {
		if _, ok := m[key(i)]; ok == (i%2 == 1) {
			found++
		}
	}
	fmt.Printf("%T %d %d %d %v\n", last, len(m), agree, found, testing.AllocsPerRun(5, func() { m[last]++ }))
}

type mixed struct {
	a    int8
	b    bool
	c    int16
	d, e int32
}

type linked struct {
	to    *int
	count int
}

func main() {
	var targets [600]*int
	for i := range targets {
		targets[i] = new(int)
	}
	try(2, func(i int) bool { return i == 1 })
	try(256, func(i int) int8 { return int8(i) })
	try(600, func(i int) int16 { return int16(-i) })
	try(600, func(i int) [3]byte { return [3]byte{byte(i >> 8), 0xff, byte(i)} })
	try(600, func(i int) struct{ a, b int16 } { return struct{ a, b int16 }{int16(-i % 7), int16(-i)} })
	try(600, func(i int) [7]byte { return [7]byte{4: byte(i >> 8), 6: byte(i)} })
	try(600, func(i int) struct{ a, b int32 } { return struct{ a, b int32 }{-1, int32(-i)} })
	try(600, func(i int) mixed { return mixed{int8(-i), i&1 == 0, -2, -3, int32(-i >> 8)} })
	try(600, func(i int) [15]byte { return [15]byte{7: byte(i >> 8), 14: byte(i)} })
	try(600, func(i int) [2]int { return [2]int{i % 5, -i / 5} })
	try(600, func(i int) linked { return linked{targets[i/2], i % 2} })
	try(600, func(i int) [2]*int { return [2]*int{targets[0], targets[i]} })

	// Only the map holds these.
	held := map[linked]bool{}
	for i := range 100_000 {
		held[linked{&i, i}] = true
	}
	whole := 0
	for k := range held {
		if *k.to == k.count {
			whole++
		}
	}
	fmt.Println(whole)
}
