// AES-GCM with the processor's instructions, where it has them.

package gcm

import (
	"crypto/internal/fips140/aes"
	"crypto/internal/fips140/subtle"
	"crypto/internal/fips140deps/cpu"
	"crypto/internal/impl"
	"unsafe"
)

// longestCall bounds the time in C, where a goroutine cannot be preempted. It is a multiple of gcm.c's group.
const longestCall = 64 << 10

var hasKernel = cpu.X86HasPCLMULQDQ || cpu.ARM64HasPMULL

func init() { impl.Register("gcm", "funcval", &hasKernel) }

type vector [2]uint64

type gcmPlatformData struct {
	usesKernel bool
	powers     [16]vector
}

// message is the state of one call of seal or open. gcm.c has the same record.
type message struct {
	keys                   *[60]uint32
	rounds                 int
	powers                 *[16]vector
	counter, hash, tagMask vector
}

// The portable code calls this hook. It works with a cipher of either kind.
func checkGenericIsExpected() {}

func initGCM(g *GCM) {
	keys, rounds := aes.KernelKeys(&g.cipher)
	if g.usesKernel = hasKernel && keys != nil; g.usesKernel {
		prepareInC(&g.powers, keys, rounds)
	}
}

func sealWithKernel(out, tag []byte, g *GCM, nonce, plaintext, data []byte) {
	var m message
	var whole [gcmTagSize]byte
	m.keys, m.rounds = aes.KernelKeys(&g.cipher)
	m.powers = &g.powers
	m.start(nonce, data)
	m.encrypt(out, plaintext)
	tagInC(&m, &whole, len(data), len(plaintext))
	copy(tag, whole[:])
}

// If it fails, its caller erases out.
func openWithKernel(out []byte, g *GCM, nonce, ciphertext, tag, data []byte) error {
	var m message
	var whole [gcmTagSize]byte
	m.keys, m.rounds = aes.KernelKeys(&g.cipher)
	m.powers = &g.powers
	m.start(nonce, data)
	m.decrypt(out, ciphertext)
	tagInC(&m, &whole, len(data), len(ciphertext))
	if subtle.ConstantTimeCompare(whole[:g.tagSize], tag) == 0 {
		return errOpen
	}
	return nil
}

func (m *message) start(nonce, data []byte) {
	if len(nonce) != gcmStandardNonceSize {
		m.absorb(nonce)
	}
	startInC(m, unsafe.SliceData(nonce), len(nonce))
	m.absorb(data)
}

// These three call themselves for each piece of a long input, to pass a stack check.

func (m *message) absorb(p []byte) {
	for ; len(p) > longestCall; p = p[longestCall:] {
		m.absorb(p[:longestCall])
	}
	absorbInC(m, unsafe.SliceData(p), len(p))
}

func (m *message) encrypt(to, from []byte) {
	for ; len(from) > longestCall; to, from = to[longestCall:], from[longestCall:] {
		m.encrypt(to, from[:longestCall])
	}
	encryptInC(m, unsafe.SliceData(to[:len(from)]), unsafe.SliceData(from), len(from))
}

func (m *message) decrypt(to, from []byte) {
	for ; len(from) > longestCall; to, from = to[longestCall:], from[longestCall:] {
		m.decrypt(to, from[:longestCall])
	}
	decryptInC(m, unsafe.SliceData(to[:len(from)]), unsafe.SliceData(from), len(from))
}

//funcval:c fv_gcm_prepare
func prepareInC(powers *[16]vector, keys *[60]uint32, rounds int)

//funcval:c fv_gcm_start
func startInC(m *message, nonce *byte, n int)

//funcval:c fv_gcm_absorb
func absorbInC(m *message, p *byte, n int)

//funcval:c fv_gcm_encrypt
func encryptInC(m *message, to, from *byte, n int)

//funcval:c fv_gcm_decrypt
func decryptInC(m *message, to, from *byte, n int)

//funcval:c fv_gcm_tag
func tagInC(m *message, tag *[gcmTagSize]byte, dataBytes, textBytes int)
