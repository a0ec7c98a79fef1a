// From Go 1.28 the tag has a slice of its own.

package gcm

func seal(out, tag []byte, g *GCM, nonce, plaintext, data []byte) {
	if !g.usesKernel {
		sealGeneric(out, tag, g, nonce, plaintext, data)
		return
	}
	sealWithKernel(out, tag, g, nonce, plaintext, data)
}

func open(out []byte, g *GCM, nonce, ciphertext, tag, data []byte) error {
	if !g.usesKernel {
		return openGeneric(out, g, nonce, ciphertext, tag, data)
	}
	return openWithKernel(out, g, nonce, ciphertext, tag, data)
}
