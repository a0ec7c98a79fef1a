// The build that -tags funcval_locktimes asks for. It adds up the processor time under each global lock and in the
// pauses, and prints that at the exit. runtime-c/locktimes/holds.c does the work.

package runtime

//funcval:c fv_before_hold
func beforeHold() int64

//funcval:c fv_begin_hold
func beginHold(lock *uint32, threadTime int64)

//funcval:c fv_end_hold
func endHold(lock *uint32)

//funcval:c fv_note_pause
func notePause(lock *uint32, isOn int32)

func beginPause() { notePause(&worldSemaphore, 1) }
func endPause()   { notePause(&worldSemaphore, 0) }

type holds struct{ lock, count, time int64 }

//funcval:c fv_next_holds
func nextHolds() *holds

//funcval:c fv_time_without_timing
func timeWithoutTiming() int64

// reportHolds prints each lock's address, how often it was held and for how many nanoseconds.
func reportHolds() {
	print("locktimes total ", timeWithoutTiming(), "\n")
	for h := nextHolds(); h != nil; h = nextHolds() {
		print("locktimes ", h.lock, " ", h.count, " ", h.time, "\n")
	}
}
