// Waiting for file descriptors, with an edge-triggered epoll.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// The results that package internal/poll expects.
const (
	pollOK = iota
	pollClosing
	pollTimedOut
	pollNotPollable
)

type pollDirection struct {
	isReady, hasExpired bool
	waiter              *g
	deadline            timer
}

// A pollDesc is never freed, as the kernel may still report its address. The count of its uses goes with the
// address, so that a late event is not taken for one of the next file.
type pollDesc struct {
	lock        mutex
	fd          uintptr
	uses        uint16
	isClosing   bool
	hasFailed   bool // the last event was an error and nothing else
	read, write pollDirection
}

var poller struct {
	isOpen           atomic.Bool
	epoll, interrupt uintptr
	waiters          atomic.Int32
	lock             mutex
	all, free        []*pollDesc
}

const (
	epollAdd, epollDelete = 1, 2

	eventIn, eventOut, eventError, eventHangUp, eventReadHangUp, eventOnEdge = 1, 4, 8, 0x10, 0x2000, 1 << 31
)

func hasPollWaiters() bool { return poller.waiters.Load() > 0 }

// The bits of an event's data above this many hold the count of uses.
const addressBits = 48

func epollControl(operation, fd uintptr, events uint32, data uintptr) (errno int) {
	event := epollEvent{events: events, data: [2]uint32{uint32(data), uint32(data >> 32)}}
	return -systemCall(sysEpollCtl, poller.epoll, operation, fd, addressOf(&event))
}

// mustPoll checks the result of a call that the poller cannot do without.
func mustPoll(call string, result int) uintptr {
	if result < 0 {
		print("runtime: ", call, " failed with ", -result, "\n")
		throw("runtime: netpoll failed")
	}
	return uintptr(result)
}

//go:linkname pollInit internal/poll.runtime_pollServerInit
func pollInit() {
	poller.epoll = mustPoll("epollcreate", systemCall(sysEpollCreate, closeOnExec, 0, 0, 0))
	poller.interrupt = mustPoll("eventfd", systemCall(sysEventfd, 0, closeOnExec|nonBlocking, 0, 0))
	mustPoll("epollctl", -epollControl(epollAdd, poller.interrupt, eventIn, 0))
	poller.isOpen.Store(true)
	interruptWatcher()
}

func interruptPoll() {
	if one := uint64(1); poller.isOpen.Load() {
		// A counter that is full interrupts already.
		if result := restartedCall(sysWrite, poller.interrupt, addressOf(&one), 8, 0); result != -errAgain {
			mustPoll("eventfd write", result)
		}
	}
}

func pollNetwork(delay int64) { readyAll(collectEvents(delay)) }

// collectEvents gives the goroutines whose descriptors are ready.
func collectEvents(delay int64) (woken queue) {
	const longestWait = 1e9 // milliseconds
	timeout := forever
	if delay >= 0 {
		timeout = int(min((delay-1)/1e6+min(delay, 1), longestWait))
	}
	var events [128]epollEvent
	count := systemCall(sysEpollPwait, poller.epoll, addressOf(&events), uintptr(len(events)), uintptr(timeout))
	if count == -errInterrupted {
		return woken
	}
	for _, event := range events[:mustPoll("epollwait", count)] {
		data := uintptr(event.data[0]) | uintptr(event.data[1])<<32
		pd := (*pollDesc)(unsafe.Pointer(data & (1<<addressBits - 1)))
		if pd == nil {
			// The interruption is meant for the watcher. If the read fails, it comes again.
			if counter := uint64(0); delay != 0 {
				systemCall(sysRead, poller.interrupt, addressOf(&counter), 8, 0)
			}
			continue
		}
		if lock(&pd.lock); pd.uses != uint16(data>>addressBits) {
			unlock(&pd.lock)
			continue
		}
		pd.hasFailed = event.events == eventError
		if event.events&(eventIn|eventReadHangUp|eventHangUp|eventError) != 0 {
			pd.read.isReady = true
			pd.read.wake(&woken)
		}
		if event.events&(eventOut|eventHangUp|eventError) != 0 {
			pd.write.isReady = true
			pd.write.wake(&woken)
		}
		unlock(&pd.lock)
	}
	return woken
}

func (d *pollDirection) wake(woken *queue) {
	if d.waiter != nil {
		woken.push(d.waiter)
		d.waiter = nil
		poller.waiters.Add(-1)
	}
}

func (pd *pollDesc) direction(mode int) *pollDirection {
	if mode == 'r' {
		return &pd.read
	}
	return &pd.write
}

// change updates the descriptor under its lock, and wakes the direction's waiter to look again.
func (pd *pollDesc) change(d *pollDirection, flag *bool, value bool) {
	var woken queue
	lock(&pd.lock)
	if *flag = value; value {
		d.wake(&woken)
	}
	unlock(&pd.lock)
	readyAll(woken)
}

func newPollDesc() *pollDesc {
	pd := new(pollDesc)
	for _, d := range [...]*pollDirection{&pd.read, &pd.write} {
		d.deadline = timer{heap: ownTimers(), fn: func(any, uintptr, int64) { pd.change(d, &d.hasExpired, true) }}
	}
	poller.all = append(poller.all, pd)
	return pd
}

//go:linkname pollOpen internal/poll.runtime_pollOpen
func pollOpen(fd uintptr) (pd *pollDesc, errno int) {
	lock(&poller.lock)
	if last := len(poller.free) - 1; last >= 0 {
		pd, poller.free = poller.free[last], poller.free[:last]
	} else {
		pd = newPollDesc()
	}
	unlock(&poller.lock)
	lock(&pd.lock)
	pd.uses++
	pd.fd, pd.isClosing, pd.hasFailed, pd.read.hasExpired, pd.write.hasExpired = fd, false, false, false, false
	unlock(&pd.lock)
	data := addressOf(pd) | uintptr(pd.uses)<<addressBits
	if errno = epollControl(epollAdd, fd, eventIn|eventOut|eventReadHangUp|eventOnEdge, data); errno != 0 {
		pd.free()
		return nil, errno
	}
	return pd, 0
}

func (pd *pollDesc) free() {
	lock(&poller.lock)
	poller.free = append(poller.free, pd)
	unlock(&poller.lock)
}

//go:linkname pollClose internal/poll.runtime_pollClose
func pollClose(pd *pollDesc) {
	// This fails only if the program has closed the descriptor by other means.
	epollControl(epollDelete, pd.fd, 0, 0)
	pollSetDeadline(pd, 0, 'r'+'w')
	pd.free()
}

func (pd *pollDesc) state(d *pollDirection) int {
	if pd.isClosing {
		return pollClosing
	} else if d.hasExpired {
		return pollTimedOut
	} else if pd.hasFailed && d == &pd.read {
		return pollNotPollable
	}
	return pollOK
}

//go:linkname pollReset internal/poll.runtime_pollReset
func pollReset(pd *pollDesc, mode int) int {
	d := pd.direction(mode)
	lock(&pd.lock)
	d.isReady = false
	state := pd.state(d)
	unlock(&pd.lock)
	return state
}

//go:linkname pollWait internal/poll.runtime_pollWait
func pollWait(pd *pollDesc, mode int) int {
	d := pd.direction(mode)
	for {
		lock(&pd.lock)
		if state := pd.state(d); state != pollOK || d.isReady {
			d.isReady = false
			unlock(&pd.lock)
			return state
		}
		d.waiter = getg()
		poller.waiters.Add(1)
		park("IO wait", false, &pd.lock)
	}
}

// pollSetDeadline takes a duration: 0 for no deadline, or a negative one for a deadline that has passed.
//
//go:linkname pollSetDeadline internal/poll.runtime_pollSetDeadline
func pollSetDeadline(pd *pollDesc, duration int64, mode int) {
	if mode == 'r'+'w' {
		pollSetDeadline(pd, duration, 'r')
		mode = 'w'
	}
	d := pd.direction(mode)
	if d.deadline.when != 0 {
		d.deadline.set(0, 0)
	}
	pd.change(d, &d.hasExpired, duration < 0)
	if now := nanotime(); duration > 0 {
		d.deadline.set(now+min(duration, noLimit-now), 0)
	}
}

//go:linkname pollUnblock internal/poll.runtime_pollUnblock
func pollUnblock(pd *pollDesc) {
	pd.change(&pd.read, &pd.isClosing, true)
	pd.change(&pd.write, &pd.isClosing, true)
}

//go:linkname pollIsOwnDescriptor internal/poll.runtime_isPollServerDescriptor
func pollIsOwnDescriptor(fd uintptr) bool {
	return poller.isOpen.Load() && (fd == poller.epoll || fd == poller.interrupt)
}

//go:linkname pollSemacquire internal/poll.runtime_Semacquire
func pollSemacquire(s *uint32) { semacquire(s) }

//go:linkname pollSemrelease internal/poll.runtime_Semrelease
func pollSemrelease(s *uint32) { semrelease(s) }
