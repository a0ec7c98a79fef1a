// Each kernel on every short length and a few long ones, at odd addresses. The results are folded by a hash that has no
// kernel.
package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"hash/maphash"
	"math/big"
	"math/bits"
)

var data = make([]byte, 70_100)

func check(name string, kernel func(input []byte) []byte) {
	sum := fnv.New64a()
	for n := range 600 {
		sum.Write(kernel(data[n%17:][:n]))
	}
	for _, n := range []int{1023, 4096, 8191, 70_001} {
		sum.Write(kernel(data[3:][:n]))
	}
	println(name, sum.Sum64())
}

func main() {
	state := uint64(1)
	for i := range data {
		state = state*6364136223846793005 + 1442695040888963407
		data[i] = byte(state >> 56)
	}
	check("search", func(input []byte) (found []byte) {
		text := bytes.Clone(input)
		for i := range text {
			text[i] &= 3
		}
		for length := 1; length <= min(len(text), 12); length++ {
			for _, pattern := range [][]byte{text[len(text)-length:], text[(len(text)-length)/2:][:length], data[:length]} {
				found = binary.AppendVarint(found, int64(bytes.Index(text, pattern)))
				found = binary.AppendVarint(found, int64(bytes.Count(text, pattern)))
			}
		}
		return found
	})
	check("SHA-256", func(input []byte) []byte {
		sum := sha256.Sum256(input)
		return sum[:]
	})
	for _, polynomial := range []uint32{crc32.IEEE, crc32.Castagnoli} {
		table := crc32.MakeTable(polynomial)
		check("CRC-32", func(input []byte) []byte {
			return binary.LittleEndian.AppendUint32(nil, crc32.Checksum(input, table))
		})
	}
	for _, size := range []int{16, 24, 32} {
		block, _ := aes.NewCipher(data[:size])
		gcm, _ := cipher.NewGCM(block)
		check("AES-CTR", func(input []byte) []byte {
			output := make([]byte, len(input))
			cipher.NewCTR(block, data[:16]).XORKeyStream(output, input)
			return output
		})
		check("AES-GCM", func(input []byte) []byte {
			extra := input[:len(input)/3]
			sealed := gcm.Seal(nil, data[:12], input, extra)
			opened, _ := gcm.Open(nil, data[:12], sealed, extra)
			return append(sealed, opened...)
		})
	}
	check("big", func(input []byte) []byte {
		x, y := new(big.Int).SetBytes(input), new(big.Int).SetBytes(data[100:][:len(input)/2+1])
		z := new(big.Int).Mul(x, y)
		z.Lsh(z.Add(z, x), 13)
		z.Rsh(z.Sub(z, y), 7)
		return z.Quo(z, y).Bytes()
	})
	check("products", func(input []byte) (words []byte) {
		y := uint64(len(input))
		for ; len(input) >= 8; input = input[8:] {
			x := binary.LittleEndian.Uint64(input)
			high, low := bits.Mul64(x, y)
			squareHigh, squareLow := bits.Mul64(low, low)
			onlyHigh, _ := bits.Mul64(x, squareLow)
			_, onlyLow := bits.Mul64(squareHigh, x)
			carry, scaled := bits.Mul64(onlyLow, 8)
			words = binary.AppendUvarint(words, high^onlyHigh+carry)
			high, y = bits.Mul64(x+scaled, 0x9e3779b97f4a7c15)
			words = binary.AppendUvarint(words, high)
		}
		return binary.AppendUvarint(words, y)
	})
	// Hashes differ from run to run, so this counts the changes that leave one as it was.
	seed, ignored := maphash.MakeSeed(), 0
	for n := range 300 {
		input := data[n%17:][:n]
		original := maphash.Comparable(seed, string(input))
		for i := range input {
			input[i] ^= 1 << (i % 8)
			if maphash.Comparable(seed, string(input)) == original {
				ignored++
			}
			input[i] ^= 1 << (i % 8)
		}
	}
	println("bytes that a hash ignores", ignored)
}
