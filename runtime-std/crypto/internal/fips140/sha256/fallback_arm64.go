// SHA-256 where the processor lacks the instructions for it.

package sha256

func blockFallback(d *Digest, p []byte) { blockGeneric(d, p) }
