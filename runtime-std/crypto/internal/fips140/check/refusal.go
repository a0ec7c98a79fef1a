// In FIPS 140 mode the library checks its own code against a sum that gc's linker makes. funcval's code is not the
// validated module's, so a program that is asked for that mode stops, and says why.

package check

import "crypto/internal/fips140"

// Verified stays false.
var Verified bool

func init() {
	if fips140.Enabled {
		panic("GODEBUG=fips140 is not supported in a program built by funcval: turn it off, or build the program with go")
	}
}
