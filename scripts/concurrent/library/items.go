// Objects that can tell when they have been freed or overwritten.

package main

import (
	"fmt"
	"strconv"
)

// An item never changes, and all of it follows from its id. The lowest two bits of that are its height.
type item struct {
	id          uint64
	left, right *item
	load        any
}

// A ref remembers the id, so that another item in the same place does not pass for this one.
type ref struct {
	it *item
	id uint64
}

type boxed struct {
	before uint64
	it     *item
}

func mix(word uint64) uint64 {
	word = (word ^ word>>31) * 0x9e3779b97f4a7c15
	return word ^ word>>29
}

func childID(id, which uint64) uint64 { return mix(id+which)&^3 | (id&3 - 1) }

// lengthFor mostly gives a small object, but also one with a layout of its own, or a large one.
func lengthFor(id uint64) uint64 {
	switch hash := mix(id); {
	case hash%512 == 0:
		return 4200 + hash>>52
	case hash%16 == 0:
		return 65 + hash>>56
	default:
		return 1 + hash>>60
	}
}

func newItem(id uint64) *item {
	if id&3 == 0 {
		return &item{id: id}
	}
	left, right, third := newItem(childID(id, 1)), newItem(childID(id, 2)), childID(id, 3)
	var load any
	switch id >> 2 % 7 {
	case 0:
		load = strconv.FormatUint(id, 16)
	case 1:
		words := make([]uint64, lengthFor(id))
		mustBeZero(words)
		words[0], words[len(words)-1] = id, id
		load = words
	case 2:
		items := make([]*item, lengthFor(id))
		mustBeZero(items)
		items[len(items)-1] = newItem(third)
		load = items
	case 3:
		load = map[uint64]*item{id: newItem(third)}
	case 4:
		captured := newItem(third)
		load = func() *item { return captured }
	case 5:
		load = boxed{id, newItem(third)}
	}
	return &item{id, left, right, load}
}

func mustBeZero[T comparable](fresh []T) {
	var zero T
	for _, element := range fresh {
		expect(element == zero, "new memory is not zero")
	}
}

func (it *item) check(id uint64) {
	if it == nil || it.id != id {
		fail(fmt.Sprintf("item %#x at %p is damaged", id, it))
	}
	if id&3 == 0 {
		return
	}
	it.left.check(childID(id, 1))
	it.right.check(childID(id, 2))
	third := childID(id, 3)
	switch load := it.load; id >> 2 % 7 {
	case 0:
		expect(load == strconv.FormatUint(id, 16), "a string is damaged")
	case 1:
		words := load.([]uint64)
		expect(words[0] == id && words[lengthFor(id)-1] == id, "an array of integers is damaged")
	case 2:
		load.([]*item)[lengthFor(id)-1].check(third)
	case 3:
		load.(map[uint64]*item)[id].check(third)
	case 4:
		load.(func() *item)().check(third)
	case 5:
		load.(boxed).it.check(third)
	}
}

func (r ref) checked() ref {
	r.it.check(r.id)
	return r
}
