// Package causes has functions whose allocations depend on their arguments, or are easy to misname.
package causes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sort"
	"strconv"
	"strings"
)

type key struct{}

var (
	kept     *int
	errEmpty = errors.New("empty")
)

func With(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), key{}, r))
}

func Clone(x int) int         { return x }
func Cloned(s []int) []int    { return slices.Clone(s) }
func Copied(b []byte) []byte  { return bytes.Clone(b) }
func Number(b []byte) []byte  { return strconv.AppendInt(b, int64(len(b)), 7) }
func Trimmed(s string) string { return strings.TrimSpace(s) }
func Keeping(s string) int {
	return strings.IndexFunc(s, func(r rune) bool { kept = new(int); return r == 0 })
}
func Sorted(s []int, order int) { slices.SortFunc(s, func(a, b int) int { return order * (a - b) }) }

func Reflected(s []int) {
	sort.Slice(s, func(i, j int) bool { return s[i] < s[j] })
}

//go:noinline
func keep(p *int) { kept = p }

func Direct() { x := 1; keep(&x) }

func Parsed(s string) (int, error) {
	if s == "" {
		kept = new(int)
		return 0, errEmpty
	}
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, fmt.Errorf(
			"%q: %w", s, err)
	}
	return n, nil
}

func Formatted(s string) error {
	if len(s) > 9 {
		return fmt.Errorf("too long: %q", s)
	}
	return nil
}

func Deferring(s string) (err error) {
	defer keep(nil)
	if len(s) > 9 {
		return fmt.Errorf("too long: %q", s)
	}
	return nil
}

func Succeeding(s string) error {
	kept = new(int)
	return Formatted(s)
}
