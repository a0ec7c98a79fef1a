// What generated programs use. A blank line ends each declaration that a shrunk program may do without.
package main

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// types.ts says what each of these promises.
type Small = int
type Text = string
type Ints = []int
type Bytes = []byte
type Log = []int

type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

type Shape interface{ Plus(n int) int }

type Pair struct {
	a int16
	b float64
	c uint8
}

func (p Pair) Plus(n int) int { return n + int(p.a) + int(p.c) }

func (p *Pair) Grow(n int) int {
	p.a += int16(n)
	return int(p.a)
}

type Key struct {
	tag  int8
	name string
	n    int32
}

// Wide does not fit in amd64's argument registers.
type Wide struct {
	key  Key
	x    float32
	pair Pair
	u    uint32
	v    int
	w    uint16
	ok   bool
	y    int64
}

// Big is too large to be captured by value.
type Big struct {
	pair  Pair
	rest  [11]int
	four  [4]int
	seven [7]uint8
}

func (b Big) Plus(n int) int { return b.four[n&3] + b.pair.Plus(n) }

type Count int

func (c Count) Plus(n int) int { return int(c) - n }

type Boxed[T Integer] struct{ value T }

func (b Boxed[T]) Plus(n int) int { return int(b.value + T(n)) }

// State has a value of every type, which no compiler can foresee.
type State struct {
	i, small int
	i8       int8
	i16      int16
	i32      int32
	i64      int64
	u8       uint8
	u16      uint16
	u32      uint32
	u64      uint64
	f32      float32
	f64      float64
	ok       bool
	text     string
	ints     []int
	log      Log
	bytes    []byte
	intAt    *int
	pairAt   *Pair
	pipe     chan int
	pair     Pair
	key      Key
	wide     Wide
	big      Big
	four     [4]int
	seven    [7]uint8
	five     [5]int32
	shape    Shape
	boxed    any
	fn       func(int) int
	byInt    map[int]int
	byString map[string]int
	byUint8  map[uint8]int
	byKey    map[Key]int
	byAny    map[any]int
	logs     map[int]Log
}

var g State
var h = &g
var noise, hash uint64
var fuel int
var tracing bool
var kept []func()
var pipes = [2]chan int{make(chan int, 1), make(chan int, 1)}
var octets [180]uint8
var words [180]int32

var zero float64
var special = [4]float64{zero / zero, 1 / zero, -zero, 1 << 63}

func next() int {
	noise = noise*6364136223846793005 + 1442695040888963407
	if noise>>61 == 0 {
		return [8]int{0, 1, -1, 2, -128, 1<<31 - 1, -1 << 31, -1 << 63}[noise>>58&7]
	}
	return int(noise ^ noise>>32)
}

// stir gives every field a new value, and keeps the old containers to be seen later.
//
//go:noinline
func stir() {
	if old := g; len(kept) < 20 && old.ints != nil {
		kept = append(kept, func() { seeAll(old.ints, old.intAt, old.pairAt, old.byInt, old.byString, old.logs) })
	}
	n := next()
	g.i, g.i8, g.i16, g.i32, g.i64 = n, int8(next()), int16(next()), int32(next()), int64(next())
	g.u8, g.u16, g.u32, g.u64 = uint8(next()), uint16(next()), uint32(next()), uint64(next())
	g.small, g.ok, g.f32, g.f64 = (g.small+1)&3, !g.ok, float32(g.i8)/4, float64(g.i32)/7
	g.text, g.ints, g.bytes = turned(g.text), []int{n, n + 1, 2, next(), 4}, []byte{g.u8, 'b', 200, byte(n)}
	g.pair, g.key = Pair{g.i16, g.f64, g.u8}, Key{int8(n & 1), g.text, 5}
	g.wide = Wide{g.key, g.f32, g.pair, g.u32, next(), g.u16, g.ok, g.i64}
	g.four, g.seven = [4]int{next(), 1 - n, n * 3, next()}, [7]uint8{1, g.u8, 3, byte(n), 5, byte(next()), byte(next())}
	g.five, g.big = [5]int32{g.i32, -2, int32(n), 4, int32(next())}, Big{g.pair, [11]int{10: n}, g.four, g.seven}
	g.intAt, g.pairAt, g.pipe = new(next()), &Pair{int16(n), 1.5, 2}, otherPipe(g.pipe)
	g.shape, g.boxed, g.fn = [2]Shape{Count(n), g.pair}[n&1], [4]any{n, g.pair, g.text, g.i8}[n>>1&3], adder(n)
	g.byInt, g.byString = map[int]int{0: n, 1: 1, 3: -n}, map[string]int{g.text: n, "abcd": 2}
	g.byUint8, g.byKey, g.byAny = map[uint8]int{g.u8: n}, map[Key]int{g.key: n}, map[any]int{1: n, g.text: 3}
	g.logs = map[int]Log{}
}

//go:noinline
func stirred[T any](x T) T { stir(); return x }

func stirredInline[T any](x T) T { stir(); return x }

//go:noinline
func after[T any](f func(), x T) T { f(); return x }

func bump[T Integer](p *T) int { *p++; return int(*p) }

//go:noinline
func raise[T Integer](list []T) {
	for i := range list {
		list[i]++
	}
}

//go:noinline
func turned(s string) string { return s[1:] + s[:1] }

func otherPipe(c chan int) chan int { return either(c == pipes[0], pipes[1], pipes[0]) }

//go:noinline
func drain() {
	select {
	case n := <-pipes[0]:
		see(n)
	case n := <-pipes[1]:
		see(^n)
	}
}

func id[T any](x T) T { return x }

//go:noinline
func opaque[T any](x T) T { return x }

func both(x, y int) (int, int) { return y, x }

func twice[T any](f func(T) T, x T) T { return f(f(x)) }

func adder(n int) func(int) int { return func(m int) int { return n + m } }

func plusOf[T Shape](x T, n int) int { return x.Plus(n) }

func clip[T any](list []T) []T { return list[:len(list):len(list)] }

//go:noinline
func fit(s string) string { return (s + "wxyz")[:min(len(s)+4, 11)] }

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func larger[T Integer](x, y T) T { return either(x > y, x, y) }

func sum(list ...int) (total int) {
	for _, n := range list {
		total += n
	}
	return
}

// belowZero is in the range of every signed integer, as its negation is in that of every unsigned one.
//
//go:noinline
func belowZero[T float32 | float64](x T) T {
	if x = min(x, -x); x > -127 {
		return x
	}
	return -3.5
}

func intsByHeader(list []int) (same []int) {
	from, to := (*reflect.SliceHeader)(unsafe.Pointer(&list)), (*reflect.SliceHeader)(unsafe.Pointer(&same))
	to.Data, to.Len, to.Cap = from.Data, 4, 4
	return
}

func textByHeader(bytes []byte) (text string) {
	to := (*reflect.StringHeader)(unsafe.Pointer(&text))
	to.Data = uintptr(unsafe.Pointer(&bytes[0]))
	to.Len = len(bytes)
	return
}

func textByCast(bytes []byte) string { return *(*string)(unsafe.Pointer(&bytes)) }

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func mapped[A, B any](source func(func(A) bool), f func(A) B) func(func(B) bool) {
	return func(yield func(B) bool) {
		for x := range source {
			if !yield(f(x)) {
				return
			}
		}
	}
}

//go:noinline
func indexed[T any](list []T) func(func(int, T) bool) {
	return func(yield func(int, T) bool) {
		defer see(len(list))
		for i := 0; i < len(list) && yield(i, list[i]); i++ {
		}
	}
}

func spend() bool {
	fuel--
	return fuel < 0
}

// keep calls f when the program has returned, and its frames have been overwritten.
//
//go:noinline
func keep(f func()) {
	if len(kept) < 60 {
		kept = append(kept, f)
	}
}

//go:noinline
func keepAt(p *int) { keep(func() { see(p) }) }

//go:noinline
func collect() {
	if fuel -= 10; fuel > 0 {
		runtime.GC()
	}
}

//go:noinline
func scribble() {
	var junk [600]int
	for i := range junk {
		junk[i] = ^i
	}
	opaque(junk)
}

var mapping []byte

// nearEdge gives 200 bytes of which only the first few are mapped. A fault is a panic until restoreFaults.
//
//go:noinline
func nearEdge(room int) []byte {
	const page = 64 << 10
	if mapping == nil {
		mapping, _ = syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		syscall.Mprotect(mapping[page:], syscall.PROT_NONE)
	}
	copy(mapping[page-len(octets):page], octets[:])
	debug.SetPanicOnFault(true)
	return mapping[page-room:][:200]
}

func restoreFaults() { debug.SetPanicOnFault(false) }

type Number interface{ Integer | float32 | float64 }

// scattered gives numbers of which most are alike, so that a search goes on for a while.
func scattered[T Number](count int, rarity uint64) []T {
	list := make([]T, count)
	for i := range list {
		noise = noise*6364136223846793005 + 1442695040888963407
		if list[i] = 1; noise>>20%rarity == 0 {
			list[i] = T(int64(noise) >> (noise >> 12 & 63))
		}
	}
	return list
}

// tame gives a number that both targets convert to an integer alike.
func tame[T float32 | float64](x T) T {
	if x > -1e9 && x < 1e9 {
		return x
	}
	return 0
}

// tryLoop calls a loop with arrays of several lengths, some too short and some overlapping.
func tryLoop[X, Y, Out Number, Total Integer](loop func([]X, []Y, []Out, X, int, uint) Total) {
	for round, count := range [...]int{3, 16, 33, 70, 129, 150, 260, 300} {
		rarity := uint64(1 + round%2*90)
		x, y, out := scattered[X](count+40, rarity), scattered[Y](count+round%3-round/7*99, rarity), scattered[Out](count+40, 1)
		whole := out
		if same, ok := any(x).([]Out); ok && round%3 != 0 {
			whole, out = same, same[[...]int{7, 8, 9, 39}[noise>>40&3]:]
		}
		func() {
			defer catch()
			see(loop(x[8:][:count], y, out, x[0], count+round%2, uint(noise>>50&15)))
		}()
		for _, number := range whole {
			if number != number {
				number = 7
			}
			mixNumber(number)
		}
		see(hash)
	}
}

func mixNumber[T Number](number T) {
	mix(*(*uint64)(unsafe.Pointer(&[8]T{number})))
}

var hidden uintptr

// compilers.ts changes this for a build with -N, which makes deferred calls at the closing brace.
var isOptimised = true

//go:noinline
func thisLine() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

//go:noinline
func seeLineIs(expected *int) {
	_, _, line, _ := runtime.Caller(1)
	see(line == *expected || !isOptimised)
}

// seePanicLine finds the first frame outside the runtime.
//
//go:noinline
func seePanicLine() {
	caught(recover())
	for depth := 1; ; depth++ {
		if pc, _, line, _ := runtime.Caller(depth); runtime.FuncForPC(pc).Name()[:5] == "main." {
			see(line)
			return
		}
	}
}

func catch() { caught(recover()) }

//go:noinline
func caught(value any) {
	if e, ok := value.(error); ok {
		value = e.Error()
	}
	see(value)
}

//go:noinline
func see[T any](x T) {
	if noteOne(x); tracing {
		println()
	}
}

//go:noinline
func seeWith[T any](x T, n int) { see(x); see(n) }

func seeWithInline[T any](x T, n int) { see(x); see(n) }

//go:noinline
func seeAll(values ...any) { see(values) }

//go:noinline
func mix(word uint64) {
	if hash = (hash^word)*0x100000001b3 + hash>>29; tracing {
		print(int64(word), " ")
	}
}

//go:noinline
func note(values ...any) {
	for _, value := range values {
		noteOne(value)
	}
}

func noteOne(value any) {
	switch x := value.(type) {
	case int:
		mix(uint64(x))
	case int8:
		mix(uint64(x))
	case int16:
		mix(uint64(x))
	case int32:
		mix(uint64(x))
	case int64:
		mix(uint64(x))
	case uint8:
		mix(uint64(x))
	case uint16:
		mix(uint64(x))
	case uint32:
		mix(uint64(x))
	case Count:
		mix(uint64(x))
	case uint64:
		mix(x)
	case float32:
		note(float64(x))
	case float64:
		// The bits of a NaN depend on the processor.
		mix(either(x != x, 7, *(*uint64)(unsafe.Pointer(&x))))
	case bool:
		note(either(x, 1, 0))
	case string:
		noteList([]byte(x))
	case []byte:
		noteList(x)
	case []int:
		noteList(x)
	case []int32:
		noteList(x)
	case []any:
		note(x...)
	case [4]int:
		note(x[:])
	case [7]uint8:
		note(x[:])
	case [5]int32:
		note(x[:])
	case *int:
		note(*x)
	case *Pair:
		note(*x)
	case Pair:
		note(x.a, x.b, x.c)
	case Key:
		note(x.tag, x.name, x.n)
	case Wide:
		note(x.key, x.x, x.pair, x.u, x.v, x.w, x.ok, x.y)
	case Big:
		note(x.pair, x.rest[:], x.four, x.seven)
	case Shape:
		note(x.Plus(1))
	case func(int) int:
		note(x(1))
	case map[int]int:
		noteMap(x)
	case map[string]int:
		noteMap(x)
	case map[uint8]int:
		noteMap(x)
	case map[Key]int:
		noteMap(x)
	case map[any]int:
		noteMap(x)
	case map[int]Log:
		noteMap(x)
	case nil:
	default:
		panic("a type that cannot be seen")
	}
}

func noteList[T any](list []T) {
	note(len(list))
	for _, each := range list {
		note(each)
	}
}

// noteMap does not depend on the order of the entries.
func noteMap[K comparable, V any](m map[K]V) {
	before, traced, total := hash, tracing, uint64(0)
	for key, value := range m {
		hash, tracing = 1, false
		note(key, value)
		total += hash
	}
	hash, tracing = before, traced
	mix(total)
}

func run(seed int, program func() int) {
	g, noise, hash, fuel, kept = State{text: "aé世z", small: seed & 3, ok: seed&4 == 0}, uint64(seed), 0, 40, nil
	stir()
	for i := range words {
		octets[i], words[i] = uint8(next()), int32(next())
	}
	see(program())
	scribble()
	fuel = 40
	for i := 0; i < len(kept); i++ {
		kept[i]()
	}
	seeAll(g.i, g.small, g.i8, g.i16, g.i32, g.i64, g.u8, g.u16, g.u32, g.u64, g.f32, g.f64, g.ok, g.text)
	seeAll(g.ints, g.log, g.bytes, g.intAt, g.pairAt, g.pair, g.key, g.wide, g.big, g.four, g.seven, g.five)
	seeAll(g.shape, g.boxed, g.fn, g.byInt, g.byString, g.byUint8, g.byKey, g.byAny, g.logs)
	println("=", hash)
}

type seeded struct {
	seed    int
	program func() int
}

// runChosen runs programs FROM up to TO, so that one crash need not hide the programs after it.
func runChosen(all []seeded) {
	number := func(name string) (n int) {
		digits, _ := syscall.Getenv(name)
		for _, digit := range digits {
			n = 10*n + int(digit-'0')
		}
		return
	}
	for _, each := range all[number("FROM"):number("TO")] {
		run(each.seed, each.program)
	}
}
