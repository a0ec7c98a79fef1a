// Package allocations has what the calls of calls.txt work on.
package allocations

import (
	"bytes"
	"container/list"
	"errors"
	"hash/crc64"
	"hash/maphash"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

type point struct{ x, y int }

var (
	text, word, digits = " the quick brown fox jumps over the lazy dog, café ", "lazy", "12345"
	stamp              = "2020-01-02T03:04:05Z"
	data, needle, room = []byte(text), []byte(word), make([]byte, 256)
	words, runes       = strings.Fields(text), []rune(text)
	numbers            = []int{5, 3, 9, 1, 7, 2, 8, 6, 4, 0}
	table              = map[string]int{word: 1, "a": 2}
	small, large       = 3, 100_000
	x, z               = 0.5, complex(1, 2)
	letter, bitsIn     = 'é', uint64(0x1234_5678)
	replacer           = strings.NewReplacer("a", "b")
	buffer             bytes.Buffer
	reader             bytes.Reader
	pcg, chacha        = rand.NewPCG(1, 2), rand.NewChaCha8([32]byte{})
	random             = rand.New(pcg)
	mutex              sync.Mutex
	shared             sync.RWMutex
	group              sync.WaitGroup
	once               sync.Once
	pool               = sync.Pool{New: func() any { return new(point) }}
	concurrent         sync.Map
	counter            atomic.Int64
	value              atomic.Value
	moment             = time.Now()
	crcTable, seed     = crc64.MakeTable(crc64.ISO), maphash.MakeSeed()
	address, prefix    = netip.MustParseAddr("10.1.2.3"), netip.MustParsePrefix("10.0.0.0/8")
	failure, pattern   = errors.New("failure"), regexp.MustCompile(`l.z+y`)
	bigNumber          = big.NewInt(1 << 62)
	queue              = list.New()
	channel            = make(chan int, 1)
	count              int
	anything           any
	kept               *point
	callback           func()
)

func init() { queue.PushBack(nil) }

func nothing()                  {}
func norm(p *point) int         { return p.x*p.x + p.y*p.y }
func apply(f func(int) int) int { return f(1) + f(2) }
func adder(n int) func(int) int { return func(m int) int { return m + n } }
