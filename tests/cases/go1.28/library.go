// What Go 1.28's library asks of the runtime that earlier ones did not.
package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"fmt"
	"hash/adler32"
	"io"
	"maps"
	"reflect"
	"runtime"
	"runtime/pprof"
	"strings"
)

func fill[K comparable, V comparable](key func(int) K, value func(int) V) (found int) {
	m := map[K]V{}
	maps.Grow(m, 20)
	made := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[K](), reflect.TypeFor[V]()))
	for i := range 3000 {
		m[key(i)] = value(i)
		made.SetMapIndex(reflect.ValueOf(key(i)), reflect.ValueOf(value(i)))
	}
	runtime.GC()
	for i := range 4000 {
		if v, ok := m[key(i)]; ok && v == value(i) && made.Interface().(map[K]V)[key(i)] == v {
			found++
		}
	}
	return found
}

func main() {
	text := func(i int) string { return strings.Repeat("k", i%30) + fmt.Sprint(i) }
	fmt.Println(
		fill(func(i int) int32 { return int32(i) }, text),
		fill(func(i int) int { return i }, func(i int) byte { return byte(i) }),
		fill(text, func(int) struct{} { return {} }),
		fill(func(i int) [20]int { return {i} }, func(i int) [40]int { return {39: i} }),
	)

	wrong := 0
	for length := range 70 {
		for at := -1; at < length; at++ {
			s := strings.Repeat("x", at+1) + strings.Repeat(".", length-at-1)
			if strings.LastIndexByte(s, 'x') != at || bytes.LastIndexByte([]byte("x" + s + "x")[1:length+1], 'x') != at {
				wrong++
			}
		}
	}
	fmt.Println(wrong, adler32.Checksum(bytes.Repeat([]byte("abc"), 5000)))

	block, _ := aes.NewCipher(make([]byte, 16))
	gcm, _ := cipher.NewGCM(block)
	nonce := make([]byte, gcm.NonceSize())
	sealed := gcm.Seal(nil, nonce, []byte("message"), []byte("data"))
	opened, err := gcm.Open(nil, nonce, sealed, []byte("data"))
	_, forged := gcm.Open(nil, nonce, sealed, nil)
	fmt.Printf("%x %s %v %v\n", sealed, opened, err, forged)

	var before, after runtime.MemStats
	var digest [sha256.Size]byte
	runtime.ReadMemStats(&before)
	for range 1000 {
		digest = sha256.Sum256(digest[:])
	}
	runtime.ReadMemStats(&after)
	fmt.Printf("%x %v\n", digest, after.Mallocs-before.Mallocs < 100)

	fmt.Println(pprof.Lookup("procmem").WriteTo(io.Discard, 0), pprof.Lookup("heap").WriteTo(io.Discard, 0), pprof.StartCPUProfile(io.Discard))
	pprof.StopCPUProfile()
}
