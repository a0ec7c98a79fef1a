// What a program that is built with -cover asks of the runtime. driver/load/coverage.ts writes the calls.

package runtime

import _ "unsafe" // for go:linkname

// counterBlock is rtcov.CovCounterBlob.
type counterBlock struct {
	first *uint32
	count uint64
}

var (
	counterBlocks []counterBlock
	atExit        func(status int)
)

//go:linkname addCoverageCounters
//go:noinline
func addCoverageCounters(first *uint32, count uint64) {
	counterBlocks = append(counterBlocks, counterBlock{first, count})
}

//go:linkname coverageCounters internal/coverage/cfile.getCovCounterList
func coverageCounters() []counterBlock { return counterBlocks }

// setExitHooks gives what package internal/runtime/exithook needs in return.
//
//go:linkname setExitHooks
func setExitHooks(run func(status int)) (yield func(), goroutineID func() uint64, fail func(string)) {
	atExit = run
	return Gosched, func() uint64 { return getg().id }, throw
}

//go:linkname runExitHooks os.runtime_beforeExit
func runExitHooks(status int) {
	if atExit != nil {
		atExit(status)
	}
	if edgeProfile != "" {
		writeEdgeProfile()
	}
	if status == 0 {
		raceEvent(raceProgramEnd)
	}
}
