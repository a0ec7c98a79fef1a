// Each benchmark gets the advice that it is named for, and its twin has followed it.
package advice

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
)

type pair struct{ a, b int }

var (
	sum         int
	text        = "some text"
	data        = []byte(text)
	keptAny     any
	keptBytes   []byte
	keptFunc    func() int
	keptList    []int
	keptMap     = map[int]int{}
	keptPair    pair
	keptPointer = new(pair)
	keptStep    func(int) int
	keptText    string
)

func pointTo(n int) *int { return &n }

var pointToLater = pointTo

func BenchmarkInlineAway(b *testing.B) {
	for i := range b.N {
		sum += *pointToLater(i)
	}
}

func BenchmarkInlineAwayFollowed(b *testing.B) {
	for i := range b.N {
		sum += *pointTo(i)
	}
}

//go:noinline
func newPair(n int) *pair { return &pair{n, n} }

//go:noinline
func fillPair(p *pair, n int) { *p = pair{n, n} }

func BenchmarkMakeInCaller(b *testing.B) {
	for i := range b.N {
		sum += newPair(i).a
	}
}

func BenchmarkMakeInCallerFollowed(b *testing.B) {
	for i := range b.N {
		var p pair
		fillPair(&p, i)
		sum += p.a
	}
}

var fillLater = fillPair

func BenchmarkCallDirectly(b *testing.B) {
	for i := range b.N {
		var p pair
		fillLater(&p, i)
	}
}

func BenchmarkCallDirectlyFollowed(b *testing.B) {
	for i := range b.N {
		var p pair
		fillPair(&p, i)
	}
}

//go:noinline
func keep(p *pair) { keptPointer = p }

//go:noinline
func keepCopy(p *pair) { keptPair = *p }

func BenchmarkKeptByCallee(b *testing.B) {
	for i := range b.N {
		keep(&pair{i, i})
	}
}

func BenchmarkKeptByCalleeFollowed(b *testing.B) {
	for i := range b.N {
		keepCopy(&pair{i, i})
	}
}

func BenchmarkCaptureCopy(b *testing.B) {
	for i := range b.N {
		n := i
		keptFunc = func() int { return n }
		n++
	}
}

func BenchmarkCaptureCopyFollowed(b *testing.B) {
	for i := range b.N {
		n := i
		before := n
		keptFunc = func() int { return before }
		n++
	}
}

func BenchmarkCaptureParts(b *testing.B) {
	for i := range b.N {
		large := [40]int{i}
		keptFunc = func() int { return large[0] }
	}
}

func BenchmarkCapturePartsFollowed(b *testing.B) {
	for i := range b.N {
		large := [40]int{i}
		first := large[0]
		keptFunc = func() int { return first }
	}
}

func BenchmarkJoinCaptures(b *testing.B) {
	for i := range b.N {
		x, y := i, "y"
		keptFunc = func() int { x++; y = y[:1]; return x }
	}
}

func BenchmarkJoinCapturesFollowed(b *testing.B) {
	for i := range b.N {
		state := struct {
			x int
			y string
		}{i, "y"}
		keptFunc = func() int { state.x++; state.y = state.y[:1]; return state.x }
	}
}

func BenchmarkCaptureNothing(b *testing.B) {
	for i := range b.N {
		n := i
		keptFunc = func() int { return n }
	}
}

func BenchmarkCaptureNothingFollowed(b *testing.B) {
	for i := range b.N {
		keptStep = func(n int) int { return n }
		sum += keptStep(i)
	}
}

//go:noinline
func chain(n int) int {
	last := &keptPair
	for i := range n {
		next := pair{last.b, i}
		sum += last.a
		last = &next
	}
	return last.a
}

//go:noinline
func chainInPlace(n int) int {
	last := keptPair
	for i := range n {
		sum += last.a
		last = pair{last.b, i}
	}
	return last.a
}

func BenchmarkOutOfLoop(b *testing.B) {
	for i := range b.N {
		sum += chain(2 + i&1)
	}
}

func BenchmarkOutOfLoopFollowed(b *testing.B) {
	for i := range b.N {
		sum += chainInPlace(2 + i&1)
	}
}

//go:noinline
func deferInLoop(n int) {
	for i := range n {
		defer add(i)
	}
}

func add(n int) { sum += n }

func deferOne(n int) { defer add(n) }

func BenchmarkDeferOnce(b *testing.B) {
	for range b.N {
		deferInLoop(2)
	}
}

func BenchmarkDeferOnceFollowed(b *testing.B) {
	for range b.N {
		deferOne(0)
		deferOne(1)
	}
}

func BenchmarkShrink(b *testing.B) {
	for i := range b.N {
		var table [1 << 21]int
		table[i&7] = i
		sum += table[sum&7]
	}
}

func BenchmarkShrinkFollowed(b *testing.B) {
	for i := range b.N {
		var table [8]int
		table[i&7] = i
		sum += table[sum&7]
	}
}

func BenchmarkReserve(b *testing.B) {
	for i := range b.N {
		keptList = append(keptList[:0:0], i)
	}
}

func BenchmarkReserveFollowed(b *testing.B) {
	for i := range b.N {
		keptList = append(keptList[:0], i)
	}
}

func BenchmarkAppendBytes(b *testing.B) {
	for i := range b.N {
		keptText = text + text[i&1:]
	}
}

func BenchmarkAppendBytesFollowed(b *testing.B) {
	for i := range b.N {
		keptBytes = append(append(keptBytes[:0], text...), text[i&1:]...)
	}
}

func BenchmarkKeepBytes(b *testing.B) {
	for i := range b.N {
		keptText = string(data[i&1:])
		sum += strings.IndexByte(keptText, 0)
	}
}

func BenchmarkKeepBytesFollowed(b *testing.B) {
	for i := range b.N {
		sum += bytes.IndexByte(data[i&1:], 0)
	}
}

func BenchmarkConcreteType(b *testing.B) {
	for i := range b.N {
		keptAny = pair{i, i}
	}
}

func BenchmarkConcreteTypeFollowed(b *testing.B) {
	for i := range b.N {
		keptPair = pair{i, i}
		keptAny = &keptPair
	}
}

func BenchmarkClearMap(b *testing.B) {
	for i := range b.N {
		keptMap = map[int]int{}
		keptMap[i] = i
	}
}

func BenchmarkClearMapFollowed(b *testing.B) {
	for i := range b.N {
		clear(keptMap)
		keptMap[i] = i
	}
}

func BenchmarkReuse(b *testing.B) {
	for i := range b.N {
		keptPointer = &pair{i, i}
	}
}

func BenchmarkReuseFollowed(b *testing.B) {
	for i := range b.N {
		*keptPointer = pair{i, i}
	}
}

func BenchmarkCallLess(b *testing.B) {
	for i := range b.N {
		keptText = strconv.Itoa(1000 + i)
	}
}

func BenchmarkCallLessFollowed(b *testing.B) {
	for i := range b.N {
		keptBytes = strconv.AppendInt(keptBytes[:0], int64(1000+i), 10)
	}
}
