// The library's collections and string classes. A gs tag gives the name by which a program knows a field.

package core

import (
	"iter"
	"strings"
)

type entry struct{ key, value any }

type Map struct {
	entries map[any]entry
}

func NewMap() *Map { return &Map{entries: map[any]entry{}} }

func (m *Map) Put(key, value any) {
	if key != "" {
		m.entries[keyOf(key, 0)] = entry{key, value}
	}
}

func (m *Map) Get(key any) any { return m.entries[keyOf(key, 0)].value }

func (m *Map) GetSize() int { return len(m.entries) }

// Entries serves the library only: a program cannot iterate over a Map.
func Entries(m *Map) iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		for _, e := range m.entries {
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}

// SetEntry is Put for the library, which may have the key "".
func SetEntry(m *Map, key string, value any) { m.entries[key] = entry{key, value} }

type LinkedNode struct {
	Value any         `gs:"value"`
	Next  *LinkedNode `gs:"next"`
}

func NewLinkedNode() *LinkedNode { return new(LinkedNode) }

type LinkedList struct {
	First *LinkedNode `gs:"first"`
	Last  *LinkedNode `gs:"last"`
	size  int
}

func NewLinkedList() *LinkedList { return new(LinkedList) }

func (l *LinkedList) Add(v any) {
	if v == "" {
		return
	}
	node := &LinkedNode{Value: v}
	if l.Last == nil {
		l.First = node
	} else {
		l.Last.Next = node
	}
	l.Last = node
	l.size++
}

func (l *LinkedList) GetSize() int { return l.size }

func (l *LinkedList) Dump() {
	for node := l.First; node != nil; node = node.Next {
		Println(node.Value)
	}
}

type StringBuilder struct {
	text strings.Builder
}

func NewStringBuilder() *StringBuilder { return new(StringBuilder) }

func (b *StringBuilder) WriteString(s string) int {
	b.text.WriteString(s)
	return len(s)
}

func (b *StringBuilder) WriteBytes(bytes []byte) int {
	b.text.Write(bytes)
	return len(bytes)
}

func (b *StringBuilder) Grow(n int) {
	if n < 0 {
		Fail("grow: negative count %d", n)
	}
	b.text.Grow(n)
}

func (b *StringBuilder) String() string { return b.text.String() }

// Identity is the field of a class that needs none: objects without a size could all have one address.
type Identity byte

type Strings struct{ _ Identity }

func NewStrings() *Strings { return new(Strings) }

func (*Strings) Join(parts []string, separator string) string { return strings.Join(parts, separator) }

func (*Strings) HasPrefix(s, prefix string) bool { return strings.HasPrefix(s, prefix) }
