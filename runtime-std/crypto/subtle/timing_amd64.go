package subtle

// WithDataIndependentTiming has no mode to set on this target. Having no defer, it can be inlined, and f with it.
func WithDataIndependentTiming(f func()) { f() }
