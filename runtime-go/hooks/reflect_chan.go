// Channels for packages reflect and internal/reflectlite.

package runtime

import (
	"internal/abi"
	"unsafe"
)

//go:linkname reflectMakechan reflect.makechan
func reflectMakechan(t *abi.ChanType, size int) *hchan {
	c := newChannel(t.Elem.Size_, t.Elem.Pointers(), size)
	c.buffer = newarray(t.Elem, size)
	return c
}

//go:linkname reflectChancap reflect.chancap
func reflectChancap(c *hchan) int { return chancap(c) }

//go:linkname reflectChanlen reflect.chanlen
func reflectChanlen(c *hchan) int { return chanlen(c) }

//go:linkname liteChanlen internal/reflectlite.chanlen
func liteChanlen(c *hchan) int { return chanlen(c) }

//go:linkname reflectChanclose reflect.chanclose
func reflectChanclose(c *hchan) { closechan(c) }

//go:linkname reflectChanrecv reflect.chanrecv
func reflectChanrecv(c *hchan, noBlock bool, value unsafe.Pointer) (selected, received bool) {
	chosen, ok := selectgo(&scase{c, value, 0}, 1, !noBlock)
	return chosen == 0, ok
}

//go:linkname reflectChansend reflect.chansend0
func reflectChansend(c *hchan, value unsafe.Pointer, noBlock bool) bool {
	chosen, _ := selectgo(&scase{c, value, 1}, 1, !noBlock)
	return chosen == 0
}

type reflectCase struct {
	dir   int
	_     *_type
	c     *hchan
	value unsafe.Pointer
}

//go:linkname reflectSelect reflect.rselect
func reflectSelect(given []reflectCase) (int, bool) {
	const selectSend, selectDefault = 1, 3
	var space [smallSelect]scase
	cases, fallback := space[:0], -1
	for i, s := range given {
		cases = append(cases, scase{c: s.c, value: s.value})
		if s.dir == selectSend {
			cases[i].send = 1
		} else if s.dir == selectDefault {
			fallback = i
		}
	}
	if chosen, ok := selectgo(unsafe.SliceData(cases), len(cases), fallback < 0); chosen >= 0 {
		return chosen, ok && cases[chosen].send == 0
	}
	return fallback, false
}
