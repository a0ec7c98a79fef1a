// What the crypto packages ask of the runtime: per-goroutine flags, and a way to stop.

package runtime

import _ "unsafe" // for go:linkname

//go:linkname fipsIndicator crypto/internal/fips140.getIndicator
func fipsIndicator() uint8 { return getg().fipsIndicator }

//go:linkname fipsSetIndicator crypto/internal/fips140.setIndicator
func fipsSetIndicator(indicator uint8) { getg().fipsIndicator = indicator }

//go:linkname fipsFatal crypto/internal/fips140.fatal
func fipsFatal(message string) { fatal(message) }

//go:linkname fipsBypass crypto/fips140.setBypass
func fipsBypass() { getg().bypassesFIPS = true }

//go:linkname fipsEndBypass crypto/fips140.unsetBypass
func fipsEndBypass() { getg().bypassesFIPS = false }

//go:linkname fipsIsBypassed crypto/fips140.isBypassed
func fipsIsBypassed() bool { return getg().bypassesFIPS }

//go:linkname cryptoRandFatal crypto/rand.fatal
func cryptoRandFatal(message string) { fatal(message) }

//go:linkname sysrandFatal crypto/internal/sysrand.fatal
func sysrandFatal(message string) { fatal(message) }

// These three exist only for their names, which tools look for in an executable.

//go:linkname markBoringCrypto crypto/internal/boring/sig.BoringCrypto
func markBoringCrypto() {}

//go:linkname markFIPSOnly crypto/internal/boring/sig.FIPSOnly
func markFIPSOnly() {}

//go:linkname markStandardCrypto crypto/internal/boring/sig.StandardCrypto
func markStandardCrypto() {}
