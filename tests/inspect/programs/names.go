package names

import (
	"fmt"
	"strings"
)

type T struct{ a, b int }

func (t T) M() int { return t.a }

var sink any
var fs []func() int

func exprs(x int, t T, p *T, s []string, m map[string]float64) {
	sink = x
	sink = t
	sink = p.a
	sink = x + 1
	sink = s[x]
	sink = len(s)
	sink = m["a"]
	sink = float64(x)
	sink = t.M()
	sink = strings.ToUpper(s[0])
	sink = &T{1, x}
	sink = T{x, x}
	sink = new(T)
	sink = []int{1, x}
	sink = make([]int, 10)
	sink = make([]T, 2, 8)
	sink = &[3]int{x}
	sink = &strings.Builder{}
	sink = t.M
	sink = *p
	sink = -x
	sink = s[1:]
	sink = s[0] + "a"
	sink = []*T{{1, 2}, {}}
	sink = (x + 1) * 2
	sink = &struct{ q int }{x}
	fmt.Println(x, t.b, "k")
	sink = map[int]int{1: x}
	sink = make([]byte, x)
	sink = []byte(s[0])
}

func sw(v any) {
	switch w := v.(type) {
	case int:
		fs = append(fs, func() int { w++; return w })
	case string:
		sink = &w
	default:
		fs = append(fs, func() int { _ = w; return 1 })
	}
}

func nested(a [][]int, m map[int]int) {
	for i, row := range a {
		for j, v := range row {
			fs = append(fs, func() int { return i + j + v + len(row) })
		}
		for k := range m {
			for n := range 3 {
				fs = append(fs, func() int { return k + n })
			}
		}
	}
	for i := 0; i < 3; i++ {
		for _, v := range a[i] {
			fs = append(fs, func() int { return i + v })
		}
	}
	var q int
	for range a {
		for q = range a {
			fs = append(fs, func() int { return q })
		}
	}
}
