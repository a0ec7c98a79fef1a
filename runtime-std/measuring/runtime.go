// `explain --bench` adds this file to gc's runtime. Ours has the variable already.

package runtime

import _ "unsafe"

//go:linkname memProfilePaused
var memProfilePaused bool
