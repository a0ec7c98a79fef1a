// An ordinary build has these in place of on.go. They compile to nothing.

package runtime

func beforeHold() int64        { return 0 }
func beginHold(*uint32, int64) {}
func endHold(*uint32)          {}
func beginPause()              {}
func endPause()                {}
func reportHolds()             {}
