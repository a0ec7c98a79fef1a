// What costs no allocation with gc costs none here, and sharing memory to that end changes no value.
package main

import (
	"runtime"
	"unique"
	"unsafe"
)

type key struct {
	name string
	n    int
}

type failure struct {
	text string
	at   struct{ line, column int }
}

var (
	raw    = []byte("a name that is too long for any buffer in a frame")
	text   = string(raw)
	byKey  = map[key]int{{text, 1}: 7}
	byPair = map[[2]string]int{{text, "b"}: 8}
	groups = map[string][]int{"a": make([]int, 0, 1000)}
	room   = make([]*int, 0, 100)
	few    = 3
	sink   int
	boxed  any
	kept   string
	bytes  []byte
	none   []int
)

func count(name string, f func()) {
	var before, after runtime.MemStats
	f()
	runtime.ReadMemStats(&before)
	for range 100 {
		f()
	}
	runtime.ReadMemStats(&after)
	println(name, (after.Mallocs-before.Mallocs+10)/100)
}

//go:noinline
func sum(b []byte) (total int) {
	for _, c := range b {
		total += int(c)
	}
	return total
}

//go:noinline
func tail(b []byte) []byte { return b[1:] }

//go:noinline
func poke(b []byte) { b[0] = '#' }

//go:noinline
func pokeWithin(p *struct{ b []byte }) { p.b[0] = '#' }

//go:noinline
func pokeBlock(pair [2][]byte) { pair[1][0] = '#' }

//go:noinline
func pokeDeep(b []byte, depth int) {
	if depth == 0 {
		poke(tail(b))
	} else {
		pokeDeep(b, depth-1)
	}
}

//go:noinline
func call(f func()) { f() }

// Each of these writes to its conversion of a string in another way.
var writers = []func(s string) byte{
	func(s string) byte { b := []byte(s); b[0] = '#'; return b[0] },
	func(s string) byte { b := []byte(s); poke(b); return b[0] },
	func(s string) byte { b := []byte(s); tail(b)[0] = '#'; return b[1] },
	func(s string) byte { b := []byte(s); pokeDeep(b, 2); return b[1] },
	func(s string) byte { v := struct{ b []byte }{[]byte(s)}; pokeWithin(&v); return v.b[0] },
	func(s string) byte { b := []byte(s); pokeBlock([2][]byte{1: b}); return b[0] },
	func(s string) byte { b := []byte(s); call(func() { b[0] = '#' }); return b[0] },
	func(s string) byte { b := []byte(s); copy(b, "#"); return b[0] },
	func(s string) byte { b := []byte(s); clear(b); return b[0] + '#' },
	func(s string) byte { b := []byte(s); return append(b[:0], '#')[0] },
	func(s string) byte { b := []byte(s); return append(b[:0], "##"...)[0] },
	func(s string) byte { b := []byte(s); *(*[4]byte)(b) = [4]byte{'#'}; return b[0] },
	func(s string) byte { b := []byte(s); *(*[4]byte)(b) = [4]byte{}; return b[0] + '#' },
	func(s string) byte {
		b := []byte(s)
		*(*byte)(unsafe.Pointer(uintptr(unsafe.Pointer(&b[0])) + 1)) = '#'
		return b[1]
	},
	func(s string) (c byte) { b := []byte(s); defer func() { c = b[0] }(); defer poke(b); return 0 },
	func(s string) byte { b := []byte(s); all := [][]byte{nil, b}; all[few-2][0] = '#'; return b[0] },
	func(string) byte {
		b := []byte("a constant that is too long for the usual buffer")
		b[0] -= 'a' - '#'
		return b[0]
	},
}

//go:noinline
func rows() (result int) {
	var last []int
	for i := range few {
		var row []int
		for j := range 2 {
			row = append(row, 10*i+j)
		}
		if last != nil {
			result = 100*result + last[1]
		}
		last = row
	}
	return result
}

//go:noinline
func restarted() int {
	var list, first []int
	for i := range few {
		list = append(list, i+1)
		if first == nil {
			first, list = list, nil
		}
	}
	return 100*first[0] + 10*list[0] + list[1]
}

func main() {
	count("bytes that a callee reads", func() { sink += sum(tail([]byte(text))) })
	count("constant bytes that are written", func() { b := []byte("a constant that is too long for the usual buffer"); poke(b) })
	count("bytes in a struct key", func() { sink += byKey[key{string(raw), 1}] })
	count("bytes in an array key", func() { n, _ := byPair[[2]string{string(raw), "b"}]; sink += n })
	count("bytes in a concatenation", func() { kept = "<" + string(raw) + ">" })
	count("a short concatenation of many", func() { sink += len(text[:1] + text[:2] + text[:3] + text[:4] + text[:5]) })
	count("bytes of a concatenation", func() { bytes = []byte(text + text) })
	count("an interned string", func() { sink += len(handle(raw).Value()) })
	count("a small integer in an interface", func() { boxed = few })
	count("a large integer in an interface", func() { boxed = few << 20 })
	count("a constant struct in an interface", func() { boxed = failure{text: "no"} })
	count("a constant variable in an interface", func() { n, s := 1000, "text"; boxed = n; boxed = s })
	count("zero values in an interface", func() { boxed = text[:few-3]; boxed = none; boxed = float64(few - 3) })
	count("other values in an interface", func() { boxed = text; boxed = raw; boxed = float32(few) })
	println(boxed.(float32))
	count("a make of a constant variable", func() { n := 100; sink += sum(make([]byte, n)) })
	count("appending to an entry", func() { groups["a"] = append(groups["a"], 1) })
	count("appending nils", func() { sink += len(append(room, make([]*int, 20*few)...)) })
	count("a first append", func() { sink += int(append([]int16(nil), 1, 2, int16(few))[few-1]) })

	for _, write := range writers {
		s := string(raw)
		print(write(s) == '#' && s == text, " ")
	}
	println()
	empty := text[:few-3]
	println([]byte(empty) != nil, []byte(*new(string)) != nil, len([]rune(text+"é\xff")))
	joined := string(raw[:few-3]) + string(raw[:2])
	raw[0] = 'A'
	println(joined, rows(), restarted())

	used := append(room, &sink, &sink)
	println(append(room, make([]*int, 1)...)[0] == nil, used[1] != nil)
	defer func() { println(recover().(error).Error()) }()
	sink = len(append(room, make([]*int, -few)...))
}

var held unique.Handle[string]

func handle(b []byte) unique.Handle[string] {
	held = unique.Make(string(b))
	return held
}
