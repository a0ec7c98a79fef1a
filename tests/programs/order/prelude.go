// What the experiments of order.test.ts share. Each reads the state beside a call of change, which alters all of it.
package main

import "unsafe"

type (
	pair   struct{ a, b int }
	halves struct{ a, b int32 }
	label  struct{ text string }
	large  [20]int
	count  int
	outer  struct{ *pair }
	getter interface{ get() int }
)

func (p pair) get() int         { return p.a }
func (p pair) plus(n int) int   { return p.a + n }
func (p *pair) at(n int) int    { return p.a + n }
func (c count) get() int        { return int(c) }
func (c count) plus(n int) int  { return int(c) + n }
func (p *pair) String() string  { return text(*p) }
func identity[T any](x T) T     { return x }
func asserted[T any]() (T, int) { return s.boxed.(T), change() }

type state struct {
	n      int
	u      uint64
	small  byte
	short  int16
	real   float64
	flag   bool
	text   string
	bytes  []byte
	list   []int
	array  [4]int
	pair   pair
	halves halves
	label  label
	big    large
	ptr    *pair
	outer  outer
	table  map[int]int
	names  map[string]int
	labels map[label]int
	pairs  map[pair]int
	byByte map[byte]int
	halved map[halves]int
	byAny  map[any]int
	boxed  any
	boxPtr any
	getter getter
	fn     func(int) int
	ch     chan int
}

var (
	s          = new(state)
	global     int
	globalU    uint64
	globalText string
	globalByte byte
	globalPair pair
	globalList []int
)

func set(n int) {
	word := [...]string{1: "oldest", 2: "NEWEST"}[n]
	ch := make(chan int, 1)
	ch <- n
	bytes := s.bytes
	if n == 1 {
		bytes = make([]byte, len(word))
	}
	copy(bytes, word)
	k := 10 * n
	*s = state{
		n, uint64(n), byte(n), int16(n), float64(n), n == 1, word, bytes, []int{k, k + 1, k + 2, k + 3, k + 4, k + 5},
		[4]int{k, k + 1, k + 2, k + 3}, pair{n, n}, halves{int32(n), 0}, label{word}, large{n}, &pair{k, k}, outer{&pair{k, n}},
		map[int]int{1: k + 1, 2: k + 2, 5: k + 5}, map[string]int{"oldest": k + 1, "NEWEST": k + 2},
		map[label]int{{"oldest"}: k + 1, {"NEWEST"}: k + 2}, map[pair]int{{1, 1}: k + 1, {2, 2}: k + 2},
		map[byte]int{1: k + 1, 2: k + 2}, map[halves]int{{1, 0}: k + 1, {2, 0}: k + 2}, map[any]int{1: k + 1, 2: k + 2},
		n, &pair{k, 0}, count(n), func(x int) int { return k + x }, ch,
	}
	global, globalU, globalText, globalByte, globalPair, globalList = n, uint64(n), word, byte(n), pair{n, n}, s.list
}

//go:noinline
func change() int { set(2); return 5 }

//go:noinline
func first[T any](x T, _ int) T { return x }

//go:noinline
func firstAny(x any, _ int) any { return x }

//go:noinline
func variadic(values ...any) any { return values[0] }

func onlyKey[K comparable, V any](m map[K]V) any {
	for key := range m {
		return key
	}
	return nil
}

func digits(n int) string {
	if n < 0 {
		return "-" + digits(-n)
	}
	if n < 10 {
		return string(rune('0' + n))
	}
	return digits(n/10) + digits(n%10)
}

func text(value any) string {
	switch v := value.(type) {
	case int:
		return digits(v)
	case count:
		return digits(int(v))
	case uint64:
		return digits(int(v))
	case byte:
		return digits(int(v))
	case int16:
		return digits(int(v))
	case float64:
		return digits(int(v))
	case complex128:
		return digits(int(real(v)))
	case bool:
		return map[bool]string{true: "true", false: "false"}[v]
	case string:
		return v
	case label:
		return v.text
	case []byte:
		return string(v)
	case []rune:
		return string(v)
	case pair:
		return digits(v.a) + "," + digits(v.b)
	case *pair:
		return text(*v)
	case *int:
		return digits(*v)
	case unsafe.Pointer:
		return digits(*(*int)(v))
	case halves:
		return digits(int(v.a))
	case large:
		return digits(v[0])
	case [4]int:
		return text(v[:])
	case [1]int:
		return digits(v[0])
	case []int:
		all := ""
		for _, n := range v {
			all += digits(n) + " "
		}
		return all
	case []any:
		all := ""
		for _, x := range v {
			all += text(x) + "; "
		}
		return all
	case map[int]int:
		return text([]int{v[0], v[1], v[2], v[5]})
	case func() int:
		return digits(v())
	case func(int) int:
		return digits(v(0))
	}
	return "?"
}

func run(name string, experiment func() any) {
	defer func() {
		if failure := recover(); failure != nil {
			println(name+":", failure.(error).Error())
		}
	}()
	set(1)
	println(name+":", text(experiment()))
}

// A global's literal is evaluated an element at a time, and any other initialiser as a statement is.
var (
	_           = func() int { set(1); return 0 }()
	initialList = []int{s.n, change(), s.n}
	_           = func() int { set(1); return 0 }()
	initialPair = &pair{s.n, s.n + change()}
	_           = func() int { set(1); return 0 }()
	initialAny  = []any{pair{s.n, 0}, []int{s.n, change()}}
	_           = func() int { set(1); return 0 }()
	initialSum  = s.n + change()
	_           = func() int { set(1); return 0 }()
	initialCall = first(pair{s.n, change()}, 0)
)
