// Until Go 1.27 the tag follows the ciphertext in one slice.

package gcm

func seal(out []byte, g *GCM, nonce, plaintext, data []byte) {
	if !g.usesKernel {
		sealGeneric(out, g, nonce, plaintext, data)
		return
	}
	sealWithKernel(out, out[len(plaintext):], g, nonce, plaintext, data)
}

func open(out []byte, g *GCM, nonce, sealed, data []byte) error {
	if !g.usesKernel {
		return openGeneric(out, g, nonce, sealed, data)
	}
	length := len(sealed) - g.tagSize
	return openWithKernel(out, g, nonce, sealed[:length], sealed[length:], data)
}
