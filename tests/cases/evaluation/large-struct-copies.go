// A copy of a large struct keeps the values that it had, although only some of its fields are copied. A literal that is built
// where it goes clears the rest, and its pointers get their barriers.
package main

import (
	"fmt"
	"runtime"
	"unsafe"
)

type record struct {
	id    [16]byte
	isSet bool
	name  *string
	ratio float32
	small int8
	next  *record
	pad   [5]int
	count int
}

var garbage []byte
var number *int

func churn() {
	for range 200_000 {
		garbage = make([]byte, 64)
	}
}

//go:noinline
func changedMeanwhile(all []record) (sum int) {
	for i, r := range all {
		all[i].count, all[i].pad[4] = -1, -1
		sum += r.count + r.pad[4] + int(r.id[15])
	}
	return sum
}

//go:noinline
func lastChosen(all []record) (float32, int8) {
	var chosen record
	for i := range all {
		if all[i].isSet {
			chosen = all[i]
			all[i].ratio = 0
		}
		chosen.small++
	}
	return chosen.ratio, chosen.small
}

//go:noinline
func overwrite(r *record, name string) {
	*r = record{isSet: !r.isSet, name: &name, small: int8(r.count), count: int(r.small)}
}

//go:noinline
func twice(a, b *record, n int) {
	r := record{count: n}
	*a = r
	if n > 0 {
		r.small = 7
	}
	*b = r
}

//go:noinline
func fromIntegers(to *[6]*int, p *int) {
	words := [6]uintptr{3: uintptr(unsafe.Pointer(p))}
	*to = *(*[6]*int)(unsafe.Pointer(&words))
	runtime.KeepAlive(p)
}

//go:noinline
func countOf(r *record) (count int, failed bool) {
	defer func() { failed = recover() != nil }()
	own := *r
	count = 1
	return own.count, false
}

func main() {
	all := make([]record, 300)
	for i := range all {
		all[i] = record{id: [16]byte{15: 1}, isSet: i%7 == 0, ratio: float32(i), small: 2, next: &all[0], pad: [5]int{4: i}, count: i}
	}
	fmt.Println(lastChosen(all))
	fmt.Println(changedMeanwhile(all))

	pointers := make([][6]*int, len(all))
	runtime.GC()
	for i := range all {
		overwrite(&all[i], fmt.Sprint("name ", i))
		number = &i
		fromIntegers(&pointers[i], number)
	}
	churn()
	whole := 0
	for i, r := range all {
		if *r.name == fmt.Sprint("name ", i) && r == (record{isSet: i%7 != 0, name: r.name, small: -1, count: 2}) && *pointers[i][3] == i {
			whole++
		}
	}
	fmt.Println(whole)

	twice(&all[0], &all[1], 5)
	fmt.Println(all[0], all[1])
	fmt.Println(countOf(nil))

	constant := record{small: 6}
	captured := func() any { return constant }
	fmt.Println(*[]*record{{count: 4}}[0], constant, captured())
}
