// The counters that guide fuzzing. middle/passes/fuzz-counters.ts has compiled code count in them.

package fuzz

import "unsafe"

// hasCounters is set by the link step under -fuzz.
var hasCounters string

//funcval:c fv_fuzz_counters_start
func firstCounter() *byte

//funcval:c fv_fuzz_counter_count
func counterCount() int

func coverage() []byte {
	if hasCounters == "" {
		return nil
	}
	return unsafe.Slice(firstCounter(), counterCount())
}
